#include "engine/topic.h"

#include "engine/entity.h"

namespace busbar::engine {

Topic::Topic(Entity& entity) : m_entity(entity) {}

Topic::~Topic() = default;

void Topic::rulesChanged()
{
    if (m_router) {
        m_entity.context().trace.retire(m_router->rules());
    }
    m_router.reset();
    m_routed.clear();
    ++m_ruleSetVersion;
}

rules::Routing Topic::route(const EncodedMessage& message, const rules::Arrival& arrival)
{
    if (!m_router) {
        std::vector<const EntityDescription*> descriptions;
        m_routed.clear();
        for (const auto& [name, subscription] : m_subscriptions) {
            m_routed.push_back(subscription.get());
            descriptions.push_back(&subscription->description());
        }
        m_router.emplace(m_entity.description(), descriptions);
    }
    return m_router->route(m_router->readsMessages() ? decode(message) : Message(), arrival);
}

void Topic::record(const EncodedMessage& message, const rules::Arrival& arrival)
{
    constexpr std::size_t maxRecords = 1000;
    constexpr qint64 maxBytes = 1 << 20;
    // A copy, since a slice would keep the body in memory.
    m_traffic.push_back({message.head.view().toByteArray(), arrival, m_ruleSetVersion});
    m_trafficBytes += message.head.size();
    while (m_traffic.size() > maxRecords || m_trafficBytes > maxBytes) {
        m_trafficBytes -= m_traffic.front().head.size();
        m_traffic.pop_front();
    }
}

std::vector<TrafficRecord> Topic::traffic() const
{
    std::vector<TrafficRecord> records;
    records.reserve(m_traffic.size());
    for (const auto& [head, arrival, ruleSetVersion] : m_traffic) {
        records.push_back(
            {decode({head, {}}), arrival.sequenceNumber, arrival.enqueuedTime, arrival.size, ruleSetVersion});
    }
    return records;
}

} // namespace busbar::engine
