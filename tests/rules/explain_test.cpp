#include "fixtures.h"
#include "rules/explain.h"
#include "rules/printer.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class ExplainTest : public QObject {
    Q_OBJECT

    const Message m_order{.to = "desk",
                          .properties = {{"region", QString("EU")}, {"total", QString("250")}, {"qty", qint32(4)}}};

    RuleExplanation explained(const Rule& rule) const { return explain(CompiledRule(rule), m_order, {}); }

private slots:
    void wordsEachClause_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* filter, const char* expected) { QTest::newRow(filter) << filter << expected; };
        row("region IN ('EU', 'UK')", "true: region is the text 'EU'");
        row("region = 'eu'", "false: region is the text 'EU', and letter case and blanks count");
        row("total > 100", "error: total is the text '250', not a number: Azure dead-letters this message");
        row("100 < total", "error: total is the text '250', not a number: Azure dead-letters this message");
        row("qty IN (1, '4')", "error: qty is the number 4 (int32), not text: Azure dead-letters this message");
        row("region > 'A'",
            "error: region is the text 'EU', and text cannot be ordered with >: Azure dead-letters this message");
        row("qty / 0 = 1",
            "error: qty is the number 4 (int32) (Attempted to divide by zero): Azure dead-letters this message");
        row("qty * 2 = 9", "false: qty is the number 4 (int32); qty * 2 is the number 8");
        row("tier <> 'gold'", "unknown: tier is absent, so this is neither true nor false");
        row("sys.Label <> 'x'", "true: sys.Label is not set, which counts as null");
        row("qty IN (4, 1 / 0)", "true: qty is the number 4 (int32)");
    }

    void wordsEachClause()
    {
        QFETCH(QString, filter);
        const Clause clause = explained(sqlRule(filter)).clauses.at(0);
        QTEST(QString(verdictName(clause.verdict) + ": " + clause.reason), "expected");
    }

    void showsGroupsAndWhatWasNeverReached()
    {
        const RuleExplanation explanation = explained(sqlRule("NOT (qty = 1) AND (region='EU' OR total > 1)"));
        QStringList lines;
        for (const Clause& clause : explanation.clauses) {
            lines << QString::number(clause.depth) + u' ' + verdictName(clause.verdict);
        }
        QCOMPARE(lines, QStringList({"0 true", "1 true", "2 false", "1 true", "2 true", "2 skipped"}));
        QCOMPARE(explanation.clauses[4].text, "region='EU'");
        QCOMPARE(explanation.clauses[5].reason, "Not reached. It would fail: total is the text '250', not a number");
    }

    void saysWhyACorrelationMisses()
    {
        const Clause clause = explained(correlationRule({{"qty", QString("4")}})).clauses.at(0);
        QCOMPARE(clause.text, "qty = '4'");
        QCOMPARE(clause.reason, "qty is the number 4 (int32), not text, and a correlation filter does not convert");
    }

    void followsAnActionStepByStep()
    {
        const RuleExplanation explanation = explained(sqlRule(
            "1=1", "SET deal=North-Mill; SET qty = 1.5; SET sys.To = 'x'; REMOVE total; SET qty = 'many'; SET a = 1"));
        QStringList reasons;
        for (const Step& step : explanation.steps) {
            reasons << step.reason;
        }
        QCOMPARE(reasons,
                 QStringList({"deal becomes null, because North is absent and Mill is absent",
                              "qty becomes the number 2 (int32), converted to the type it had",
                              "The sender set sys.To, so the receiver still sees the text 'desk'", "total is removed",
                              "qty holds a number and cannot take the text 'many': Azure dead-letters this message",
                              "Not reached"}));
        QStringList changed;
        for (const PropertyChange& change : explanation.changes) {
            changed << print(change.property);
        }
        QCOMPARE(changed, QStringList({"total", "qty", "RuleName", "deal"}));
        QCOMPARE(explanation.failure->reason, "RuleActionException");
    }

    void aBrokenRuleSaysSo()
    {
        const RuleExplanation explanation = explained(sqlRule("region ="));
        QCOMPARE(explanation.verdict, Verdict::Skipped);
        QVERIFY(explanation.summary.startsWith("Azure refuses the filter"));
    }

    void sumsUpATopic()
    {
        const TopicRules topic =
            RuleTopic(
                {{sqlRule("qty = 4"), sqlRule("qty = 4", "SET a = 1")}, {sqlRule("total > 100")}, {sqlRule("x = 1")}})
                .compiled();
        const TopicExplanation explanation = explain(topic, m_order, {});
        QCOMPARE(explanation.summary, "Goes to s0 (2 copies) and s1's dead letters.");
        QCOMPARE(explanation.subscriptions[2].verdicts, std::vector{Verdict::Unknown});
        QCOMPARE(explain(topic, Message(), {}).summary, "Matches no subscription, so it is dropped.");
    }
};

BUSBAR_TEST(ExplainTest);
#include "explain_test.moc"
