#include "generators.h"
#include "model/json.h"
#include "rules/analysis.h"
#include "rules/catch_all.h"
#include "rules/explain.h"
#include "rules/like.h"
#include "rules/lint.h"
#include "rules/printer.h"
#include "support/registry.h"

#include <QTest>

#include <rapidcheck.h>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class PropertiesTest : public QObject {
    Q_OBJECT

    static void require(bool holds, const RuleTopic& entities, const Message& message)
    {
        if (!holds) {
            RC_FAIL(printJson(Json::array({listToJson(entities.subscriptions), toJson(message)})).toStdString());
        }
    }

    /// Everything that a routing holds.
    static QString spelledOut(const Routing& routing)
    {
        QString text = destinationsOf(routing) + (routing.unmatched ? " unmatched" : "");
        for (const Match& match : routing.matches) {
            text += QString(" %1.%2").arg(match.subscription).arg(match.rule);
        }
        for (const Copy& copy : routing.copies) {
            text += copy.failure.value_or(Failure()).description + printJson(toJson(copy.changed.value_or(Message())));
        }
        return text;
    }

    static bool reports(const std::vector<Finding>& findings, const QString& check)
    {
        return std::ranges::any_of(findings, [&](const Finding& finding) { return finding.check == check; });
    }

    static bool matches(const Routing& routing, Match match) { return std::ranges::count(routing.matches, match) == 1; }

    static qsizetype copiesFor(const Routing& routing, std::size_t subscription)
    {
        return std::ranges::count(routing.copies, subscription, &Copy::subscription);
    }

