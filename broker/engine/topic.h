#pragma once

#include "engine/entry.h"
#include "rules/router.h"

#include <deque>

namespace busbar::engine {

class Entity;

struct NameOrder {
    bool operator()(const QString& first, const QString& second) const
    {
        return first.compare(second, Qt::CaseInsensitive) < 0;
    }
};

using EntityMap = std::map<QString, std::unique_ptr<Entity>, NameOrder>;

/// What an entity has besides, if it is a topic: subscriptions, their compiled rules, and its recent traffic.
class Topic {
public:
    explicit Topic(Entity& entity);
    ~Topic();

    EntityMap& subscriptions() { return m_subscriptions; }

    /// Call when the topic's description, or its set of subscriptions or one's description, changes.
    void rulesChanged();

    rules::Routing route(const EncodedMessage& message, const rules::Arrival& arrival);
    Entity& subscriptionAt(std::size_t index) { return *m_routed[index]; } ///< As the last route() numbered them.
    std::shared_ptr<const rules::TopicRules> rules() const { return m_router->rules(); } ///< Of the last route().

    void record(const EncodedMessage& message, const rules::Arrival& arrival);
    std::vector<TrafficRecord> traffic() const;

private:
    struct Record {
        QByteArray head;
        rules::Arrival arrival;
        qint64 ruleSetVersion = 0;
    };

    Entity& m_entity;
    EntityMap m_subscriptions;
    std::optional<rules::Router> m_router; ///< Compiled at the first message after a change.
    std::vector<Entity*> m_routed;
    qint64 m_ruleSetVersion = 0;
    std::deque<Record> m_traffic;
    qint64 m_trafficBytes = 0;
};

} // namespace busbar::engine
