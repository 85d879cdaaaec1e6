#pragma once

#include "rules/finding.h"
#include "rules/topic_rules.h"

namespace busbar::test {

/// Without a name; RuleTopic gives it one.
Rule sqlRule(const QString& filter, const QString& action = {}, const Properties& parameters = {});
Rule correlationRule(const Properties& properties);

Message messageWith(const Properties& properties);

std::vector<TrafficRecord> trafficOf(const std::vector<Properties>& messages);

/// The topic `t`. Its subscriptions are `s0`, `s1` and so on, and their unnamed rules `r0`, `r1` and so on.
struct RuleTopic {
    explicit RuleTopic(const std::vector<std::vector<Rule>>& rules);

    /// One subscription for each filter.
    static RuleTopic ofFilters(const QStringList& filters);

    rules::TopicRules compiled() const { return rules::TopicRules::of(topic, subscriptions); }
    std::unique_ptr<rules::Router> router() const;

    EntityDescription topic{EntityKind::Topic, {"t"}};
    std::vector<EntityDescription> subscriptions;
};

/// `s0 s1*` for an unchanged copy and a changed one; a dead letter is `s2!`.
QString destinationsOf(const rules::Routing& routing);

/// The findings' checks, separated by blanks.
QString checksOf(const std::vector<rules::Finding>& findings);

} // namespace busbar::test
