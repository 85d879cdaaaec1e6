#pragma once

#include "blobs/store.h"

namespace busbar::engine {
class Documents;
}

namespace busbar::blobs {

/// Signs links with a key of its own, so that they outlast a regenerated access key.
class Signer {
public:
    explicit Signer(engine::Documents& documents);

    QUrl sign(const QUrl& origin, const BlobName& name, Permission permission, Time expiresAt);

    /// When the link expires, if it is ours and gives that permission. Its host does not matter.
    std::optional<Time> verify(const QUrl& url, Permission permission) const;

private:
    QByteArray signature(const BlobName& name, const QString& expiry, const QString& permission) const;

    engine::Documents& m_documents;
    QByteArray m_key;
    bool m_isKeyStored;
};

} // namespace busbar::blobs
