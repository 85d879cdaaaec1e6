#include "rules/router.h"

#include "rules/clauses.h"
#include "rules/evaluator.h"
#include "rules/rule_index.h"

#include <algorithm>

namespace busbar::rules {

void validate(const Rule& rule)
{
    CompiledRule(rule).requireValid();
}

struct Router::Compiled {
    std::shared_ptr<const TopicRules> shared;
    const TopicRules& topic = *shared;
    RuleIndex index{topic, topic.activeRules()};
    bool readsMessages = false;
};

Router::Router(const EntityDescription& topic, std::span<const EntityDescription* const> subscriptions)
    : m_compiled(std::make_unique<Compiled>(Compiled{std::make_shared<const TopicRules>(topic, subscriptions)}))
{
    for (const SubscriptionRules& subscription : m_compiled->topic.subscriptions()) {
        for (const auto& rule : subscription.rules) {
            rule->requireValid();
        }
    }
    m_compiled->readsMessages = std::ranges::any_of(m_compiled->topic.activeRules(), [this](RulePlace place) {
        const CompiledRule& rule = m_compiled->topic.rule(place);
        const Node& filter = *rule.filter().tree;
        return rule.action().tree || !isConstant(filter) || Evaluator({}, {}).verdictOf(filter) == Verdict::Error;
    });
}

Router::~Router() = default;

bool Router::readsMessages() const
{
    return m_compiled->readsMessages;
}

std::shared_ptr<const TopicRules> Router::rules() const
{
    return m_compiled->shared;
}

Routing Router::route(const Message& message, const Arrival& arrival) const
{
    const RuleIndex::Candidates candidates = m_compiled->index.candidates(message);
    return m_compiled->topic.route(message, arrival, {candidates.begin(), candidates.end()});
}

} // namespace busbar::rules
