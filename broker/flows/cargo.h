#pragma once

#include "model/json.h"
#include "model/wrapper.h"

namespace busbar::flows {

/// The properties that link a message to an interchange and to the run that sent it.
inline constexpr QStringView interchangeProperty = u"InterchangeId";
inline constexpr QStringView runProperty = u"x-ms-workflow-run-id";

/// What passes from step to step.
struct Cargo {
    QByteArray content;
    QString contentType;
    ReceivedMessage received; ///< The message that started the run, without its body.
    Wrapper shell;            ///< The interchange id, and what came in a wrapper, without its body.
    QString fileName;

    static Cargo ofMessage(ReceivedMessage received);
    static Cargo ofRequest(QByteArray body, QString contentType);

    /// All but the content, which is stored by itself so that it is never copied.
    Json toJson() const;
    static Cargo fromJson(const Json& json, QByteArray content);

    /// What `@{name}` stands for, other than the content and the run's id; empty if it has none.
    QString valueOf(const QString& name) const;
};

/// The start of some content as text for the history: without secrets, and a few thousand characters at most.
QString excerptOf(QByteArrayView content);

} // namespace busbar::flows
