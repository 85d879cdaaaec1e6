#pragma once

#include "model/blob.h"
#include "model/result.h"

#include <memory>

namespace busbar::engine {
class Engine;
}

namespace busbar::blobs {

struct Blob {
    QByteArray content;
    QString contentType; ///< May be empty.
};

struct BlobInfo {
    QString version; ///< New for each put().
    qint64 size = 0;
    QString contentType;
    Time storedAt{}; ///< On the wall clock.
};

enum class Permission { Read, Write };

/// Content too large for a message, in files of the data folder. It belongs to the engine's thread and never blocks it.
///
/// A blob lives while a stored message refers to it (see claimedBlob()), or a link to it has not expired.
/// As with the engine's effects, say nothing of a blob or a link until Engine::whenDurable().
class Store : public QObject {
    Q_OBJECT

public:
    /// Without a data folder, blobs are kept in memory. `origin` is where the broker listens: `http://localhost:5672`.
    /// The engine must outlive it.
    Store(engine::Engine& engine, const std::optional<QString>& dataFolder, QUrl origin);
    ~Store() override;

    /// Creates or replaces a blob of up to largestBlob bytes. Answers, always later, once its bytes are synced.
    /// Give it a reason to live from within the reply: send its message, or make a link.
    void put(const BlobName& name, Blob blob, Reply<> reply);

    std::optional<BlobInfo> find(const BlobName& name) const;

    /// Reads the blob as it is now, even if it is then removed. Answers later; with EntityNotFound if there is none.
    void get(const BlobName& name, Reply<Blob> reply) { getPart(name, 0, largestBlob, std::move(reply)); }
    void getPart(const BlobName& name, qint64 offset, qint64 mostBytes, Reply<Blob> reply);

    /// A signed URL that works, and keeps the blob, for that long on the broker's clock. A link to write with may come
    /// before its blob. `origin` replaces the broker's own, for a client that knows it by another name.
    /// Write it out with QUrl::FullyEncoded. Throws Error.
    QUrl link(const BlobName& name, Duration validity, Permission permission = Permission::Read,
              const QUrl& origin = {});

    /// Throws Error (Unauthorized) unless the URL is one that link() made for that, and has not expired.
    void checkLink(const QUrl& url, Permission permission) const;

    /// Whether a URL leads here: it has our signature, or our host, port and path. Such a URL needs no network.
    bool owns(const QUrl& url) const;

    /// checkLink() and get(). Answers later: Unauthorized is HTTP's 403, and EntityNotFound its 404.
    void follow(const QUrl& url, Reply<Blob> reply);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

/// Throws Error unless a link may be valid for that long.
void checkValidity(Duration validity);

Error noSuchBlob(const BlobName& name);

} // namespace busbar::blobs
