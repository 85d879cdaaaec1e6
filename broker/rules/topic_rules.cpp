#include "rules/topic_rules.h"

#include "model/error.h"
#include "model/message_codec.h"
#include "rules/action.h"

#include <utility>

namespace busbar::rules {

namespace {

/// Collects the copies that rules make, which must be offered in order.
class CopyMaker {
public:
    CopyMaker(const Message& message, const Arrival& arrival) : m_message(message), m_arrival(arrival) {}

    void offer(RulePlace place, const CompiledRule& rule, bool deadLettersFailures)
    {
        Copy copy{place.subscription};
        try {
            if (Evaluator(m_message, m_arrival).test(*rule.filter().tree) != Verdict::True) {
                return;
            }
            m_routing.matches.push_back(place);
        } catch (const Error& error) {
            copy.failure = filterFailure(error.message());
        }
        if (!copy.failure && rule.action().tree) {
            ActionRun action(rule.name(), m_message, m_arrival);
            action.run(rule.action().tree->operands);
            copy.failure = action.failure();
            copy.changed = action.takeDelivered();
        } else if (!copy.failure && std::exchange(m_lastPlainCopy, place.subscription) == place.subscription) {
            return;
        }
        if (!copy.failure || deadLettersFailures) {
            m_routing.copies.push_back(std::move(copy));
        }
    }

    Routing takeRouting() { return std::move(m_routing); }

private:
    const Message& m_message;
    const Arrival& m_arrival;
    Routing m_routing;
    std::optional<std::size_t> m_lastPlainCopy;
};

} // namespace

TopicRules::TopicRules(const EntityDescription& topic, std::span<const EntityDescription* const> subscriptions)
    : m_name(topic.address.name), m_unmatchedPolicy(topic.settings.unmatchedMessages),
      m_defaultTimeToLive(topic.settings.defaultMessageTimeToLive)
{
    for (const EntityDescription* subscription : subscriptions) {
        const EntitySettings& settings = subscription->settings;
        m_subscriptions.push_back(
            {subscription->address.subscription,
             {},
             settings.deadLetteringOnFilterEvaluationExceptions,
             settings.status == EntityStatus::Active || settings.status == EntityStatus::ReceiveDisabled});
        setRules(m_subscriptions.size() - 1, subscription->rules);
    }
    if (m_unmatchedPolicy == UnmatchedPolicy::CatchAll) {
        m_catchAll = indexOf(topic.settings.catchAllSubscription);
    }
}

TopicRules TopicRules::of(const EntityDescription& topic, std::span<const EntityDescription> entities)
{
    std::vector<const EntityDescription*> subscriptions;
    for (const EntityDescription& entity : entities) {
        if (entity.kind == EntityKind::Subscription &&
            entity.address.name.compare(topic.address.name, Qt::CaseInsensitive) == 0) {
            subscriptions.push_back(&entity);
        }
    }
    return {topic, subscriptions};
}

std::optional<std::size_t> TopicRules::indexOf(const QString& subscription) const
{
    for (std::size_t index = 0; index < m_subscriptions.size(); ++index) {
        if (m_subscriptions[index].name.compare(subscription, Qt::CaseInsensitive) == 0) {
            return index;
        }
    }
    return std::nullopt;
}

bool TopicRules::isFiltering(std::size_t subscription) const
{
    return m_subscriptions[subscription].takesMessages && subscription != m_catchAll;
}

std::vector<RulePlace> TopicRules::activeRules() const
{
    std::vector<RulePlace> places;
    for (std::size_t subscription = 0; subscription < m_subscriptions.size(); ++subscription) {
        for (std::size_t index = 0; index < m_subscriptions[subscription].rules.size(); ++index) {
            if (isFiltering(subscription) && rule({subscription, index}).isValid()) {
                places.push_back({subscription, index});
            }
        }
    }
    return places;
}

void TopicRules::setRules(std::size_t subscription, const std::vector<Rule>& rules)
{
    auto& compiled = m_subscriptions[subscription].rules;
    QHash<QString, std::shared_ptr<const CompiledRule>> earlier;
    for (const auto& known : std::exchange(compiled, {})) {
        earlier.insert(known->name(), known);
    }
    for (const Rule& rule : rules) {
        const auto known = earlier.value(rule.name);
        compiled.push_back(known && known->rule() == rule ? known : std::make_shared<const CompiledRule>(rule));
    }
}

Routing TopicRules::route(const Message& message, const Arrival& arrival) const
{
    return route(message, arrival, activeRules());
}

Routing TopicRules::route(const Message& message, const Arrival& arrival, std::span<const RulePlace> candidates) const
{
    CopyMaker maker(message, arrival);
    for (const RulePlace place : candidates) {
        maker.offer(place, rule(place), m_subscriptions[place.subscription].deadLettersFailures);
    }
    Routing routing = maker.takeRouting();
    routing.unmatched = routing.matches.empty() && routing.copies.empty();
    if (routing.unmatched && m_catchAll && m_subscriptions[*m_catchAll].takesMessages) {
        routing.copies.push_back({*m_catchAll});
    }
    return routing;
}

Arrival TopicRules::arrivalOf(const Message& message) const
{
    return {1, wallTime(), encode(message).size(), m_defaultTimeToLive};
}

Arrival TopicRules::arrivalOf(const TrafficRecord& record) const
{
    return {record.sequenceNumber, record.enqueuedTime, record.size, m_defaultTimeToLive};
}

} // namespace busbar::rules
