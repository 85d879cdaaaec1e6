#pragma once

#include "client/keys.h"
#include "model/entity.h"
#include "model/result.h"

#include <QObject>

namespace busbar::client {

class ControlTransport;
class Diagnostics;
class Flows;
class MessageTools;

enum class Capability {
    Write, ///< Any call that changes something, or locks a message.
    LiveChanges,
    Traffic,
    UnmatchedPolicy,
    RuleTests,
    AccessKeys,
    BrowseByPosition, ///< Without it, messages are read forward from a sequence number only.
    LockedState,      ///< Telling a locked message from an active one.
    DirectResubmit,   ///< Putting a dead letter back on its subscription alone.
    Activate,         ///< Making a scheduled or deferred message active.
    Restore,          ///< Importing messages with their states, past rules and duplicate detection.
    Sessions,         ///< Seeing who holds a session, and releasing it.
    Clock,
    Trace, ///< Also activity, HTTP requests and connected clients.
    Faults,
    Reset,
    Flows, ///< Also the PubSub API and blobs.
};

struct NamespaceInfo {
    QString version;
    QString connectionString; ///< For SDK programs; holds the public key, never a secret one.
    Duration clockOffset{};   ///< How far the broker's clock is ahead of the wall clock; negative if behind.
};

/// What changed since the last notice.
struct Changes {
    std::vector<EntityInfo> entities; ///< Created, edited, or with messages that moved.
    std::vector<Address> removed;     ///< Apply these first: an address may be in both.
};

/// What applying a topology is to remove.
struct Removals {
    std::vector<Address> entities; ///< With their messages.
    QStringList flows;
};

struct SendReport {
    std::vector<qint64> sequenceNumbers;
    qint64 unmatched = 0;  ///< Messages that no subscription's rules matched.
    qint64 dropped = 0;    ///< Those of them that no catch-all took.
    qint64 duplicates = 0; ///< Dropped by duplicate detection, as far as the broker tells.
};

/// A Service Bus namespace as the explorer and the command line see it. No call blocks, and none answers before it
/// has returned. Calls are independent: make the next from the reply when the order matters. A broker that cannot be
/// reached answers with ErrorKind::Unreachable.
///
/// An EntityInfo names its access policies but never holds their keys; accessPolicies() has those.
class Namespace : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Why this namespace cannot do that, in a sentence for users; empty if it can.
    virtual QString whyNot(Capability capability) const = 0;

    /// This facet and the following ones live as long as the namespace.
    virtual MessageTools& messageTools() = 0;

    // What only Busbar's control API has; otherwise null.
    virtual Diagnostics* diagnostics() { return nullptr; }
    virtual Flows* flows() { return nullptr; }
    virtual ControlTransport* control() { return nullptr; } ///< For the calls of further features, such as blobs.

    virtual void info(Reply<NamespaceInfo> reply) = 0;

    /// Needs a secret root key. Makes the broker's certificate if there is none yet.
    virtual void keys(Reply<Keys> reply) = 0;

    /// Replaces one root key with a random one. Whoever used it is refused from then on.
    virtual void regenerateKey(KeySlot slot, Reply<Keys> reply);

    /// Ages everything stored. Answers the clock's new offset.
    virtual void advanceClock(Duration amount, Reply<Duration> reply) = 0;

    /// In name order, each topic followed by its subscriptions.
    virtual void entities(Reply<std::vector<EntityInfo>> reply) = 0;
    virtual void entity(const Address& address, Reply<EntityInfo> reply) = 0;
    virtual void create(const EntityDescription& entity, Reply<EntityInfo> reply) = 0;
    virtual void updateSettings(const Address& entity, EntityKind kind, const EntitySettings& settings,
                                Reply<EntityInfo> reply) = 0;
    virtual void setRules(const Address& subscription, const std::vector<Rule>& rules, Reply<EntityInfo> reply) = 0;
    virtual void setRuleTests(const Address& topic, const std::vector<RuleTest>& tests, Reply<EntityInfo> reply) = 0;

    /// With their keys.
    virtual void accessPolicies(const Address& entity, Reply<std::vector<AccessPolicy>> reply) = 0;

    /// A policy whose key is empty keeps the one it had or, if it is new, gets a random one.
    virtual void setAccessPolicies(const Address& entity, const std::vector<AccessPolicy>& policies,
                                   Reply<EntityInfo> reply) = 0;

    virtual void remove(const Address& entity, Reply<> reply) = 0;

    /// Creates or updates what the topology lists, and then removes what is unwanted. On a Busbar, all or none.
    virtual void applyAndRemove(const Topology& topology, const Removals& unwanted, Reply<ApplyReport> reply) = 0;
    void apply(const Topology& topology, Reply<ApplyReport> reply) { applyAndRemove(topology, {}, std::move(reply)); }

    /// All or none.
    virtual void sendAndReport(const Address& target, const std::vector<Message>& messages,
                               Reply<SendReport> reply) = 0;
    void send(const Address& target, const std::vector<Message>& messages, Reply<> reply);

    /// May return fewer than `count` although more follow; only an empty answer marks the end.
    virtual void peek(const Address& source, qint64 fromSequenceNumber, int count,
                      Reply<std::vector<ReceivedMessage>> reply) = 0;

    /// Locks up to `count` messages, waiting up to `wait` for the first.
    virtual void receive(const Address& source, int count, Duration wait,
                         Reply<std::vector<ReceivedMessage>> reply) = 0;

    /// The same from one session or, without an id, the next available. It stays locked until these are settled.
    virtual void receiveFromSession(const Address& source, const std::optional<QString>& sessionId, int count,
                                    Duration wait, Reply<std::vector<ReceivedMessage>> reply) = 0;

    virtual void complete(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply) = 0;

    /// Unlocks messages without counting a delivery.
    virtual void release(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply) = 0;

    /// Oldest first.
    virtual void traffic(const Address& topic, Reply<std::vector<TrafficRecord>> reply) = 0;

    /// Starts the signals below, and reconnects by itself from then on.
    virtual void watch() = 0;

signals:
    /// Changes before this moment were not reported: read entities() afresh.
    void connected();
    void disconnected(const QString& reason);
    void changed(const busbar::client::Changes& changes);
    void clockChanged(busbar::Duration offset);

    /// whyNot() may answer differently now.
    void capabilitiesChanged();
};

/// The entities as a topology to export: without counts and access policies.
Topology topologyOf(const std::vector<EntityInfo>& entities);

} // namespace busbar::client
