#pragma once

#include "store/chunks.h"
#include "store/tables.h"

#include <QLockFile>
#include <QThread>

#include <deque>

namespace busbar::store {

/// Gathers the engine's writes into batches and commits them on a thread of its own, one at a time: whatever arrives
/// during a commit rides the next. Reads go through the same thread, so they see the commits before them and no later.
class SqliteStorage final : public QObject, public engine::Storage {
public:
    SqliteStorage(const QString& file, std::unique_ptr<QLockFile> folderLock);
    ~SqliteStorage() override;
    Q_DISABLE_COPY_MOVE(SqliteStorage)

    void load(const engine::Loader& loader) override;
    void whenDurable(Reply<> reply) override;
    std::optional<Error> failure() const override { return m_failure; }

    void putClockOffset(Duration offset) override;
    void putEntity(const engine::StoredEntity& entity) override;
    void putLastSequenceNumber(engine::EntityId entity, qint64 sequenceNumber) override;
    void putSessionState(engine::EntityId entity, const QString& sessionId,
                         std::optional<engine::SessionState> state) override;
    void putSeenId(engine::EntityId entity, const QByteArray& key, Time seenAt) override;
    void forgetSeenIds(engine::EntityId entity, Time seenUpTo) override;
    void clearSeenIds(engine::EntityId entity) override;
    void putDocument(const QString& collection, const QString& key, std::optional<QByteArray> document) override;
    void removeEntity(engine::EntityId entity) override;

    engine::PayloadRef addPayload(const Bytes& first, const Bytes& second) override;
    void add(const engine::EntryPlace& place, engine::Entry& entry) override;
    void update(const engine::EntryPlace& place, const engine::Entry& entry) override;
    void remove(const engine::Entry& entry) override;

    std::optional<Bytes> cached(const engine::PayloadRef& payload) override;
    void read(std::vector<engine::PayloadRef> payloads, Reply<std::vector<Bytes>> reply) override;

private:
    using Work = std::function<void()>;

    /// Runs `work` on the store's thread, then `done` on this one with the error it threw, if any.
    void runOnWorker(Work work, std::function<void(const Result<>&)> done);
    Result<> runOnWorkerAndWait(const Work& work);

    Batch& pending();
    void scheduleCommit();
    std::shared_ptr<const Batch> takePending();
    void leaveOutImpliedNumber(Batch& batch);
    void startCommit();
    void commitFinished(const Result<>& result);
    void commitFailed(const Error& error);
    void answerWaiting();

    std::unique_ptr<QLockFile> m_folderLock;
    QString m_file;
    std::optional<Tables> m_tablesToLoad; ///< A connection of this thread, to which the loader belongs.
    QThread m_thread;
    QObject m_worker;
    std::unique_ptr<Tables> m_tables; ///< This and the next are touched on m_thread only.
    bool m_lastCommitFailed = false;

    Chunks m_chunks;
    quint64 m_lastEntryId = 0;
    QHash<engine::EntityId, qint64> m_impliedNumbers; ///< Sequence numbers that perhaps only an entry holds.
    std::optional<Batch> m_pending;
    std::shared_ptr<const Batch> m_committing;
    std::optional<Error> m_failure;
    Duration m_retryPause{};

    quint64 m_lastBatch = 0; ///< Batches are numbered as they are begun.
    quint64 m_lastDurableBatch = 0;
    std::deque<std::pair<quint64, Reply<>>> m_waiting;
};

} // namespace busbar::store
