#include "rules/explain.h"

#include "model/error.h"
#include "rules/action.h"
#include "rules/printer.h"
#include "rules/reasons.h"
#include "rules/system_properties.h"

namespace busbar::rules {

namespace {

class RuleExplainer {
public:
    RuleExplainer(const CompiledRule& rule, const Message& message, const Arrival& arrival, bool deadLettersFailures)
        : m_rule(rule), m_message(message), m_arrival(arrival),
          m_consequence(deadLettersFailures ? "Azure dead-letters this message" : "Azure drops this message")
    {
    }

    RuleExplanation explanation()
    {
        if (const std::optional<Diagnostic>& error = m_rule.filter().error) {
            m_result.summary = "Azure refuses the filter: " + error->message;
            return m_result;
        }
        const Node& filter = *m_rule.filter().tree;
        try {
            Evaluator(m_message, m_arrival, &m_trace).test(filter);
        } catch (const Error& error) {
            m_result.failure = filterFailure(error.message());
        }
        m_result.verdict = m_trace.at(&filter);
        addClauses(filter, 0);
        if (m_result.verdict == Verdict::True && m_rule.action().tree && m_rule.isValid()) {
            runAction();
        }
        m_result.summary = summary();
        return m_result;
    }

private:
    void addClauses(const Node& condition, int depth)
    {
        m_result.clauses.push_back(clauseFor(condition, depth));
        if (isLogical(condition.kind)) {
            for (const Node& member : condition.operands) {
                addClauses(member, depth + 1);
            }
        }
    }

    Clause clauseFor(const Node& condition, int depth) const
    {
        const SqlExpression* source = m_rule.source(Language::Filter);
        const auto traced = m_trace.find(&condition);
        Clause clause{condition.kind, depth, condition.range,
                      source ? condition.range.of(source->text) : print(condition),
                      traced == m_trace.end() ? Verdict::Skipped : traced->second};
        if (isLogical(condition.kind)) {
            return clause;
        }
        const Evaluator evaluator(m_message, m_arrival);
        clause.reason = reasonFor(condition, evaluator);
        if (clause.verdict == Verdict::Error) {
            clause.reason += ": " + m_consequence;
        } else if (clause.verdict == Verdict::Skipped) {
            const Verdict alone = evaluator.verdictOf(condition);
            clause.reason = QString("Not reached. It would %1: %2")
                                .arg(alone == Verdict::Error ? "fail" : "be " + verdictName(alone), clause.reason);
        }
        return clause;
    }

    void runAction()
    {
        ActionRun action(m_rule.name(), m_message, m_arrival);
        for (const Node& statement : m_rule.action().tree->operands) {
            Step step{statement.range, statement.range.of(m_rule.rule().action->text), Verdict::Skipped, "Not reached"};
            if (!action.failure()) {
                step.reason = runStatement(statement, action);
                step.verdict = action.failure() ? Verdict::Error : Verdict::True;
            }
            m_result.steps.push_back(step);
        }
        m_result.failure = action.failure();
        m_result.after = action.takeDelivered();
        m_result.changes = changesBetween(m_message, *m_result.after);
    }

    /// Says what the statement did.
    QString runStatement(const Node& statement, ActionRun& action) const
    {
        const ActionRun before = action;
        action.run({&statement, 1});
        const Node& target = statement.operands[0];
        if (statement.kind == NodeKind::Remove) {
            if (action.failure()) {
                return "A system property cannot be removed: " + m_consequence;
            }
            return print(target) + (before.evaluator().value(target) ? " is removed" : " is absent already");
        }
        try {
            return assignment(statement, before.evaluator(), action);
        } catch (const Error& error) {
            const QString facts = factsOf(statement.operands[1], before.evaluator());
            return (facts.isEmpty() ? facts : facts + ". ") + error.message() + u' ' + m_consequence;
        }
    }

    /// Throws Error if the value cannot be computed.
    QString assignment(const Node& statement, const Evaluator& before, const ActionRun& action) const
    {
        const Node& target = statement.operands[0];
        const QString name = print(target);
        const std::optional<Value> given = before.value(statement.operands[1]);
        if (action.failure()) {
            const Value held = target.system ? target.system->sample : before.value(target).value_or(Null());
            return QString("%1 holds %2 and cannot take %3: %4")
                .arg(name, describeType(held), describe(given.value_or(Null())), m_consequence);
        }
        const QString cause = given ? QString() : ", because " + factsOf(statement.operands[1], before);
        if (target.system && std::holds_alternative<Null>(given.value_or(Null()))) {
            return name + " stays as it is: null clears nothing" + cause;
        }
        if (target.system && target.system->setting == SystemProperty::Setting::OnlyIfUnset &&
            m_message.*target.system->text) {
            return QString("The sender set %1, so the receiver still sees %2")
                .arg(name, describe(*(m_message.*target.system->text)));
        }
        const Value stored = action.evaluator().value(target).value_or(Null());
        const bool converted = given && given->index() != stored.index();
        return name + " becomes " + describe(stored) + (converted ? ", converted to the type it had" : cause);
    }

