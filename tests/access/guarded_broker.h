#pragma once

#include "support/http_client.h"
#include "support/running_broker.h"

namespace busbar::test {

inline const QString guardedKey = "the-secret-of-the-access-tests";

/// The key of the policy `send`, `listen` or `manage` of a queue or topic.
QString policyKey(const QString& policy, const QString& entity);

/// A broker with the queues `orders`, `chats` (sessions) and `other`, and the topic `news` with the subscription `all`.
/// Each has the three policies, and `guardedKey` is the primary key.
class GuardedBroker : public RunningBroker {
public:
    GuardedBroker();

    /// Makes the entities afresh, each with one message.
    void furnish();

    /// The entities with their counts and keys, to show that a refusal changed nothing.
    QByteArray state();

    /// `authorization` is the whole header; empty for none.
    HttpResponse call(const QByteArray& authorization, const QByteArray& method, const QByteArray& target,
                      const QByteArray& body = {}, HttpClient::Headers headers = {});
};

/// One thing that a client might show.
struct Credential {
    /// What it should open.
    enum Reach {
        Nothing,
        OtherEntity, ///< A policy of `other`.
        OtherPath,   ///< The root policy, in a token for `other`.
        Send,        ///< This and the next two are policies of the entity.
        Listen,
        Manage,
        Public,
        Owner,
    };

    QByteArray name;
    Reach reach = Nothing;
    QByteArray token; ///< Or else a policy and its key.
    QString policy;
    QString key;

    /// Whether it should hold the right on the entity.
    bool holds(Right right) const;
};

/// Every kind, for a queue or topic.
std::vector<Credential> credentialsFor(const QString& entity);

} // namespace busbar::test
