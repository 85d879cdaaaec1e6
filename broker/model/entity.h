#pragma once

#include "model/address.h"
#include "model/rule.h"

#include <QFlags>

#include <map>

namespace busbar {

enum class EntityKind : quint8 { Queue = 1, Topic = 2, Subscription = 4 };
Q_DECLARE_FLAGS(EntityKinds, EntityKind)
Q_DECLARE_OPERATORS_FOR_FLAGS(EntityKinds)

enum class EntityStatus : quint8 { Active, Disabled, SendDisabled, ReceiveDisabled };

/// What a topic does with a message that no subscription matches. Azure always drops it.
enum class UnmatchedPolicy : quint8 { Drop, Reject, CatchAll };

enum class Right : quint8 { Send = 1, Listen = 2, Manage = 4 };
Q_DECLARE_FLAGS(Rights, Right)
Q_DECLARE_OPERATORS_FOR_FLAGS(Rights)

/// A shared access policy of one queue or topic.
struct AccessPolicy {
    QString name;
    Rights rights;
    QString primaryKey;
    QString secondaryKey;
    bool operator==(const AccessPolicy&) const = default;
};

/// The settings of all three kinds, with Azure's defaults. model/settings.h says which apply to which kind.
struct EntitySettings {
    EntityStatus status = EntityStatus::Active;
    Duration lockDuration = std::chrono::minutes(1);
    qint64 maxDeliveryCount = 10;
    Duration defaultMessageTimeToLive = never;
    bool deadLetteringOnMessageExpiration = false;
    bool deadLetteringOnFilterEvaluationExceptions = true;
    bool requiresSession = false;
    bool requiresDuplicateDetection = false;
    Duration duplicateDetectionHistoryTimeWindow = std::chrono::minutes(10);
    QString forwardTo; ///< A queue or topic: its name, or the URL that an SDK gave.
    QString forwardDeadLetteredMessagesTo;
    UnmatchedPolicy unmatchedMessages = UnmatchedPolicy::Drop;
    QString catchAllSubscription;
    qint64 maxSizeInMegabytes = 1024;
    qint64 maxMessageSizeInKilobytes = 256;
    Duration autoDeleteOnIdle = never;
    bool enablePartitioning = false;
    bool enableBatchedOperations = true;
    bool enableExpress = false;
    bool supportOrdering = true;
    QString userMetadata;

    bool operator==(const EntitySettings&) const = default;
};

struct EntityDescription {
    EntityKind kind = EntityKind::Queue;
    Address address;
    EntitySettings settings;
    std::vector<Rule> rules;                  ///< A subscription's. With none it receives nothing.
    std::vector<RuleTest> ruleTests;          ///< A topic's.
    std::vector<AccessPolicy> accessPolicies; ///< A queue's or topic's. They hold keys, so no topology carries them.

    bool operator==(const EntityDescription&) const = default;
};

struct EntityCounts {
    qint64 active = 0; ///< Locked and deferred messages included, as on Azure.
    qint64 scheduled = 0;
    qint64 deadLetters = 0;
    qint64 transferDeadLetters = 0;
    qint64 bytes = 0; ///< A topic's include its subscriptions'.
    qint64 subscriptions = 0;
    qint64 locked = 0;   ///< Of the active ones.
    qint64 deferred = 0; ///< Of the active ones, and not locked.

    // Since the broker started.
    qint64 arrived = 0;
    qint64 delivered = 0;
    qint64 unmatched = 0;                  ///< A topic's messages that matched no subscription's rules.
    std::map<QString, qint64> ruleMatches; ///< A subscription's, by rule name; only rules that have matched.

    bool operator==(const EntityCounts&) const = default;
};

/// An entity as a broker reports it.
struct EntityInfo {
    EntityDescription description;
    EntityCounts counts;
    Time createdAt{};
    Time updatedAt{};
    std::optional<Time> accessedAt;
};

/// A set of entities, each topic before its subscriptions.
struct Topology {
    std::vector<EntityDescription> entities;
    std::vector<QByteArray> flows; ///< Each in its JSON form. The engine ignores them.
    bool operator==(const Topology&) const = default;
};

/// What applying a topology did.
struct ApplyReport {
    std::vector<Address> created;
    std::vector<Address> updated;
    qint64 unchanged = 0;
    QStringList warnings;
    std::vector<Address> removed;
};

/// A message that a topic routed recently, without its body.
struct TrafficRecord {
    Message message;
    qint64 sequenceNumber = 0;
    Time enqueuedTime{};
    qint64 size = 0;
    qint64 ruleSetVersion = 0; ///< Changes whenever the topic's routing does.
};

QString kindName(EntityKind kind);                 ///< `queue`, `topic`, `subscription`
QString describe(const EntityDescription& entity); ///< `subscription 'orders/subscriptions/billing'`

/// Checks names, setting ranges and access policies against Azure's limits, but not the rules' text. Throws Error.
void validate(const EntityDescription& entity);

} // namespace busbar
