#pragma once

#include "rules/changes.h"
#include "rules/topic_rules.h"
#include "rules/verdict.h"

namespace busbar::rules {

/// One condition of a filter.
struct Clause {
    NodeKind kind = NodeKind::Equal; ///< `And`, `Or` and `Not` are groups: their members follow, one level deeper.
    int depth = 0;
    Range range; ///< Empty in a correlation filter.
    QString text;
    Verdict verdict = Verdict::Skipped;
    QString reason; ///< `total is the text '250', not a number: Azure dead-letters this message`. Empty for a group.
};

/// One statement of an action.
struct Step {
    Range range;
    QString text;
    Verdict verdict = Verdict::Skipped; ///< True if it ran, Error if it failed.
    QString reason;                     ///< What it did, and any surprise in that.
};

struct RuleExplanation {
    Verdict verdict = Verdict::Skipped; ///< The filter's.
    QString summary;                    ///< One sentence on what becomes of the message.
    std::vector<Clause> clauses;        ///< In the order of the text, each group before its members.
    std::vector<Step> steps;            ///< Empty unless the filter is true and there is an action.
    std::optional<Message> after;       ///< The copy once the action has run, or as far as it got.
    std::vector<PropertyChange> changes;
    std::optional<Failure> failure; ///< The filter's or the action's, in Azure's words.
};

/// Runs the router's own evaluator and reports each step.
RuleExplanation explain(const CompiledRule& rule, const Message& message, const Arrival& arrival,
                        bool deadLettersFailures = true);

RuleExplanation explain(const TopicRules& topic, RulePlace place, const Message& message, const Arrival& arrival);

struct SubscriptionOutcome {
    std::vector<Verdict> verdicts; ///< One for each rule's filter.
    int delivered = 0;
    int deadLettered = 0;
};

struct TopicExplanation {
    Routing routing;
    std::vector<SubscriptionOutcome> subscriptions; ///< In the topic's order.
    QString summary;                                ///< `Goes to audit and billing's dead letters.`
};

/// Quick enough for every keystroke, because it words no clause; explain() the rules that the user looks at.
TopicExplanation explain(const TopicRules& topic, const Message& message, const Arrival& arrival);

} // namespace busbar::rules
