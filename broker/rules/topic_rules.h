#pragma once

#include "rules/compiled_rule.h"

namespace busbar::rules {

struct SubscriptionRules {
    QString name;
    std::vector<std::shared_ptr<const CompiledRule>> rules;
    bool deadLettersFailures = true;
    bool takesMessages = true; ///< False while its status turns them away.

    bool operator==(const SubscriptionRules&) const = default;
};

/// Where a rule is in its topic.
using RulePlace = Match;

/// Everything that decides where a topic's messages go. A copy shares the compiled rules, so an editor keeps the saved
/// one, copies it as a draft and calls setRules() on each keystroke. Copies may be used on different threads.
class TopicRules {
public:
    TopicRules() = default;

    /// Keeps no reference to its arguments. A broken rule is kept, and matches nothing.
    TopicRules(const EntityDescription& topic, std::span<const EntityDescription* const> subscriptions);

    /// The topic with those of the entities that are its subscriptions, in their order.
    static TopicRules of(const EntityDescription& topic, std::span<const EntityDescription> entities);

    const QString& name() const { return m_name; }
    const std::vector<SubscriptionRules>& subscriptions() const { return m_subscriptions; }
    std::optional<std::size_t> indexOf(const QString& subscription) const;
    const CompiledRule& rule(RulePlace place) const { return *m_subscriptions[place.subscription].rules[place.rule]; }

    UnmatchedPolicy unmatchedPolicy() const { return m_unmatchedPolicy; }

    /// The subscription that the topic's policy gives unmatched messages to. Its own rules are ignored.
    std::optional<std::size_t> catchAll() const { return m_catchAll; }

    /// Whether the subscription's rules run at all.
    bool isFiltering(std::size_t subscription) const;

    /// The rules that run, in order.
    std::vector<RulePlace> activeRules() const;

    /// Compiles only the rules that differ from the present ones.
    void setRules(std::size_t subscription, const std::vector<Rule>& rules);

    Routing route(const Message& message, const Arrival& arrival) const;

    /// Routes as if the rules that are not listed had yielded false. The list must be in order.
    Routing route(const Message& message, const Arrival& arrival, std::span<const RulePlace> candidates) const;

    /// As if the message were sent now.
    Arrival arrivalOf(const Message& message) const;
    Arrival arrivalOf(const TrafficRecord& record) const;

private:
    QString m_name;
    std::vector<SubscriptionRules> m_subscriptions;
    UnmatchedPolicy m_unmatchedPolicy = UnmatchedPolicy::Drop;
    std::optional<std::size_t> m_catchAll;
    Duration m_defaultTimeToLive = never;
};

} // namespace busbar::rules
