#include "blobs/store.h"

#include "blobs/ledger.h"
#include "blobs/shelf.h"
#include "blobs/signer.h"
#include "engine/engine.h"
#include "model/background.h"
#include "model/checksum.h"

#include <QThreadPool>

#include <bit>

namespace busbar::blobs {
namespace {

std::optional<QDir> blobFolder(const std::optional<QString>& dataFolder)
{
    return dataFolder ? std::optional<QDir>(QDir(*dataFolder).absoluteFilePath("blobs")) : std::nullopt;
}

template <typename T>
void failLater(QObject* context, const Reply<T>& reply, const Error& error)
{
    QMetaObject::invokeMethod(context, [reply, error] { reply(error); }, Qt::QueuedConnection);
}

} // namespace

struct Store::Parts {
    Parts(engine::Engine& engine, const std::optional<QString>& dataFolder, QUrl origin)
        : clock(engine.clock()), origin(std::move(origin)), shelf(blobFolder(dataFolder)), signer(engine.documents()),
          ledger(engine, [this](const QString& version) { worker.start([this, version] { shelf.remove(version); }); })
    {
        worker.setMaxThreadCount(1);

        // Any other file is left from a crash, and may be half written.
        worker.start([this, versions = ledger.versions()] { shelf.keepOnly(versions); });
    }

    engine::Clock& clock;
    QUrl origin;
    Shelf shelf; ///< The worker's alone.
    Signer signer;
    Ledger ledger;
    QThreadPool worker; ///< One thread, so a read that was asked for comes before a later removal. Stops first.
};

Store::Store(engine::Engine& engine, const std::optional<QString>& dataFolder, QUrl origin)
    : m_parts(std::make_unique<Parts>(engine, dataFolder, std::move(origin)))
{
}

Store::~Store() = default;

void Store::put(const BlobName& name, Blob blob, Reply<> reply)
{
    const BlobInfo info{Shelf::newId(), blob.content.size(), blob.contentType, m_parts->clock.wall()};
    const auto write = [&shelf = m_parts->shelf, name, version = info.version, content = std::move(blob.content)] {
        name.validate();
        if (content.size() > largestBlob) {
            throw Error(ErrorKind::MessageTooLarge, QString("A blob has at most %1 bytes.").arg(largestBlob));
        }
        shelf.write(version, content);
        return static_cast<qint64>(checksum(content));
    };
    const auto note = [this, name, info, reply = std::move(reply)](const Result<qint64>& sum) {
        if (!sum.ok()) {
            reply(sum.error());
            return;
        }
        m_parts->ledger.put(name, {info, m_parts->ledger.find(name).linkedUntil, sum.value()});
        reply(Done{});
    };
    computeInBackground<qint64>(m_parts->worker, this, write, {this, note});
}

std::optional<BlobInfo> Store::find(const BlobName& name) const
{
    const BlobInfo info = m_parts->ledger.find(name).info;
    return info.version.isEmpty() ? std::nullopt : std::optional(info);
}

void Store::getPart(const BlobName& name, qint64 offset, qint64 mostBytes, Reply<Blob> reply)
{
    const std::optional<BlobInfo> info = find(name);
    if (!info) {
        failLater(this, reply, noSuchBlob(name));
        return;
    }
    const qint64 size = std::clamp<qint64>(info->size - offset, 0, mostBytes);
    const auto sum = size == info->size ? m_parts->ledger.find(name).checksum : std::nullopt; // A part has none.
    const auto read = [&shelf = m_parts->shelf, name, info = *info, offset, size, sum] {
        Blob blob{shelf.read(info.version, offset, size), info.contentType};
        if (blob.content.size() != size || (sum && *sum != std::bit_cast<qint64>(checksum(blob.content)))) {
            throw Error(ErrorKind::EntityNotFound, QString("The file of the blob '%1' is damaged.").arg(name.path()));
        }
        return blob;
    };
    computeInBackground<Blob>(m_parts->worker, this, read, std::move(reply));
}

QUrl Store::link(const BlobName& name, Duration validity, Permission permission, const QUrl& origin)
{
    name.validate();
    checkValidity(validity);
    const Time expiresAt = std::chrono::floor<std::chrono::seconds>(m_parts->clock.now() + validity);
    Ledger::Record record = m_parts->ledger.find(name);
    record.linkedUntil = std::max(record.linkedUntil, expiresAt);
    m_parts->ledger.put(name, record);
    return m_parts->signer.sign(origin.isEmpty() ? m_parts->origin : origin, name, permission, expiresAt);
}

void Store::checkLink(const QUrl& url, Permission permission) const
{
    const std::optional<Time> expiresAt = m_parts->signer.verify(url, permission);
    if (!expiresAt) {
        throw Error(ErrorKind::Unauthorized, QString("The URL has no valid signature for %1 this blob.")
                                                 .arg(permission == Permission::Read ? "reading" : "writing"));
    }
    if (*expiresAt <= m_parts->clock.now()) {
        throw Error(ErrorKind::Unauthorized,
                    QString("The URL expired at %1 on the broker's clock.").arg(isoTime(*expiresAt)));
    }
}

bool Store::owns(const QUrl& url) const
{
    const QUrl& origin = m_parts->origin;
    return BlobName::inUrl(url) && ((url.host() == origin.host() && url.port() == origin.port()) ||
                                    m_parts->signer.verify(url, Permission::Read));
}

void Store::follow(const QUrl& url, Reply<Blob> reply)
{
    try {
        checkLink(url, Permission::Read);
    } catch (const Error& error) {
        failLater(this, reply, error);
        return;
    }
    get(*BlobName::inUrl(url), std::move(reply));
}

void checkValidity(Duration validity)
{
    if (validity < std::chrono::seconds(1) || validity > std::chrono::days(3650)) {
        throw Error(ErrorKind::InvalidArgument, "A blob's link is valid for 1 s to 3650 d.");
    }
}

Error noSuchBlob(const BlobName& name)
{
    return {ErrorKind::EntityNotFound, QString("There is no blob '%1'.").arg(name.path())};
}

} // namespace busbar::blobs
