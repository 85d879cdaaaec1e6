#include "rules/analysis.h"
#include "rules/analysis/search.h"
#include "rules/clauses.h"
#include "rules/evaluator.h"
#include "rules/explain.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace busbar::rules {

namespace {

constexpr qint64 budgetPerRule = 100'000;
constexpr qint64 budgetForPairs = 3'000'000;
constexpr qint64 costOfPosingPair = 100;

/// For each property that a filter pins to a list of values, that list.
using PinnedValues = std::map<QString, std::set<ValueKey>>;

PinnedValues pinnedValuesOf(const Node& filter)
{
    PinnedValues pinned;
    for (const Node* clause : membersOf(NodeKind::And, filter)) {
        const std::optional<PropertyTest> test = demandsEquality(*clause) ? propertyTestOf(*clause) : std::nullopt;
        if (test && std::ranges::all_of(test->constants, [](const Value& value) { return keyOf(value).has_value(); })) {
            for (const Value& constant : test->constants) {
                pinned[test->property->property.key()].insert(*keyOf(constant));
            }
        }
    }
    return pinned;
}

/// A quick way to rule out most pairs of rules.
bool excludeEachOther(const PinnedValues& first, const PinnedValues& second)
{
    return std::ranges::any_of(first, [&](const auto& entry) {
        const auto other = second.find(entry.first);
        return other != second.end() &&
               std::ranges::none_of(entry.second, [&](const ValueKey& key) { return other->second.contains(key); });
    });
}

/// A message made of the first constant that each property is compared with.
Example bestAttemptAt(const Node& filter)
{
    Choices choices;
    std::set<QString> chosen;
    forEachClause(filter, [&](const Node& clause, bool) {
        const std::optional<PropertyTest> test = propertyTestOf(clause);
        if (test && !test->constants.empty() && isAssignable(*test->property) &&
            chosen.insert(test->property->property.key()).second) {
            choices.emplace_back(test->property,
                                 test->property->system ? toText(test->constants[0]) : test->constants[0]);
        }
    });
    return exampleOf(choices);
}

class SubscriptionAnalysis {
public:
    SubscriptionAnalysis(const TopicRules& topic, std::size_t subscription)
        : m_topic(topic), m_subscription(subscription), m_arrival(topic.arrivalOf(Message()))
    {
    }

    std::vector<Finding> findings()
    {
        const auto& rules = m_topic.subscriptions()[m_subscription].rules;
        for (std::size_t index = 0; index < rules.size(); ++index) {
            const RulePlace place{m_subscription, index};
            if (rules[index]->isValid() && canMatch(*rules[index])) {
                Candidate candidate{place, pinnedValuesOf(*rules[index]->filter().tree)};
                findDoubleDelivery(candidate);
                if (rules[index]->action().tree) {
                    m_earlierWithActions.push_back(candidate);
                }
                m_earlier.push_back(std::move(candidate));
            }
        }
        return std::move(m_findings);
    }

private:
    struct Candidate {
        RulePlace place;
        PinnedValues pinned;
    };

    Finding& report(const CompiledRule& rule, const QString& check, const QString& message)
    {
        const Severity severity = check == u"undecided" ? Severity::Information : Severity::Warning;
        return m_findings.emplace_back(
            Finding{check, severity, message, m_topic.subscriptions()[m_subscription].name, rule.name()});
    }

    SearchResult searchMatch(const Problem& problem) const
    {
        const Node& filter = *problem.demands()[0].filter;
        const auto matches = [&](const Message& message) {
            return Evaluator(message, m_arrival).verdictOf(filter) == Verdict::True;
        };
        qint64 budget = budgetPerRule;
        return search(problem, {matches, m_arrival}, budget);
    }

    bool canMatch(const CompiledRule& rule)
    {
        const Node& filter = *rule.filter().tree;
        if (isConstant(filter) && Evaluator({}, {}).verdictOf(filter) == Verdict::False) {
            return false; // `1=0` is how a rule is switched off.
        }
        const Problem problem({{&filter}});
        const SearchResult result = searchMatch(problem);
        if (result.isImpossible) {
            reportNeverMatches(rule);
        } else if (result.examples.empty()) {
            report(rule, "undecided", "Cannot tell whether this rule ever matches: " + whyUndecided(problem) + u'.');
        }
        return !result.isImpossible;
    }