private slots:
    void printThenParseKeepsTheMeaning()
    {
        QVERIFY(rc::check([] {
            const QString filter = randomFilter(Variety::Wild);
            const QString action = randomAction();
            const RuleTopic written({{sqlRule(filter), sqlRule("1=1", action)}});
            const RuleTopic printed({{sqlRule(print(parse(filter, Language::Filter).tree.value())),
                                      sqlRule("1=1", print(parse(action, Language::Action).tree.value()))}});
            const auto first = written.router();
            const auto second = printed.router();
            for (const Message& message : randomMessages(Variety::Wild)) {
                require(spelledOut(first->route(message, {})) == spelledOut(second->route(message, {})), written,
                        message);
            }
        }));
    }

    void theIndexRoutesAsPlainEvaluationDoes()
    {
        QVERIFY(rc::check([] {
            const RuleTopic entities = randomTopic(Variety::Wild);
            const auto router = entities.router();
            const TopicRules topic = entities.compiled();
            for (const Message& message : randomMessages(Variety::Wild)) {
                require(spelledOut(router->route(message, {})) == spelledOut(topic.route(message, {})), entities,
                        message);
            }
        }));
    }

    void theExplanationAgreesWithTheRouter()
    {
        QVERIFY(rc::check([] {
            const RuleTopic entities = randomTopic(Variety::Wild);
            const auto router = entities.router();
            const TopicRules topic = entities.compiled();
            for (const Message& message : randomMessages(Variety::Wild)) {
                const Routing routing = router->route(message, {});
                const TopicExplanation whole = explain(topic, message, {});
                require(spelledOut(whole.routing) == spelledOut(routing), entities, message);
                std::vector<int> failures(topic.subscriptions().size());
                for (const RulePlace place : topic.activeRules()) {
                    const RuleExplanation one = explain(topic, place, message, {});
                    require(one.verdict == whole.subscriptions[place.subscription].verdicts[place.rule] &&
                                (one.verdict == Verdict::True) == matches(routing, place),
                            entities, message);
                    failures[place.subscription] +=
                        one.failure && topic.subscriptions()[place.subscription].deadLettersFailures ? 1 : 0;
                }
                require(std::ranges::equal(failures, whole.subscriptions, {}, {}, &SubscriptionOutcome::deadLettered),
                        entities, message);
            }
        }));
    }

    void noGapSurvivesRandomMessages()
    {
        QVERIFY(rc::check([] {
            const RuleTopic entities = randomTopic(Variety::Provable);
            const TopicRules topic = entities.compiled();
            const std::vector<Finding> findings = findGaps(topic);
            require(!reports(findings, "undecided"), entities, {});
            for (const Finding& finding : findings) {
                require(finding.check != u"gap" || topic.route(*finding.example, {}).unmatched, entities,
                        *finding.example);
            }
            for (const Message& message : randomMessages(Variety::Provable)) {
                require(reports(findings, "gap") || !topic.route(message, {}).unmatched, entities, message);
            }
        }));
    }

    void claimsAboutASubscriptionSurviveRandomMessages()
    {
        QVERIFY(rc::check([] {
            const RuleTopic entities = randomTopic(Variety::Sound);
            const TopicRules topic = entities.compiled();
            const std::vector<Finding> findings = analyse(topic, 0);
            const bool mayDouble = reports(findings, "delivers-twice") || reports(findings, "undecided");
            for (const Message& message : randomMessages(Variety::Sound)) {
                const Routing routing = topic.route(message, {});
                require(mayDouble || copiesFor(routing, 0) < 2, entities, message);
                for (const Finding& finding : findings) {
                    require(finding.check != u"never-matches" ||
                                !matches(routing, {0, finding.rule.sliced(1).toUInt()}),
                            entities, message);
                }
            }
        }));
    }

    void theGeneratedCatchAllIsExact()
    {
        QVERIFY(rc::check([] {
            RuleTopic entities = randomTopic(Variety::Sound);
            const TopicRules siblings = entities.compiled();
            const CatchAll catchAll = generateCatchAll(siblings);
            RC_PRE(!catchAll.obstacle.contains("Azure allows"));
            entities.subscriptions.push_back(
                {EntityKind::Subscription, {"t", "rest"}, {}, {{"rest", catchAll.filter.value()}}});
            const TopicRules topic = entities.compiled();
            require(!reports(findGaps(topic), "gap"), entities, {});
            for (const Message& message : randomMessages(Variety::Sound)) {
                const bool caught = matches(topic.route(message, {}), {siblings.subscriptions().size(), 0});
                require(caught == siblings.route(message, {}).unmatched, entities, message);
            }
        }));
    }

    void likeAgreesWithARegularExpression()
    {
        QVERIFY(rc::check([] {
            const QString pattern = randomText({"a", "b", "\n", "%", "%", "_"}, 5);
            const QRegularExpression twin(
                QRegularExpression::anchoredPattern(QString(pattern).replace("%", "[^\n]*").replace("_", "[^\n]")));
            for (int round = 0; round < 40; ++round) {
                const QString text = randomText({"a", "a", "b", "\n"}, 6);
                RC_ASSERT(isLike(text, pattern) == twin.match(text).hasMatch());
            }
        }));
    }

    void anyTextGetsFeedbackWithinItsBounds()
    {
        const QStringList pieces{"a",    " ",    " ",       "=",     " = ",  "1",    "'",      "'x'",
                                 "\"",   "[",    "]",       "(",     ")",    "-",    ".",      ",",
                                 ";",    "@p",   "é",       " AND ", "NOT ", " IN ", " LIKE ", " IS ",
                                 "NULL", "SET ", "REMOVE ", "sys.",  "To",   "p(",   "a = 1"};
        QVERIFY(rc::check([&] {
            for (int round = 0; round < 20; ++round) {
                const QString text = randomText(pieces, 6);
                const RuleTopic entities(
                    {{sqlRule(text), sqlRule(randomFilter(Variety::Wild) + text, randomAction() + text)}});
                const TopicRules topic = entities.compiled();
                for (const Finding& finding : lint(topic)) {
                    const Range range = finding.range;
                    require(
                        !finding.part ||
                            (range.begin <= range.end &&
                             range.end <=
                                 topic.rule({0, finding.rule.sliced(1).toUInt()}).source(*finding.part)->text.size()),
                        entities, {});
                }
                require(!explain(topic, {0, 1}, {}, {}).summary.isEmpty(), entities, {});
            }
        }));
    }
};

BUSBAR_TEST(PropertiesTest);
#include "properties_test.moc"