    QString summary() const
    {
        if (const std::optional<Diagnostic>& error = m_rule.action().error) {
            return "Azure refuses the action: " + error->message;
        }
        if (m_result.failure) {
            return QString("The %1 fails: %2.").arg(m_result.after ? "action" : "filter", m_consequence);
        }
        if (m_result.verdict == Verdict::True) {
            return m_result.after ? "Matches, and the action makes a copy of its own." : "Matches.";
        }
        return m_result.verdict == Verdict::Unknown ? "Does not match: a property that it needs is absent."
                                                    : "Does not match.";
    }

    const CompiledRule& m_rule;
    const Message& m_message;
    const Arrival& m_arrival;
    QString m_consequence;
    Trace m_trace;
    RuleExplanation m_result;
};

QString destinationsInWords(const TopicRules& topic, const TopicExplanation& explanation)
{
    QStringList places;
    for (std::size_t index = 0; index < explanation.subscriptions.size(); ++index) {
        const SubscriptionOutcome& outcome = explanation.subscriptions[index];
        const QString& name = topic.subscriptions()[index].name;
        if (outcome.delivered > 0) {
            places << (outcome.delivered == 1 ? name : name + QString(" (%1 copies)").arg(outcome.delivered));
        }
        if (outcome.deadLettered > 0) {
            places << name + "'s dead letters";
        }
    }
    return listInWords(places);
}

QString topicSummary(const TopicRules& topic, const TopicExplanation& explanation)
{
    const QString destinations = destinationsInWords(topic, explanation);
    if (!explanation.routing.unmatched) {
        return destinations.isEmpty() ? "Goes nowhere: the action fails, and its subscription drops such messages."
                                      : "Goes to " + destinations + u'.';
    }
    if (!destinations.isEmpty()) {
        return "Matches no subscription, so it goes to the catch-all " + destinations + u'.';
    }
    return topic.unmatchedPolicy() == UnmatchedPolicy::Reject ? "Matches no subscription, so the send is refused."
                                                              : "Matches no subscription, so it is dropped.";
}

} // namespace

RuleExplanation explain(const CompiledRule& rule, const Message& message, const Arrival& arrival,
                        bool deadLettersFailures)
{
    return RuleExplainer(rule, message, arrival, deadLettersFailures).explanation();
}

RuleExplanation explain(const TopicRules& topic, RulePlace place, const Message& message, const Arrival& arrival)
{
    const SubscriptionRules& subscription = topic.subscriptions()[place.subscription];
    if (!topic.isFiltering(place.subscription)) {
        return {Verdict::Skipped, subscription.takesMessages ? "Ignored: this subscription is the topic's catch-all."
                                                             : "Ignored: this subscription is disabled."};
    }
    return explain(topic.rule(place), message, arrival, subscription.deadLettersFailures);
}

TopicExplanation explain(const TopicRules& topic, const Message& message, const Arrival& arrival)
{
    TopicExplanation explanation;
    for (const SubscriptionRules& subscription : topic.subscriptions()) {
        explanation.subscriptions.push_back({std::vector(subscription.rules.size(), Verdict::Skipped)});
    }
    std::vector<RulePlace> copying;
    for (const RulePlace place : topic.activeRules()) {
        const Verdict verdict = Evaluator(message, arrival).verdictOf(*topic.rule(place).filter().tree);
        explanation.subscriptions[place.subscription].verdicts[place.rule] = verdict;
        if (verdict == Verdict::True || verdict == Verdict::Error) {
            copying.push_back(place);
        }
    }
    explanation.routing = topic.route(message, arrival, copying);
    for (const Copy& copy : explanation.routing.copies) {
        SubscriptionOutcome& outcome = explanation.subscriptions[copy.subscription];
        ++(copy.failure ? outcome.deadLettered : outcome.delivered);
    }
    explanation.summary = topicSummary(topic, explanation);
    return explanation;
}

} // namespace busbar::rules
