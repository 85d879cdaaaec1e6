#pragma once

#include "engine/deadlines.h"
#include "engine/entries.h"
#include "engine/entry.h"
#include "engine/locks.h"
#include "engine/receiver.h"
#include "engine/sessions.h"

#include <unordered_set>

namespace busbar {
struct StateCounts;
}

namespace busbar::engine {

class Entity;

/// One of an entity's three lists of messages, and the life of a message in it: available, locked, deferred,
/// scheduled, expired, dead-lettered.
class Queue {
public:
    Queue(Entity& entity, SubQueue subQueue);
    Q_DISABLE_COPY_MOVE(Queue)

    Entity& entity() const { return m_entity; }
    Context& context() const { return m_context; }
    SubQueue subQueue() const { return m_subQueue; }
    const Entries& entries() const { return m_entries; }
    const Locks& locks() const { return m_locks; }
    Address address() const;
    StateCounts stateCounts() const;
    qint64 scheduledCount() const { return m_scheduledCount; }

    bool hasSessions() const { return m_sessions.has_value(); }
    Sessions& sessions(); ///< Throws Error if the entity has none.

    /// Visits the entries from a number on, of one session or all, until `visit` returns false.
    void forEachFrom(qint64 sequenceNumber, const std::optional<QString>& sessionId,
                     const std::function<bool(qint64, const Entry&)>& visit) const;

    void restore(qint64 sequenceNumber, Entry entry);
    void add(qint64 sequenceNumber, Entry entry);
    Entry take(qint64 sequenceNumber); ///< Of an entry that is not locked.

    /// Removes every message, lock and session state.
    void clear();

    /// Makes an unlocked scheduled or deferred message available now.
    void activate(qint64 sequenceNumber);

    /// When it falls due or expires.
    std::optional<Time> deadlineOf(const Entry& entry) const;

    /// Drops or dead-letters an unlocked message whose time is up, and says whether it did.
    bool expireIfDue(qint64 sequenceNumber);

    Stamp stampOf(qint64 sequenceNumber, const Entry& entry) const;

    /// Locks or removes an available or deferred message for a receiver.
    Stamp handOut(qint64 sequenceNumber, ReceiveMode mode);

    /// Removes an available message for a receiver. If that cannot be committed its client is never given the message,
    /// which then comes back.
    Stamp handOver(qint64 sequenceNumber, const EncodedMessage& message);

    /// Each throws Error for a lost lock.
    void checkSettlement(const QUuid& token, const Settlement& settlement) const;
    void settle(const QUuid& token, const Settlement& settlement);
    Time renewLock(const QUuid& token);
    void expireLock(const QUuid& token);
    Time lockEnd(const QUuid& token) const;
    QString sessionIdOfLock(const QUuid& token) const;

    /// Only ends the lock: take or activate the message next. Returns its number.
    qint64 unlock(const QUuid& token);

    /// Gives an unlocked message its outcome.
    void conclude(qint64 sequenceNumber, const Settlement& settlement);
    void deadLetterAsUndeliverable(qint64 sequenceNumber);

    void trace(TraceKind kind, qint64 sequenceNumber, const Entry& entry, const QString& detail = {}) const;

    /// Call before handOut(). The head, if it is at hand, lets a message that has waited long be found by its id.
    void traceDelivery(qint64 sequenceNumber, ReceiveMode mode, const QString& receiver, const Bytes& head) const;

    /// Throws Error if the options do not suit the queue.
    std::unique_ptr<Receiver> open(ReceiverOptions options, ReceiverEvents events);
    void detach(Consumer& consumer);
    void closeConsumers(const Error& error);
    bool hasConsumers() const { return !m_consumers.empty(); }

private:
    EntryPlace placeOf(qint64 sequenceNumber) const;
    Session* sessionOf(const Entry& entry);
    void updateAvailability(qint64 sequenceNumber, const Entry& entry);
    void count(const Entry& entry, qint64 change);
    void deadlineReached(qint64 sequenceNumber);
    qint64 lockedNumber(const QUuid& token) const;
    void putBack(qint64 sequenceNumber, Entry& entry, Settlement::Outcome outcome);

    Entity& m_entity;
    Context& m_context;
    SubQueue m_subQueue;
    Entries m_entries;
    qint64 m_scheduledCount = 0;
    qint64 m_lockedCount = 0;
    qint64 m_deferredCount = 0; ///< Of those that are not locked.
    Lane m_lane;
    std::optional<Sessions> m_sessions;
    Locks m_locks;
    Deadlines m_deadlines;
    std::unordered_set<Consumer*> m_consumers;
};

} // namespace busbar::engine
