#pragma once

#include "model/flow.h"

namespace busbar {

/// Connxio's shell around a message's content, for data that is not the message's own concern.
struct Wrapper {
    QByteArray body;
    std::map<QString, QString> metadata;
    bool isTestRun = false;
    QString testRunId;
    QString interchangeId;

    bool operator==(const Wrapper&) const = default;
};

/// Content is wrapped when it parses, has a Base64 `body` and no member beyond the wrapper's five. Names are read in
/// any letter case. Throws Error (InvalidArgument), saying why the content is no wrapper.
Wrapper parseWrapper(QByteArrayView content, WrapperType type);

/// The same for content that may be anything, in either form.
std::optional<Wrapper> findWrapper(QByteArrayView content);

QByteArray printWrapper(const Wrapper& wrapper, WrapperType type);

} // namespace busbar
