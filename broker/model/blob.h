#pragma once

#include "model/message.h"

#include <QUrl>

namespace busbar {

struct EncodedMessage;

inline constexpr qint64 largestBlob = 100 * 1024 * 1024;

/// The properties of a message whose content PubSub has put in a blob.
inline constexpr QStringView claimContainerProperty = u"x-claimcheck-container";
inline constexpr QStringView claimBlobProperty = u"x-claimcheck-blob";

struct BlobName {
    QString container; ///< Lower case.
    QString name;      ///< May contain `/`. Letter case matters.

    /// From `container/name`. It does not check the names.
    static BlobName parse(const QString& path);

    /// From a URL on any host whose path is `/blobs/container/name`.
    static std::optional<BlobName> inUrl(const QUrl& url);

    QString path() const { return container + '/' + name; }

    /// A container has up to 63 letters, digits and `-`. A name has up to 1,024 characters, with no control character
    /// and no segment that is empty, `.` or `..`. Throws Error.
    void validate() const;

    bool operator==(const BlobName&) const = default;
};

/// The local blob that a message stands for: the one its claim-check properties name, or the one that a signed link in
/// a body of up to 4 KB leads to, be it bare or in JSON. Whether that blob exists is another matter.
std::optional<BlobName> claimedBlob(const Message& message);

/// The same as a path, or empty. It decodes only a message that might have one, so every send can afford it.
QString claimedBlobPath(const EncodedMessage& encoded);

} // namespace busbar
