#include "rules/analysis.h"
#include "rules/analysis/search.h"
#include "rules/catch_all.h"
#include "rules/clauses.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace busbar::rules {

namespace {

constexpr qint64 budgetForGaps = 2'000'000;
constexpr std::size_t maxGapWarnings = 20;
constexpr std::size_t maxGapNotes = 2;

/// The properties that a filter compares with constants, by whether it asks for those values or for the others.
struct Stance {
    std::map<QString, PropertyName> selected;
    std::map<QString, PropertyName> excluded;
};

Stance stanceOf(const Node& filter)
{
    Stance stance;
    forEachClause(filter, [&](const Node& clause, bool underNot) {
        const std::optional<PropertyTest> test = propertyTestOf(clause);
        if (test && !test->constants.empty()) {
            const bool excludes = underNot != (clause.negated || clause.kind == NodeKind::NotEqual);
            const PropertyName& property = test->property->property;
            (excludes ? stance.excluded : stance.selected).try_emplace(property.key(), property);
        }
    });
    return stance;
}

/// A rule that negates a property which other subscriptions select by.
struct HandWritten {
    RulePlace place;
    std::vector<PropertyName> properties;
    std::set<RulePlace> siblings; ///< The rules that select by those properties.
    bool onlyExcludes = false;
};

/// Of several, the one that only excludes, and then the longest.
std::optional<HandWritten> findHandWritten(const TopicRules& topic, const std::vector<RulePlace>& places)
{
    std::vector<Stance> stances;
    std::map<QString, std::vector<RulePlace>> selectors;
    for (const RulePlace place : places) {
        for (const auto& [key, property] : stances.emplace_back(stanceOf(*topic.rule(place).filter().tree)).selected) {
            selectors[key].push_back(place);
        }
    }
    std::optional<HandWritten> best;
    std::pair<bool, qsizetype> bestRank;
    for (std::size_t index = 0; index < places.size(); ++index) {
        HandWritten candidate{places[index], {}, {}, stances[index].selected.empty()};
        const auto isSibling = [&](RulePlace place) { return place.subscription != candidate.place.subscription; };
        for (const auto& [key, property] : stances[index].excluded) {
            if (std::ranges::any_of(selectors[key], isSibling)) {
                candidate.properties.push_back(property);
            }
        }
        const std::pair rank(candidate.onlyExcludes, topic.rule(candidate.place).filter().tree->range.size());
        if (!candidate.properties.empty() && (!best || rank > bestRank)) {
            best = candidate;
            bestRank = rank;
        }
    }
    if (best) {
        for (const PropertyName& property : best->properties) {
            std::ranges::copy_if(selectors[property.key()], std::inserter(best->siblings, best->siblings.end()),
                                 [&](RulePlace place) { return place.subscription != best->place.subscription; });
        }
    }
    return best;
}

class GapAnalysis {
public:
    explicit GapAnalysis(const TopicRules& topic)
        : m_topic(topic), m_places(topic.activeRules()), m_arrival(topic.arrivalOf(Message())),
          m_handWritten(findHandWritten(topic, m_places))
    {
    }

    std::vector<Finding> findings()
    {
        reportGaps();
        if (m_handWritten && m_handWritten->onlyExcludes) {
            reportOverlaps();
        }
        offerExactFilter();
        return std::move(m_findings);
    }

private:
    void report(const QString& check, const QString& message, std::optional<Message> example = {})
    {
        Finding finding{check, m_handWritten && example ? Severity::Warning : Severity::Information, message};
        if (m_handWritten) {
            finding.subscription = m_topic.subscriptions()[m_handWritten->place.subscription].name;
            finding.rule = m_topic.rule(m_handWritten->place).name();
        }
        finding.example = std::move(example);
        m_findings.push_back(std::move(finding));
    }

