#pragma once

#include "engine/duplicate_history.h"
#include "engine/queue.h"
#include "engine/topic.h"

namespace busbar::engine {

class Catalog;

/// A live queue, topic or subscription. A topic's own queue holds its scheduled messages.
class Entity {
public:
    Entity(Catalog& catalog, StoredEntity stored, Entity* parent, qint64 lastSequenceNumber);
    ~Entity();
    Q_DISABLE_COPY_MOVE(Entity)

    Context& context() const { return m_context; }
    EntityId id() const { return m_stored.id; }
    const StoredEntity& stored() const { return m_stored; }
    const EntityDescription& description() const { return m_stored.description; }
    const EntitySettings& settings() const { return description().settings; }
    const Address& address() const { return description().address; }
    const QString& path() const { return m_path; }
    EntityInfo info() const;

    Entity* parent() const { return m_parent; }
    Topic* topic() const { return m_topic.get(); } ///< Null unless it is one.
    Queue& queue(SubQueue subQueue) { return m_queues[static_cast<std::size_t>(subQueue)]; }
    DuplicateHistory& duplicates() { return m_duplicates; }

    void redescribe(EntityDescription description);

    /// Brings receivers, forwarding and timers in line with the settings, its topic's included.
    void applySettings();

    /// Why nothing may be received from that queue, if so.
    std::optional<Error> receiveRefusal(SubQueue subQueue) const;

    /// Closes its receivers and removes it, with its messages, from the storage.
    void erase();

    qint64 lastSequenceNumber() const { return m_lastSequenceNumber; }
    qint64 nextSequenceNumber();
    void restore(const EntryPlace& place, Entry entry);

    /// Appends a message, under a number reserved for it or else the next. Returns the number.
    qint64 enqueue(Entry entry, std::optional<qint64> reservedNumber = {});
    void deadLetter(qint64 sequenceNumber, Entry entry, const Properties& reasons,
                    SubQueue target = SubQueue::DeadLetter);

    qint64 bytes() const { return m_counts.bytes; }
    void addBytes(qint64 bytes);
    void countArrival(bool unmatched = false);
    void countDelivery();
    void countMatch(std::size_t rule);

    /// Notes a use, which keeps it from being deleted as idle.
    void touch();

    /// Whether it would be deleted then, if nobody used it meanwhile.
    bool isIdleAt(Time time) const;

    void markChanged();
    bool takeChanged() { return std::exchange(m_changed, false); }

private:
    bool receiveDisabled() const;
    bool isBusy() const;
    void deleteIfIdle();

    Catalog& m_catalog;
    Context& m_context;
    StoredEntity m_stored;
    QString m_path;
    Entity* m_parent;
    qint64 m_lastSequenceNumber;
    EntityCounts m_counts; ///< Those that the queues do not know.
    std::optional<Time> m_accessedAt;
    Time m_idleSince;
    bool m_changed = false;
    Alarm m_idleAlarm;
    DuplicateHistory m_duplicates;
    std::array<Queue, 3> m_queues;
    std::unique_ptr<Topic> m_topic;
    std::vector<std::unique_ptr<Receiver>> m_forwarders;
};

} // namespace busbar::engine
