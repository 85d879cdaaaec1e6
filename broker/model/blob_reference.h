#pragma once

#include <QUrl>

#include <optional>

namespace busbar {

/// A claim check: a message body that says where the content is.
struct BlobReference {
    QUrl url;              ///< Absolute, http or https.
    QString fileName;      ///< The URL's last segment, unless the body names one.
    QString interchangeId; ///< Empty unless the body names one.
};

/// Reads a bare URL, or JSON with `SasUri` and perhaps `FileName` and `InterchangeId`, in any letter case.
/// Throws Error (InvalidArgument), which never repeats the URL.
BlobReference parseBlobReference(QByteArrayView body);

/// The same for a body that may be anything.
std::optional<BlobReference> findBlobReference(QByteArrayView body);

QByteArray printBlobReference(const BlobReference& reference); ///< The JSON form.

} // namespace busbar
