#include "fixtures.h"

namespace busbar::test {

Rule sqlRule(const QString& filter, const QString& action, const Properties& parameters)
{
    return {
        {}, SqlExpression{filter, parameters}, action.isEmpty() ? std::nullopt : std::optional(SqlExpression{action})};
}

Rule correlationRule(const Properties& properties)
{
    return {{}, CorrelationFilter{messageWith(properties)}};
}

Message messageWith(const Properties& properties)
{
    return {.properties = properties};
}

std::vector<TrafficRecord> trafficOf(const std::vector<Properties>& messages)
{
    std::vector<TrafficRecord> traffic;
    traffic.reserve(messages.size());
    for (const Properties& properties : messages) {
        traffic.push_back({messageWith(properties), std::ssize(traffic) + 1});
    }
    return traffic;
}

RuleTopic::RuleTopic(const std::vector<std::vector<Rule>>& rules)
{
    for (std::vector<Rule> own : rules) {
        for (std::size_t index = 0; index < own.size(); ++index) {
            if (own[index].name.isEmpty()) {
                own[index].name = QString("r%1").arg(index);
            }
        }
        subscriptions.push_back({EntityKind::Subscription, {"t", QString("s%1").arg(subscriptions.size())}, {}, own});
    }
}

RuleTopic RuleTopic::ofFilters(const QStringList& filters)
{
    std::vector<std::vector<Rule>> rules;
    for (const QString& filter : filters) {
        rules.push_back({sqlRule(filter)});
    }
    return RuleTopic(rules);
}

std::unique_ptr<rules::Router> RuleTopic::router() const
{
    std::vector<const EntityDescription*> pointers;
    pointers.reserve(subscriptions.size());
    for (const EntityDescription& subscription : subscriptions) {
        pointers.push_back(&subscription);
    }
    return std::make_unique<rules::Router>(topic, pointers);
}

QString destinationsOf(const rules::Routing& routing)
{
    QStringList destinations;
    for (const rules::Copy& copy : routing.copies) {
        destinations << QString("s%1%2%3").arg(copy.subscription).arg(copy.changed ? "*" : "", copy.failure ? "!" : "");
    }
    return destinations.join(u' ');
}

QString checksOf(const std::vector<rules::Finding>& findings)
{
    QStringList checks;
    for (const rules::Finding& finding : findings) {
        checks << finding.check;
    }
    return checks.join(u' ');
}

} // namespace busbar::test