    void reportGaps()
    {
        std::vector<Demand> demands;
        for (const RulePlace place : m_places) {
            // A failure that leaves a dead letter loses nothing.
            const bool dropsFailures = !m_topic.subscriptions()[place.subscription].deadLettersFailures;
            demands.push_back(
                {&*m_topic.rule(place).filter().tree,
                 setOf({Verdict::False, Verdict::Unknown, dropsFailures ? Verdict::Error : Verdict::False})});
        }
        const Problem problem(std::move(demands));
        SearchOptions options{
            [this](const Message& message) { return m_topic.route(message, m_arrival, m_places).unmatched; },
            m_arrival,
            {},
            m_handWritten ? maxGapWarnings : maxGapNotes};
        if (m_handWritten) {
            options.distinctBy = m_handWritten->properties;
        } else if (!problem.variables().empty()) {
            options.distinctBy = {problem.variables()[0].property->property};
        }
        const SearchResult result = search(problem, options, m_budget);

        const QString fate =
            m_topic.unmatchedPolicy() == UnmatchedPolicy::Reject ? "its send is refused" : "it is dropped";
        for (const Example& example : result.examples) {
            const QString words = example.words.isEmpty() ? "without properties" : example.words;
            const QString missed = m_handWritten ? ", not even this catch-all" : "";
            report("gap", QString("A message %1 matches no subscription%2, so %3.").arg(words, missed, fate),
                   example.message);
        }
        if (result.examples.empty() && !result.isImpossible) {
            report("undecided",
                   "Cannot tell whether every message reaches a subscription: " + whyUndecided(problem) + u'.');
        }
    }

    void reportOverlaps()
    {
        const RulePlace own = m_handWritten->place;
        std::size_t reported = 0;
        bool decided = true;
        for (const RulePlace sibling : m_handWritten->siblings) {
            const auto bothMatch = [&](const Message& message) {
                const std::array pair{std::min(own, sibling), std::max(own, sibling)};
                return m_topic.route(message, m_arrival, pair).matches.size() == 2;
            };
            const Problem problem({{&*m_topic.rule(sibling).filter().tree}, {&*m_topic.rule(own).filter().tree}});
            const SearchResult result = search(problem, {bothMatch, m_arrival}, m_budget);
            decided = decided && (result.isImpossible || !result.examples.empty());
            for (const Example& example : result.examples) {
                const QString message("This catch-all also takes a message %1, which goes to '%2'.");
                report("catch-all-overlap",
                       message.arg(example.words, m_topic.subscriptions()[sibling.subscription].name), example.message);
                ++reported;
            }
            if (reported == maxGapWarnings) {
                return;
            }
        }
        if (!decided && m_findings.empty()) {
            report("undecided",
                   "Cannot tell whether this catch-all also takes messages that go to other subscriptions.");
        }
    }

    void offerExactFilter()
    {
        if (m_findings.empty() || !m_handWritten || !m_handWritten->onlyExcludes) {
            return;
        }
        const SubscriptionRules& subscription = m_topic.subscriptions()[m_handWritten->place.subscription];
        const CatchAll exact = generateCatchAll(m_topic, subscription.name);
        if (!exact.filter) {
            return;
        }
        Rule replacement = m_topic.rule(m_handWritten->place).rule();
        replacement.filter = *exact.filter;
        for (Finding& finding : m_findings) {
            if (finding.example) {
                finding.fixes = {{"Use the exact catch-all: " + exact.filter->text, {}, replacement}};
            }
        }
    }

    const TopicRules& m_topic;
    std::vector<RulePlace> m_places;
    Arrival m_arrival;
    std::optional<HandWritten> m_handWritten;
    qint64 m_budget = budgetForGaps;
    std::vector<Finding> m_findings;
};

} // namespace

std::vector<Finding> findGaps(const TopicRules& topic)
{
    const bool isCaught = topic.catchAll() && topic.subscriptions()[*topic.catchAll()].takesMessages;
    return isCaught ? std::vector<Finding>() : GapAnalysis(topic).findings();
}

} // namespace busbar::rules
