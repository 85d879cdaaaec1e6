#include "fixtures.h"
#include "model/json.h"
#include "rules/replay.h"
#include "rules/rule_tests.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class ReplayTest : public QObject {
    Q_OBJECT

    /// Replays messages with a = 1, 2, 3 and 'x' against a draft of the first subscription.
    static QString replayed(const RuleTopic& entities, const std::vector<Rule>& rules)
    {
        const TopicRules saved = entities.compiled();
        TopicRules draft = saved;
        draft.setRules(0, RuleTopic({rules}).subscriptions[0].rules);
        const auto traffic =
            trafficOf({{{"a", qint64(1)}}, {{"a", qint64(2)}}, {{"a", qint64(3)}}, {{"a", QString("x")}}});
        const QStringList kinds{"gained", "lost", "doubled", "dead-lettered", "altered"};
        QStringList lines;
        for (const ReplayChange& change : replay(saved, draft, traffic)) {
            lines << QString("%1 s%2 %3")
                         .arg(change.record)
                         .arg(change.subscription)
                         .arg(kinds[static_cast<int>(change.kind)]);
        }
        return lines.join(", ");
    }

private slots:
    void reportsGainedLostAndDoubled()
    {
        const RuleTopic entities = RuleTopic::ofFilters({"a LIKE '1' OR a LIKE '2'", "a = 1"});
        QCOMPARE(replayed(entities, {sqlRule("a > 1"), sqlRule("a LIKE '2'", "SET b = 1")}),
                 "0 s0 lost, 1 s0 doubled, 2 s0 gained, 3 s0 dead-lettered");
    }

    void reportsOtherPropertiesButNotFreshIds()
    {
        const RuleTopic entities({{sqlRule("a = 1", "SET id = newid(); SET b = 1")}});
        QCOMPARE(replayed(entities, {sqlRule("a IN (1)", "SET id = newid(); SET b = 1")}), "");
        QCOMPARE(replayed(entities, {sqlRule("a = 1", "SET id = newid(); SET b = 2")}), "0 s0 altered");
    }

    void theCatchAllGainsWhatNobodyElseTakes()
    {
        RuleTopic entities = RuleTopic::ofFilters({"a < 3", "a = 2", "1=1"});
        entities.topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
        entities.topic.settings.catchAllSubscription = "s2";
        QCOMPARE(replayed(entities, {sqlRule("a = 3")}), "0 s0 lost, 0 s2 gained, 1 s0 lost, 2 s0 gained, 2 s2 lost");
    }

    void aRecordedTestPassesUntilTheRulesChange()
    {
        const Rule action = sqlRule("a = 1", "SET id = newid(); SET at = sys.EnqueuedTimeUtc; SET tier = 'gold'");
        const TopicRules topic =
            RuleTopic({{action, sqlRule("1=1")}, {sqlRule("a = 'x'")}, {sqlRule("a = 2")}}).compiled();
        const auto test = fromJson<RuleTest>(toJson(recordTest(topic, "one", messageWith({{"a", qint64(1)}}))));
        QCOMPARE(test.expected.size(), 3);
        QCOMPARE(runTest(topic, test), QStringList());

        const Rule changed = sqlRule("a = 1", "SET id = 7; SET at = sys.EnqueuedTimeUtc; SET sys.Label = 'x'");
        const QStringList differences =
            runTest(RuleTopic({{sqlRule("1=1"), changed}, {sqlRule("a = 1")}}).compiled(), test);
        QVERIFY(differences.contains("s0: tier should be the text 'gold', but is absent."));
        QVERIFY(differences.contains("s0: sys.Label should be absent, but is the text 'x'."));
        QCOMPARE(differences.filter("s0: id should be the GUID").size(), 1);
        QVERIFY(differences.contains("s1: expected 0 copies, but got 1."));
        QVERIFY(differences.contains("s1's dead letters: expected 1 copy, but got 0."));
    }

    void aHandWrittenTestMayLeaveThingsOut()
    {
        const TopicRules topic = RuleTopic::ofFilters({"1=1", "1=1"}).compiled();
        RuleTest test{"short", {.subject = "order"}, {{"S0"}, {"s1", false, Message()}}};
        QCOMPARE(runTest(topic, test), QStringList());
        test.expected.push_back({"gone"});
        QCOMPARE(runTest(topic, test), QStringList("The topic has no subscription 'gone'."));
    }
};

BUSBAR_TEST(ReplayTest);
#include "replay_test.moc"
