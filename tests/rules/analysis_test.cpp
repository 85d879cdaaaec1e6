#include "fixtures.h"
#include "rules/analysis.h"
#include "rules/catch_all.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class AnalysisTest : public QObject {
    Q_OBJECT

    static QStringList numbered(const QString& filter, int count)
    {
        QStringList filters;
        for (int number = 1; number <= count; ++number) {
            filters << filter.arg(number);
        }
        return filters;
    }

private slots:
    void findsRulesThatNeverMatch_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("checks");
        const auto row = [](const char* filter, const char* checks) { QTest::newRow(filter) << filter << checks; };
        row("a = 1 AND a = 2", "never-matches");
        row("a > 5 AND a < 3", "never-matches");
        row("a > 1 AND a < 2", "never-matches");
        row("a IN ('x') AND NOT EXISTS(a)", "never-matches");
        row("sys.Label = 1", "never-matches");
        row("1 / 0 = 1", "never-matches");
        row("a LIKE 'x%' AND b = TRUE AND b = FALSE", "never-matches");
        row("a * a = 49 AND a > 0", "undecided");
        row("a > 1.0 AND a < 2", "");
        row("a IS NULL AND a <> 1", "");
        row("a LIKE 'x_%' AND b % 2 = 0", "");
        row("a > 9223372036854775806", "");
        row("1=0", "");
    }

    void findsRulesThatNeverMatch()
    {
        QFETCH(QString, filter);
        QTEST(checksOf(analyse(RuleTopic::ofFilters({filter}).compiled(), 0)), "checks");
    }

    void showsWhyARuleNeverMatches()
    {
        const Finding finding = analyse(RuleTopic::ofFilters({"a = 1 AND a = 2"}).compiled(), 0).at(0);
        QCOMPARE(finding.message, "This rule can never match. For a message with a = 1, a = 2 is false.");
        QVERIFY(finding.example == messageWith({{"a", qint64(1)}}));
    }

    void findsDoubleDeliveryOnlyWhereAnActionMakesACopy()
    {
        const TopicRules topic = RuleTopic({{sqlRule("a IN (1, 2)"), sqlRule("a >= 2", "SET b = 1")},
                                            {sqlRule("a = 1"), sqlRule("a < 5")},
                                            {sqlRule("a = 1", "SET b = 1"), sqlRule("a > 1", "SET b = 2")}})
                                     .compiled();
        const std::vector<Finding> findings = analyse(topic, 0);
        QCOMPARE(checksOf(findings), "delivers-twice");
        QVERIFY(findings[0].example == messageWith({{"a", qint64(2)}}));
        QCOMPARE(checksOf(analyse(topic, 1)) + checksOf(analyse(topic, 2)), "");
    }

    void aHandWrittenCatchAllHasItsGapsReportedAndFixed()
    {
        const RuleTopic entities = RuleTopic::ofFilters({"depot IN (4, 5)", "depot NOT IN (4, 5, 77)"});
        TopicRules topic = entities.compiled();
        const std::vector<Finding> gaps = findGaps(topic);
        QCOMPARE(checksOf(gaps), "gap gap");
        QCOMPARE(gaps[0].message,
                 "A message with depot = 77 matches no subscription, not even this catch-all, so it is dropped.");
        QVERIFY(gaps[1].message.startsWith("A message without depot"));
        QCOMPARE(gaps[0].severity, Severity::Warning);
        QCOMPARE(gaps[0].subscription, "s1");

        topic.setRules(1, fixed(entities.subscriptions[1].rules, gaps[0], gaps[0].fixes.at(0)));
        QCOMPARE(checksOf(analyse(topic)), "");
    }

    void aGapNamesOnlyThePropertiesThatMatter()
    {
        const auto gaps =
            findGaps(RuleTopic::ofFilters({"region = 'EU' AND total > 100", "region <> 'EU'"}).compiled());
        QCOMPARE(checksOf(gaps), "gap gap");
        QVERIFY(gaps[0].message.startsWith("A message with region = 'EU' and total = 99 matches"));
        QVERIFY(gaps[1].message.startsWith("A message without region matches"));
    }

    void aCatchAllThatWasNotKeptUpOverlaps()
    {
        const auto findings =
            findGaps(RuleTopic::ofFilters({"depot IN (4, 5)", "depot <> 4 OR depot IS NULL"}).compiled());
        QCOMPARE(checksOf(findings), "catch-all-overlap");
        QVERIFY(findings[0].example == messageWith({{"depot", qint64(5)}}));
    }

    void otherGapsAreInformation()
    {
        RuleTopic entities = RuleTopic::ofFilters({"total > 100", "total < 100"});
        const std::vector<Finding> gaps = findGaps(entities.compiled());
        QCOMPARE(gaps.at(0).severity, Severity::Information);
        QVERIFY(gaps[0].example == messageWith({{"total", qint64(100)}}));

        entities.topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
        entities.topic.settings.catchAllSubscription = "s1";
        QCOMPARE(checksOf(findGaps(entities.compiled())), "");
    }

    void saysWhenItCannotDecide()
    {
        const auto findings =
            findGaps(RuleTopic::ofFilters({"a LIKE 'x%'", "a NOT LIKE 'x%' OR a IS NULL"}).compiled());
        QCOMPARE(checksOf(findings), "undecided");
        QVERIFY(findings[0].message.contains("a LIKE 'x%' is beyond the analysis"));
    }

    void decidesLargeTopics()
    {
        QCOMPARE(checksOf(analyse(RuleTopic::ofFilters(numbered("code = %1", 2000)).compiled())), "gap gap");

        for (QStringList filters :
             {numbered("code = %1", 250), numbered("p%1 = 1", 30), numbered("kind = 'a' AND code = %1", 200)}) {
            filters << generateCatchAll(RuleTopic::ofFilters(filters).compiled()).filter.value().text;
            QCOMPARE(checksOf(analyse(RuleTopic::ofFilters(filters).compiled())), "");
        }
    }

    void generatesTheCatchAll_data()
    {
        QTest::addColumn<QStringList>("filters");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QStringList& filters, const char* expected) {
            QTest::newRow(name) << filters << expected;
        };
        row("lists", {"code = 1 OR code = 2", "CODE IN (2, 11859)", "1=0"},
            "code NOT IN (1, 2, 11859) OR code IS NULL");
        row("system", {"sys.Label = 'a'"}, "sys.Label <> 'a'");
        row("ordering", {"total > 100"}, "NOT (total > 100) OR total IS NULL");
        row("negation", {"a <> 1"}, "a = 1 OR NOT EXISTS(a)");
        row("two properties", {"a = 1", "b LIKE 'x%'"}, "(a <> 1 OR a IS NULL) AND (b NOT LIKE 'x%' OR b IS NULL)");
        row("no siblings", {}, "1=1");
        row("nothing left", {"a = 1", "1=1"}, "Rule 'r0' of 's1': it takes every message, so none is left over.");
        row("mixed types", {"a = 1", "a = 'x'"},
            "Rule 'r0' of 's1': a is compared with both a number and text, and a SQL filter that tests one fails on "
            "the other.");
    }

    void generatesTheCatchAll()
    {
        QFETCH(QStringList, filters);
        const CatchAll catchAll = generateCatchAll(RuleTopic::ofFilters(filters).compiled());
        QTEST(catchAll.filter ? catchAll.filter->text : catchAll.obstacle, "expected");
    }

    void theCatchAllKeepsParametersApart()
    {
        const Properties first{{"@t", Ticks(1)}};
        const Properties second{{"@t", Ticks(2)}};
        const RuleTopic entities(
            {{sqlRule("a = @t", {}, first)}, {sqlRule("a = @t", {}, second)}, {sqlRule("ignored = 1")}});
        const SqlExpression filter = generateCatchAll(entities.compiled(), "s2").filter.value();
        QCOMPARE(filter.text, "a NOT IN (@p1, @p2) OR a IS NULL");
        QVERIFY(filter.parameters == (Properties{{"@p1", Ticks(1)}, {"@p2", Ticks(2)}}));
    }

    void saysWhenNoCatchAllFits()
    {
        const CatchAll catchAll = generateCatchAll(RuleTopic::ofFilters(numbered("code = %1", 400)).compiled());
        QVERIFY(!catchAll.filter);
        QVERIFY(catchAll.obstacle.contains("Azure allows 1024"));
    }
};

BUSBAR_TEST(AnalysisTest);
#include "analysis_test.moc"
