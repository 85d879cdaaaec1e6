#include "store/sqlite_storage.h"

#include "model/event_dispatcher.h"
#include "store/records.h"

#include <QTimer>

namespace busbar::store {
namespace {

constexpr Duration shortestRetryPause{20};
constexpr Duration longestRetryPause{500};

Result<> attempt(const std::function<void()>& work)
{
    try {
        work();
        return Done{};
    } catch (const Error& error) {
        return error;
    }
}

std::optional<Bytes> slice(const QByteArray* chunk, const engine::PayloadRef& payload)
{
    if (!chunk || qint64{payload.offset} + payload.size > chunk->size()) {
        return std::nullopt;
    }
    return Bytes(*chunk).sliced(payload.offset, payload.size);
}

Result<std::vector<Bytes>> sliceAll(const Chunks::ById& chunks, const std::vector<engine::PayloadRef>& payloads)
{
    std::vector<Bytes> slices;
    for (const engine::PayloadRef& payload : payloads) {
        std::optional<Bytes> bytes = slice(&chunks.at(payload.chunk), payload);
        if (!bytes) {
            return Error(ErrorKind::Storage, "The store is damaged: a message's bytes are missing.");
        }
        slices.push_back(std::move(*bytes));
    }
    return slices;
}

} // namespace

SqliteStorage::SqliteStorage(const QString& file, std::unique_ptr<QLockFile> folderLock)
    : m_folderLock(std::move(folderLock)), m_file(file), m_tablesToLoad(std::in_place, file)
{
    m_thread.setObjectName("store");
    installEventDispatcher(m_thread);
    m_worker.moveToThread(&m_thread);
    m_thread.start();
}

SqliteStorage::~SqliteStorage()
{
    // Nobody is left to tell of a failure, and nobody was promised these changes.
    const auto last = m_pending && !m_failure ? takePending() : nullptr;
    std::ignore = runOnWorkerAndWait([&] {
        const auto tables = std::move(m_tables);
        if (tables && last && !m_lastCommitFailed) {
            tables->commit(*last);
        }
    });
    m_thread.quit();
    m_thread.wait();
}

void SqliteStorage::load(const engine::Loader& loader)
{
    engine::Loader counting = loader;
    QHash<engine::EntityId, qint64> written;
    counting.entity = [&](engine::StoredEntity entity, qint64 lastSequenceNumber) {
        written.insert(entity.id, lastSequenceNumber);
        loader.entity(std::move(entity), lastSequenceNumber);
    };
    counting.entry = [&](const engine::EntryPlace& place, engine::Entry entry) {
        if (qint64& last = written[place.entity]; place.sequenceNumber > last) {
            last = m_impliedNumbers[place.entity] = place.sequenceNumber;
        }
        m_lastEntryId = entry.id;
        m_chunks.retain(entry);
        loader.entry(place, std::move(entry));
    };
    m_tablesToLoad->load(counting);
    m_tablesToLoad.reset();
    runOnWorkerAndWait([this] { m_tables = std::make_unique<Tables>(m_file); }).value();
}

void SqliteStorage::whenDurable(Reply<> reply)
{
    if (m_failure) {
        reply(*m_failure);
    } else if (m_waiting.empty() && m_lastDurableBatch == m_lastBatch) {
        reply(Done{});
    } else {
        m_waiting.emplace_back(m_lastBatch, std::move(reply));
    }
}

void SqliteStorage::putClockOffset(Duration offset)
{
    pending().clockOffset = offset;
}

void SqliteStorage::putEntity(const engine::StoredEntity& entity)
{
    pending().entities[entity.id] = entity;
}

void SqliteStorage::putLastSequenceNumber(engine::EntityId entity, qint64 sequenceNumber)
{
    pending().lastSequenceNumbers[entity] = sequenceNumber;
}

void SqliteStorage::putSessionState(engine::EntityId entity, const QString& sessionId,
                                    std::optional<engine::SessionState> state)
{
    pending().sessionStates[{entity, sessionId}] = std::move(state);
}

void SqliteStorage::putSeenId(engine::EntityId entity, const QByteArray& key, Time seenAt)
{
    Batch::SeenIds& seen = pending().seenIds[entity];
    seen.records.binary(key).timestamp(seenAt);
    seen.newest = std::max(seen.newest, seenAt);
}

void SqliteStorage::forgetSeenIds(engine::EntityId entity, Time seenUpTo)
{
    pending().forgottenIds[entity] = seenUpTo;
}

void SqliteStorage::clearSeenIds(engine::EntityId entity)
{
    pending().seenIds.erase(entity);
    pending().clearedIds.push_back(entity);
}

void SqliteStorage::putDocument(const QString& collection, const QString& key, std::optional<QByteArray> document)
{
    pending().documents[{collection, key}] = std::move(document);
}

void SqliteStorage::removeEntity(engine::EntityId entity)
{
    pending().removedEntities.push_back(entity);
}

engine::PayloadRef SqliteStorage::addPayload(const Bytes& first, const Bytes& second)
{
    return m_chunks.append(first, second);
}

void SqliteStorage::add(const engine::EntryPlace& place, engine::Entry& entry)
{
    entry.id = ++m_lastEntryId;
    pending().lastAdded = place;
    m_chunks.retain(entry);
    update(place, entry);
}

void SqliteStorage::update(const engine::EntryPlace& place, const engine::Entry& entry)
{
    pending().entries.put(entry.id, [&](amqp::Writer& writer) { writeEntry(writer, place, entry); });
}

void SqliteStorage::remove(const engine::Entry& entry)
{
    pending().entries.remove(entry.id);
    pending().removesEntries = true;
    m_chunks.release(entry);
}

std::optional<Bytes> SqliteStorage::cached(const engine::PayloadRef& payload)
{
    return slice(m_chunks.find(payload.chunk), payload);
}

void SqliteStorage::read(std::vector<engine::PayloadRef> payloads, Reply<std::vector<Bytes>> reply)
{
    const auto chunks = std::make_shared<Chunks::ById>();
    std::vector<quint64> missing;
    for (const engine::PayloadRef& payload : payloads) {
        if (const auto [chunk, isNew] = chunks->try_emplace(payload.chunk); isNew) {
            if (const QByteArray* bytes = m_chunks.find(payload.chunk)) {
                chunk->second = *bytes;
            } else {
                missing.push_back(payload.chunk);
            }
        }
    }
    const auto readMissing = [this, chunks, missing] {
        for (const quint64 id : missing) {
            (*chunks)[id] = m_tables->chunk(id);
        }
    };
    runOnWorker(readMissing, [this, chunks, payloads = std::move(payloads), reply](const Result<>& result) {
        if (result.ok()) {
            m_chunks.lend(*chunks, [&] { reply(sliceAll(*chunks, payloads)); });
        } else {
            reply(result.error());
        }
    });
}

void SqliteStorage::runOnWorker(Work work, std::function<void(const Result<>&)> done)
{
    QMetaObject::invokeMethod(&m_worker, [this, work = std::move(work), done = std::move(done)] {
        QMetaObject::invokeMethod(this, [done, result = attempt(work)] { done(result); });
    });
}

Result<> SqliteStorage::runOnWorkerAndWait(const Work& work)
{
    Result<> result = Done{};
    QMetaObject::invokeMethod(&m_worker, [&] { result = attempt(work); }, Qt::BlockingQueuedConnection);
    return result;
}

Batch& SqliteStorage::pending()
{
    if (!m_pending) {
        m_pending.emplace();
        ++m_lastBatch;
        scheduleCommit();
    }
    return *m_pending;
}

/// From the event loop, so that a batch never ends in the middle of an engine call.
void SqliteStorage::scheduleCommit()
{
    const auto commitIfIdle = [this] {
        if (m_pending && !m_committing) {
            m_committing = takePending();
            startCommit();
        }
    };
    if (!m_committing) {
        QMetaObject::invokeMethod(this, commitIfIdle, Qt::QueuedConnection);
    }
}

std::shared_ptr<const Batch> SqliteStorage::takePending()
{
    m_chunks.collect(*m_pending);
    leaveOutImpliedNumber(*m_pending);
    return std::make_shared<const Batch>(*std::exchange(m_pending, std::nullopt));
}

/// An entity's last sequence number need not be written while an entry has it, which spares a lone send a page.
void SqliteStorage::leaveOutImpliedNumber(Batch& batch)
{
    QHash<engine::EntityId, qint64>& numbers = batch.lastSequenceNumbers;
    for (auto newer = numbers.cbegin(); newer != numbers.cend(); ++newer) {
        m_impliedNumbers.remove(newer.key());
    }
    if (batch.removesEntries) {
        numbers.insert(std::exchange(m_impliedNumbers, {}));
    } else if (numbers.value(batch.lastAdded.entity, -1) == batch.lastAdded.sequenceNumber) {
        m_impliedNumbers.insert(batch.lastAdded.entity, numbers.take(batch.lastAdded.entity));
    }
}

void SqliteStorage::startCommit()
{
    const auto commit = [this, batch = m_committing] {
        m_lastCommitFailed = true;
        m_tables->commit(*batch);
        m_lastCommitFailed = false;
    };
    runOnWorker(commit, [this](const Result<>& result) { commitFinished(result); });
}

void SqliteStorage::commitFinished(const Result<>& result)
{
    if (!result.ok()) {
        commitFailed(result.error());
        return;
    }
    if (std::exchange(m_failure, std::nullopt)) {
        qInfo("The store can be written again.");
    }
    ++m_lastDurableBatch;
    m_chunks.committed();
    m_committing = m_pending ? takePending() : nullptr;
    if (m_committing) {
        startCommit();
    }
    answerWaiting();
}

/// Repeating only a sync that has failed would prove nothing, as the system may have dropped the pages that it could
/// not write. So the whole commit is made again, which writes each of them anew.
void SqliteStorage::commitFailed(const Error& error)
{
    if (std::exchange(m_failure, error)) {
        m_retryPause = std::min(2 * m_retryPause, longestRetryPause);
    } else {
        qWarning("%s Calls are refused until it can be written.", error.what());
        m_retryPause = shortestRetryPause;
        runOnWorker([this] { m_tables->checkpoint(); }, [](const Result<>&) {}); // That may make room enough.
    }
    for (const auto& [batch, reply] : std::exchange(m_waiting, {})) {
        reply(error);
    }
    QTimer::singleShot(m_retryPause, this, &SqliteStorage::startCommit);
}

void SqliteStorage::answerWaiting()
{
    while (!m_waiting.empty() && m_waiting.front().first <= m_lastDurableBatch) {
        const Reply<> reply = std::move(m_waiting.front().second);
        m_waiting.pop_front();
        reply(Done{});
    }
}

} // namespace busbar::store
