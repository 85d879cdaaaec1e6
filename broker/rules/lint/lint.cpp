#include "rules/lint.h"

#include "rules/clauses.h"
#include "rules/lint/linted_part.h"

#include <algorithm>

namespace busbar::rules {

namespace {

std::vector<Finding> lintRule(const CompiledRule& rule, const Evidence& evidence)
{
    std::vector<Finding> findings;
    for (const Language language : {Language::Filter, Language::Action}) {
        LintedPart part(rule, language, evidence, findings);
        if (rule.part(language).error) {
            lintRefusal(part);
        } else if (rule.part(language).tree) {
            lintNames(part);
            lintTypes(part);
            lintIdioms(part);
        }
    }
    return findings;
}

/// Whether there are several rules, none with an action, and no two of them test the same property.
bool looksLikeOneCondition(const SubscriptionRules& subscription)
{
    QSet<QString> tested;
    for (const auto& rule : subscription.rules) {
        if (!rule->isValid() || rule->action().tree || isConstant(*rule->filter().tree)) {
            return false;
        }
        for (const Node* property : propertiesIn(*rule->filter().tree)) {
            if (tested.contains(property->property.key())) {
                return false;
            }
            tested.insert(property->property.key());
        }
    }
    return subscription.rules.size() > 1;
}

std::vector<Finding> lintCombination(const SubscriptionRules& subscription)
{
    if (subscription.rules.empty()) {
        return {{.check = "no-rules",
                 .message = "This subscription has no rules, so it receives nothing.",
                 .fixes = {{"Add $Default, which takes every message", {}, Rule::matchAll()}}}};
    }
    if (looksLikeOneCondition(subscription)) {
        return {
            {"rules-are-alternatives", Severity::Information,
             "A message needs to match only one of these rules. To require them all, join them with AND in one rule."}};
    }
    std::vector<Finding> findings;
    for (const auto& rule : subscription.rules) {
        if (subscription.rules.size() > 1 && rule->isValid() && !rule->action().tree &&
            matchesEverything(*rule->filter().tree)) {
            findings.push_back({.check = "default-rule",
                                .message = rule->name() + " takes every message, so the other rules keep nothing out.",
                                .rule = rule->name(),
                                .fixes = {{.title = "Remove " + rule->name(), .removesRule = true}}});
        }
    }
    return findings;
}

std::vector<Finding> lintSubscription(const TopicRules& topic, std::size_t index, const Evidence& evidence)
{
    const SubscriptionRules& subscription = topic.subscriptions()[index];
    std::vector<Finding> findings = index == topic.catchAll() ? std::vector<Finding>() : lintCombination(subscription);
    for (const auto& rule : subscription.rules) {
        std::ranges::move(lintRule(*rule, evidence), std::back_inserter(findings));
    }
    for (Finding& finding : findings) {
        finding.subscription = subscription.name;
    }
    return findings;
}

Evidence evidenceFrom(const TopicRules& topic, const Vocabulary& traffic)
{
    Evidence evidence{traffic};
    for (const SubscriptionRules& subscription : topic.subscriptions()) {
        for (const auto& rule : subscription.rules) {
            evidence.addTestedBy(*rule);
        }
    }
    return evidence;
}

} // namespace

std::vector<Finding> lint(const CompiledRule& rule, const Vocabulary& traffic)
{
    Evidence evidence{traffic};
    evidence.addTestedBy(rule);
    return lintRule(rule, evidence);
}

std::vector<Finding> lint(const TopicRules& topic, std::size_t subscription, const Vocabulary& traffic)
{
    return lintSubscription(topic, subscription, evidenceFrom(topic, traffic));
}

std::vector<Finding> lint(const TopicRules& topic, const Vocabulary& traffic)
{
    const Evidence evidence = evidenceFrom(topic, traffic);
    std::vector<Finding> findings;
    for (std::size_t subscription = 0; subscription < topic.subscriptions().size(); ++subscription) {
        std::ranges::move(lintSubscription(topic, subscription, evidence), std::back_inserter(findings));
    }
    return findings;
}

} // namespace busbar::rules
