#include "fixtures.h"
#include "model/error.h"
#include "rules/rule_index.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class RouterTest : public QObject {
    Q_OBJECT

    static Routing route(const RuleTopic& entities, const Properties& properties)
    {
        return entities.router()->route(messageWith(properties), {});
    }

private slots:
    void plainRulesShareACopyAndActionsMakeTheirOwn()
    {
        const RuleTopic entities(
            {{sqlRule("a = 1"), sqlRule("a > 0", "SET b = 1"), sqlRule("1=1")}, {}, {sqlRule("a = 1")}});
        const Routing routing = route(entities, {{"a", qint64(1)}});
        QCOMPARE(destinationsOf(routing), "s0 s0* s2");
        QCOMPARE(routing.matches, (std::vector<Match>{{0, 0}, {0, 1}, {0, 2}, {2, 0}}));
    }

    void aFailureCostsOnlyItsOwnCopy()
    {
        RuleTopic entities = RuleTopic::ofFilters({"a = 1", "a = 'x'", "a = 2"});
        entities.subscriptions[2].settings.deadLetteringOnFilterEvaluationExceptions = false;
        QCOMPARE(destinationsOf(route(entities, {{"a", QString("x")}})), "s0! s1");
    }

    void theCatchAllGetsOnlyWhatNobodyElseDoes()
    {
        RuleTopic entities({{sqlRule("1=1", "SET ignored = 1")}, {sqlRule("a = 1")}});
        entities.topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
        entities.topic.settings.catchAllSubscription = "S0";
        QCOMPARE(destinationsOf(route(entities, {{"a", qint64(1)}})), "s1");
        QCOMPARE(destinationsOf(route(entities, {{"a", QString("x")}})), "s1!");
        QCOMPARE(destinationsOf(route(entities, {})), "s0");
        QVERIFY(route(entities, {}).unmatched);
    }

    void aDisabledSubscriptionGetsNothing()
    {
        RuleTopic entities = RuleTopic::ofFilters({"1=1", "1=1"});
        entities.subscriptions[0].settings.status = EntityStatus::Disabled;
        entities.subscriptions[1].settings.status = EntityStatus::ReceiveDisabled;
        QCOMPARE(destinationsOf(route(entities, {})), "s1");
    }

    void knowsWhenMessagesNeedNoDecoding()
    {
        QVERIFY(!RuleTopic::ofFilters({"1=1", "1=0"}).router()->readsMessages());
        QVERIFY(RuleTopic::ofFilters({"1=1", "p('a') = 1"}).router()->readsMessages());
        QVERIFY(RuleTopic({{sqlRule("1=1", "SET a = 1")}}).router()->readsMessages());
    }

    void refusesABrokenRule() { QVERIFY_THROWS_EXCEPTION(Error, RuleTopic::ofFilters({"a ="}).router()); }

    void aDraftRecompilesOnlyWhatChanged()
    {
        RuleTopic entities({{sqlRule("a = 1"), sqlRule("a = 2")}});
        const TopicRules saved = entities.compiled();
        TopicRules draft = saved;
        entities.subscriptions[0].rules[1].filter = SqlExpression{"a ="};
        draft.setRules(0, entities.subscriptions[0].rules);
        QCOMPARE(&draft.rule({0, 0}), &saved.rule({0, 0}));
        QVERIFY(draft.route(messageWith({{"a", qint64(2)}}), {}).unmatched);
        QVERIFY(!saved.route(messageWith({{"a", qint64(2)}}), {}).unmatched);
    }

    void theIndexFindsOneRuleAmongThousands_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addRow("equality") << "code = %1";
        QTest::addRow("list") << "CODE IN (%1, 900%1)";
        QTest::addRow("system property") << "sys.Label = 'k%1'";
        QTest::addRow("shared first clause") << "kind = 'order' AND code = %1";
        QTest::addRow("alternatives") << "code = %1 OR other = %1";
        QTest::addRow("then anything") << "code = %1 AND code * 2 > 0";
        QTest::addRow("correlation") << "";
    }

    void theIndexFindsOneRuleAmongThousands()
    {
        QFETCH(QString, filter);
        std::vector<std::vector<Rule>> rules;
        rules.reserve(2000);
        for (qint64 code = 0; code < 2000; ++code) {
            rules.push_back({filter.isEmpty() ? correlationRule({{"kind", QString("order")}, {"code", code}})
                                              : sqlRule(filter.arg(code))});
        }
        const TopicRules topic = RuleTopic(rules).compiled();
        const Message message{.subject = "k1234", .properties = {{"kind", QString("order")}, {"code", qint32(1234)}}};
        const RuleIndex::Candidates candidates = RuleIndex(topic, topic.activeRules()).candidates(message);
        QCOMPARE(candidates.size(), 1);
        QCOMPARE(candidates[0].subscription, 1234);
    }
};

BUSBAR_TEST(RouterTest);
#include "router_test.moc"
