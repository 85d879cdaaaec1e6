#pragma once

#include "engine/clock.h"
#include "engine/receiver.h"
#include "model/entity.h"
#include "model/result.h"

#include <memory>

namespace busbar {
struct Expiries;
}

namespace busbar::engine {

class Clients;
class Documents;
class Faults;
class MessageTools;
class Storage;
class Trace;
class Transaction;

/// Entities that changed since the last takeChanges().
struct Changes {
    std::vector<Address> changed; ///< Created, edited, or with messages that moved.
    std::vector<Address> removed; ///< Apply these first: an address may be in both.
};

/// The broker without its protocols. It belongs to one thread and never blocks.
///
/// A call either takes effect at once or throws Error and changes nothing. Effects reach the disk a moment later, all
/// of one turn of the event loop atomically, so an edge must hold back everything it says until whenDurable().
/// Times in arguments and results are on the wall clock.
class Engine : public QObject {
    Q_OBJECT

public:
    /// Loads what the storage holds. Both arguments must outlive the engine, and the engine its receivers.
    Engine(Storage& storage, Clock& clock);
    ~Engine() override;

    Clock& clock() const;
    MessageTools& messageTools() const;
    const Trace& trace() const; ///< See engine/trace_reading.h.
    Faults& faults() const;
    Clients& clients() const;
    Documents& documents() const;

    /// Answers, in the order asked, once every effect so far is on disk: at once if none is pending.
    /// An error means they may not be, and what was held back must not be said.
    void whenDurable(Reply<> reply);

    // Entities

    /// All of them in name order, each topic followed by its subscriptions.
    std::vector<EntityInfo> entities() const;

    /// A page of the queues, the topics, or one topic's subscriptions, in name order.
    std::vector<EntityInfo> list(EntityKind kind, const Address& topic, qint64 skip, qint64 count) const;

    EntityInfo info(const Address& entity) const;

    /// Null if there is none. Valid until the next change.
    const EntityDescription* find(const Address& entity) const;

    /// Copies none of them.
    void forEachDescription(const std::function<void(const EntityDescription&)>& visit) const;

    /// A forward's target must exist.
    EntityInfo create(EntityDescription entity);

    /// Replaces the description, rules and all; start from find() to change a part.
    EntityInfo update(EntityDescription entity);

    /// With its messages and, for a topic, its subscriptions.
    void remove(const Address& entity);

    void addRule(const Address& subscription, Rule rule);
    void removeRule(const Address& subscription, const QString& name);

    /// Creates or updates the listed entities, all or none, and keeps every message, access policy and other entity.
    /// A topic listed without rule tests keeps its own. A forward to a missing entity is kept, with a warning.
    /// The entities in `removals` are deleted first, in the same step; one that is also listed is made anew.
    ApplyReport apply(const Topology& topology, const std::vector<Address>& removals = {});

    /// Empties every entity, with its locks, schedules, session states and duplicate history, and the trace.
    /// Returns how many messages there were.
    qint64 reset();

    /// What advancing the clock so far would do at once, for each entity that it would touch.
    std::vector<Expiries> expiriesWithin(Duration amount) const;

    Changes takeChanges();

    // Sending

    /// The largest message or batch that the target takes, in bytes. Throws if it takes none.
    qint64 sendLimit(const Address& target) const;

    /// All or none. A message with a future enqueue time is scheduled. Returns their sequence numbers: 0 for a
    /// dropped duplicate and, unless it is scheduled, for a message in a transaction. With `via`, the transaction is
    /// that entity's, and its transfer dead letters take the messages if the target is disabled or full.
    /// `sender` names the client in the trace.
    std::vector<qint64> send(const Address& target, const std::vector<EncodedMessage>& messages,
                             Transaction* transaction = nullptr, const std::optional<Address>& via = {},
                             const QString& sender = {});

    void cancelScheduled(const Address& target, const std::vector<qint64>& sequenceNumbers,
                         Transaction* transaction = nullptr);

    /// A topic's latest messages, oldest first, unmatched ones included. Bounded, and kept in memory only.
    std::vector<TrafficRecord> traffic(const Address& topic) const;

    // Receiving

    /// Throws if the source is missing, disabled, a topic, or forwards its messages.
    void checkReceivable(const Address& source) const;

    std::unique_ptr<Receiver> openReceiver(const Address& source, ReceiverOptions options, ReceiverEvents events);

    void settle(const Address& source, const QUuid& lockToken, const Settlement& settlement,
                Transaction* transaction = nullptr);

    /// Returns the lock's new end.
    Time renewLock(const Address& source, const QUuid& lockToken);

    void receiveDeferred(const Address& source, const std::vector<qint64>& sequenceNumbers, ReceiveMode mode,
                         const std::optional<QString>& sessionId, Reply<std::vector<Delivery>> reply,
                         const QString& receiver = {});

    /// Settles a deferred message that is not locked. Abandon makes it active without counting another delivery.
    void settleDeferred(const Address& source, qint64 sequenceNumber, const Settlement& settlement);

    /// Whether a stored message stands for that local blob; see model/blob.h.
    bool isClaimed(const QString& blobPath) const;

    /// Notes in the trace that a flow's run has taken a message that is still there, so that it becomes the parent of
    /// the messages that carry the run's id.
    void traceRun(const Address& source, qint64 sequenceNumber, const QString& runId);

    /// Up to 250 messages, and fewer if they are large; only an empty answer marks the end. On a topic, the scheduled
    /// ones. The reply may come at once.
    void peek(const Address& source, qint64 fromSequenceNumber, qint64 count, const std::optional<QString>& sessionId,
              Reply<std::vector<Delivery>> reply);

    /// Deletes up to `count` unlocked active messages that were enqueued before a time. Returns how many.
    qint64 deleteMessages(const Address& source, qint64 count, Time enqueuedBefore,
                          const std::optional<QString>& sessionId);

    /// Puts dead letters back on their own queue or subscription, without running rules or duplicate detection.
    /// `source` is the entity or its dead-letter queue. All or none.
    void resubmit(const Address& source, const std::vector<qint64>& sequenceNumbers);

    // Sessions. The first three need the session to be locked.

    Time renewSessionLock(const Address& source, const QString& sessionId);
    std::optional<QByteArray> sessionState(const Address& source, const QString& sessionId);
    void setSessionState(const Address& source, const QString& sessionId, std::optional<QByteArray> state,
                         Transaction* transaction = nullptr);

    /// The sessions with messages or state or, given a time, those whose state changed after it. In id order.
    QStringList sessionIds(const Address& source, std::optional<Time> stateChangedAfter, qint64 skip, qint64 count);

signals:
    /// takeChanges() has something. Not emitted again until it has been called.
    void changesAvailable();

    void wasReset();
    void accessPoliciesChanged(); ///< An entity's, by update() or by its removal.

    /// The last message that stood for the blob has gone, perhaps to be put elsewhere in the same turn.
    void claimReleased(const QString& blobPath);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace busbar::engine