    void reportNeverMatches(const CompiledRule& rule)
    {
        const Node& filter = *rule.filter().tree;
        const Example attempt = bestAttemptAt(filter);
        QString message = "This rule can never match.";
        if (const SearchResult fraction = searchMatch(Problem({{&filter}}, true)); !fraction.examples.empty()) {
            message = "This rule can never match whole numbers, only a message " + fraction.examples[0].words +
                      " or the like.";
        }
        for (const Clause& clause : explain(rule, attempt.message, m_arrival).clauses) {
            if (clause.kind != NodeKind::And && clause.verdict != Verdict::True && clause.verdict != Verdict::Skipped) {
                const QString outcome =
                    clause.verdict == Verdict::Error ? "fails" : "is " + verdictName(clause.verdict);
                message +=
                    QString(" For a message %1, %2 %3.")
                        .arg(attempt.words.isEmpty() ? "without properties" : attempt.words, clause.text, outcome);
                break;
            }
        }
        Finding& finding = report(rule, "never-matches", message);
        finding.example = attempt.message;
        if (rule.source(Language::Filter)) {
            finding.part = Language::Filter;
            finding.range = filter.range;
        }
    }

    void findDoubleDelivery(const Candidate& candidate)
    {
        const CompiledRule& rule = m_topic.rule(candidate.place);
        QString doubt;
        for (const Candidate& earlier : rule.action().tree ? m_earlier : m_earlierWithActions) {
            if (--m_pairBudget <= 0) {
                doubt =
                    "Cannot tell whether this rule delivers a message twice: there are too many to compare it with.";
                break;
            }
            if (excludeEachOther(candidate.pinned, earlier.pinned)) {
                continue;
            }
            const CompiledRule& other = m_topic.rule(earlier.place);
            const auto deliversTwice = [&](const Message& message) {
                const Routing routing = m_topic.route(message, m_arrival, std::array{earlier.place, candidate.place});
                return std::ranges::count_if(routing.copies, [](const Copy& copy) { return !copy.failure; }) == 2;
            };
            m_pairBudget -= costOfPosingPair;
            const Problem problem({{&*other.filter().tree}, {&*rule.filter().tree}});
            const SearchResult result = search(problem, {deliversTwice, m_arrival}, m_pairBudget);
            if (!result.examples.empty()) {
                reportDoubleDelivery(other, rule, result.examples[0]);
                return;
            }
            if (!result.isImpossible && doubt.isEmpty()) {
                doubt = QString("Cannot tell whether this rule and '%1' deliver a message twice: %2.")
                            .arg(other.name(), whyUndecided(problem));
            }
        }
        if (!doubt.isEmpty()) {
            report(rule, "undecided", doubt);
        }
    }

    void reportDoubleDelivery(const CompiledRule& first, const CompiledRule& second, const Example& example)
    {
        const QString subject = example.words.isEmpty() ? "Every message" : "A message " + example.words;
        const QString message(
            "%1 arrives twice: it matches both '%2' and '%3', and a rule with an action makes a copy of its own.");
        report(second, "delivers-twice", message.arg(subject, first.name(), second.name())).example = example.message;
    }

    const TopicRules& m_topic;
    std::size_t m_subscription;
    Arrival m_arrival;
    qint64 m_pairBudget = budgetForPairs;
    std::vector<Candidate> m_earlier;
    std::vector<Candidate> m_earlierWithActions;
    std::vector<Finding> m_findings;
};

} // namespace

std::vector<Finding> analyse(const TopicRules& topic, std::size_t subscription)
{
    return subscription == topic.catchAll() ? std::vector<Finding>()
                                            : SubscriptionAnalysis(topic, subscription).findings();
}

std::vector<Finding> analyse(const TopicRules& topic)
{
    std::vector<Finding> findings;
    for (std::size_t subscription = 0; subscription < topic.subscriptions().size(); ++subscription) {
        std::ranges::move(analyse(topic, subscription), std::back_inserter(findings));
    }
    std::ranges::move(findGaps(topic), std::back_inserter(findings));
    return findings;
}

} // namespace busbar::rules
