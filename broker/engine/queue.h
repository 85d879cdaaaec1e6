#pragma once

#include "engine/deadlines.h"
#include "engine/entry.h"
#include "engine/locks.h"
#include "engine/receiver.h"
#include "engine/sessions.h"

#include <unordered_set>

namespace busbar::engine {

class Entity;

/// One of an entity's three lists of messages, and the life of a message in it: available, locked, deferred,
/// scheduled, expired, dead-lettered.
class Queue {
public:
    using Entries = std::map<qint64, Entry>;

    Queue(Entity& entity, SubQueue subQueue);
    Q_DISABLE_COPY_MOVE(Queue)

    Entity& entity() const { return m_entity; }
    Context& context() const { return m_context; }
    SubQueue subQueue() const { return m_subQueue; }
    const Entries& entries() const { return m_entries; }
    qint64 scheduledCount() const { return m_scheduledCount; }

    bool hasSessions() const { return m_sessions.has_value(); }
    Sessions& sessions(); ///< Throws Error if the entity has none.

    /// Visits the entries from a number on, of one session or all, until `visit` returns false.
    void forEachFrom(qint64 sequenceNumber, const std::optional<QString>& sessionId,
                     const std::function<bool(qint64, const Entry&)>& visit) const;

    void restore(qint64 sequenceNumber, Entry entry);
    void add(qint64 sequenceNumber, Entry entry);
    Entry take(qint64 sequenceNumber); ///< Of an entry that is not locked.

    /// Drops or dead-letters an unlocked message whose time is up, and says whether it did.
    bool expireIfDue(qint64 sequenceNumber);

    Stamp stampOf(qint64 sequenceNumber, const Entry& entry) const;

    /// Locks or removes an available or deferred message for a receiver.
    Stamp handOut(qint64 sequenceNumber, ReceiveMode mode);

    /// Each throws Error for a lost lock.
    void checkSettlement(const QUuid& token, const Settlement& settlement) const;
    void settle(const QUuid& token, const Settlement& settlement);
    Time renewLock(const QUuid& token);

    /// Throws Error if the options do not suit the queue.
    std::unique_ptr<Receiver> open(ReceiverOptions options, ReceiverEvents events);
    void detach(Consumer& consumer);
    void closeConsumers(const Error& error);
    bool hasConsumers() const { return !m_consumers.empty(); }

private:
    EntryPlace placeOf(qint64 sequenceNumber) const;
    Session* sessionOf(const Entry& entry);
    void updateAvailability(qint64 sequenceNumber, const Entry& entry);
    std::optional<Time> deadlineOf(const Entry& entry) const;
    void deadlineReached(qint64 sequenceNumber);
    qint64 lockedNumber(const QUuid& token) const;
    void putBack(qint64 sequenceNumber, Entry& entry, Settlement::Outcome outcome);

    Entity& m_entity;
    Context& m_context;
    SubQueue m_subQueue;
    Entries m_entries;
    qint64 m_scheduledCount = 0;
    Lane m_lane;
    std::optional<Sessions> m_sessions;
    Locks m_locks;
    Deadlines m_deadlines;
    std::unordered_set<Consumer*> m_consumers;
};

} // namespace busbar::engine
