#include "blobs/ledger.h"

#include "engine/documents.h"
#include "engine/engine.h"
#include "model/json.h"

namespace busbar::blobs {
namespace {

constexpr const char* recordCollection = "blobs";
constexpr int reviewSlice = 1000;

QByteArray documentOf(const Ledger::Record& record)
{
    return printJson({{"version", toJson(record.info.version)},
                      {"size", record.info.size},
                      {"contentType", toJson(record.info.contentType)},
                      {"storedAt", toJson(record.info.storedAt)},
                      {"linkedUntil", toJson(record.linkedUntil)},
                      {"checksum", record.checksum ? Json(*record.checksum) : Json()}});
}

Ledger::Record recordOf(const QByteArray& document)
{
    const Json json = parseJson(document);
    JsonFields fields(json);
    return {{fields.required<QString>("version"), fields.required<qint64>("size"),
             fields.required<QString>("contentType"), fields.required<Time>("storedAt")},
            fields.required<Time>("linkedUntil"),
            fields.optional<qint64>("checksum")};
}

} // namespace

Ledger::Ledger(engine::Engine& engine, std::function<void(const QString&)> discard)
    : m_engine(engine), m_discard(std::move(discard)), m_nextLinkEnd(engine.clock(), [this] { doubtExpired(); })
{
    m_review.setSingleShot(true);
    connect(&m_review, &QTimer::timeout, this, &Ledger::review);
    connect(&engine, &engine::Engine::claimReleased, this, &Ledger::doubt);
    for (const auto& [path, document] : engine.documents().takeLoaded(recordCollection)) {
        remember(path, recordOf(document));
    }
}

QSet<QString> Ledger::versions() const
{
    QSet<QString> versions;
    for (const Record& record : m_records) {
        versions.insert(record.info.version);
    }
    return versions;
}

void Ledger::put(const BlobName& name, const Record& record)
{
    m_engine.documents().put(recordCollection, name.path(), documentOf(record));
    retire(name.path(), find(name), record.info.version);
    remember(name.path(), record);
}

void Ledger::remember(const QString& path, const Record& record)
{
    m_records.insert(path, record);
    if (record.linkedUntil > m_engine.clock().now()) {
        m_linkEnds.emplace(record.linkedUntil, path);
        m_nextLinkEnd.setNoLaterThan(record.linkedUntil);
    } else {
        doubt(path);
    }
}

/// Call it after the record's document has changed, so that its file goes only once that is durable.
void Ledger::retire(const QString& path, const Record& record, const QString& versionKept)
{
    m_linkEnds.erase({record.linkedUntil, path});
    if (const QString version = record.info.version; !version.isEmpty() && version != versionKept) {
        discardOnceDurable(version);
    }
}

void Ledger::discardOnceDurable(const QString& version)
{
    const auto discard = [this, version](const Result<>& durable) {
        if (durable.ok()) {
            m_discard(version);
        } else {
            QTimer::singleShot(std::chrono::seconds(1), this, [this, version] { discardOnceDurable(version); });
        }
    };
    m_engine.whenDurable({this, discard});
}

void Ledger::doubt(const QString& path)
{
    m_doubted.insert(path);
    if (!m_review.isActive()) {
        m_review.start(0);
    }
}

void Ledger::doubtExpired()
{
    while (!m_linkEnds.empty() && m_linkEnds.begin()->first <= m_engine.clock().now()) {
        doubt(m_linkEnds.extract(m_linkEnds.begin()).value().second);
    }
    if (!m_linkEnds.empty()) {
        m_nextLinkEnd.set(m_linkEnds.begin()->first);
    }
}

void Ledger::review()
{
    for (int count = 0; count < reviewSlice && !m_doubted.empty(); ++count) {
        const QString path = m_doubted.extract(m_doubted.begin()).value();
        const auto found = m_records.constFind(path);
        if (found != m_records.cend() && found->linkedUntil <= m_engine.clock().now() && !m_engine.isClaimed(path)) {
            m_engine.documents().remove(recordCollection, path);
            retire(path, m_records.take(path), {});
        }
    }
    if (!m_doubted.empty()) {
        m_review.start(0);
    }
}

} // namespace busbar::blobs
