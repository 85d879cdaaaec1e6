#include "fixtures.h"
#include "rules/lint.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class LintTest : public QObject {
    Q_OBJECT

    const Vocabulary m_traffic{
        trafficOf({{{"total", QString("250")}, {"qty", qint32(2)}, {"ok", true}, {"label", QString("a")}},
                   {{"Total", QString("9")}, {"qty", qint32(2)}, {"unit-price", 1.5}}})};

    static void addColumns()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("checks");
        QTest::addColumn<QString>("repaired");
    }

    static void row(const char* text, const char* checks, const char* repaired = "")
    {
        QTest::newRow(text) << text << checks << repaired;
    }

    static void checkRow(const Vocabulary& traffic)
    {
        QFETCH(QString, text);
        const bool isAction = text.startsWith(u"SET") || text.startsWith(u"REMOVE");
        const Rule rule = isAction ? sqlRule("1=1", text) : sqlRule(text);
        const std::vector<Finding> findings = lint(CompiledRule(rule), traffic);
        QTEST(checksOf(findings), "checks");

        QString repaired;
        if (!findings.empty() && !findings[0].fixes.empty()) {
            const CompiledRule after(fixed({rule}, findings[0], findings[0].fixes[0]).at(0));
            repaired = after.source(isAction ? Language::Action : Language::Filter)->text;
            QCOMPARE(checksOf(lint(after, traffic)), "");
        }
        QTEST(repaired, "repaired");
    }

private slots:
    void findsAndFixes_data()
    {
        addColumns();
        row("a == 1", "refused", "a = 1");
        row("a = 1&&b = 2", "refused", "a = 1 AND b = 2");
        row("a = 1 || b = 2", "refused", "a = 1 OR b = 2");
        row("a => 1", "refused", "a >= 1");
        row("a = 1;", "refused", "a = 1");
        row("a = ‘x’", "refused", "a = 'x'");
        row("a BETWEEN 1 AND 5", "refused", "(a >= 1 AND a <= 5)");
        row("flag AND a = 1", "refused", "flag = TRUE AND a = 1");
        row("TRUE", "refused", "1=1");
        row("sys.Subject = 'x'", "refused", "sys.Label = 'x'");
        row("NServiceBus.Types LIKE 'a%'", "refused", "[NServiceBus.Types] LIKE 'a%'");
        row("user.a.b = 1", "refused", "user.[a.b] = 1");
        row("body.total > 1", "refused");
        row("UPPER(a) = 'A'", "refused");
        row("SET event-type = 1", "refused", "SET [event-type] = 1");
        row("SET a=1, b=2", "refused", "SET a=1; SET b=2");
        row("SET a=1, SET b=2", "refused", "SET a=1; SET b=2");

        row("color = \"red\"", "double-quoted-text", "color = 'red'");
        row("\"red\" = color", "double-quoted-text", "'red' = color");
        row("color IN ('a', \"it's\")", "double-quoted-text", "color IN ('a', 'it''s')");
        row("SET tier = \"1\"", "double-quoted-text", "SET tier = '1'");
        row("action = myAction", "unquoted-text", "action = 'myAction'");
        row("SET deal=North-Mill-EDI", "unquoted-text", "SET deal='North-Mill-EDI'");
        row("SET day = 2025-01-31", "unquoted-text", "SET day = '2025-01-31'");
        row("region = eu-west-1", "unquoted-text", "region = 'eu-west-1'");
        row("event-kind = 'a'", "hyphenated-name", "[event-kind] = 'a'");
        row("user.retry-count > 3", "hyphenated-name", "user.[retry-count] > 3");
        row("label = 'x'", "missing-sys", "sys.Label = 'x'");
        row("subject LIKE 'x%'", "missing-sys", "sys.Label LIKE 'x%'");
        row("property('sys.Label') = 'x'", "missing-sys", "sys.Label = 'x'");
        row("SET Label = 'x'", "missing-sys", "SET sys.Label = 'x'");

        row("total > '100'", "text-ordering", "total > 100");
        row("name < 'm'", "text-ordering");
        row("sys.EnqueuedTimeUtc > '2025-01-01'", "text-ordering", "sys.EnqueuedTimeUtc > @value");
        row("sys.MessageId = 3", "type-mismatch", "sys.MessageId = '3'");
        row("code IN (1, '2', '3')", "type-mismatch", "code IN (1, 2, 3)");
        row("SET sys.TimeToLive = 60", "type-mismatch");

        row("x <> 'a'", "negation-skips-absent", "x <> 'a' OR x IS NULL");
        row("NOT (x = 'a')", "negation-skips-absent", "NOT ((x = 'a' AND x IS NOT NULL))");
        row("EXISTS(sys.To)", "always-exists", "sys.To IS NOT NULL");
        row("x = NULL", "equals-null", "x IS NULL");
        row("'a' IN (user.list)", "list-in-property", "',' + user.list + ',' LIKE '%,a,%'");
        row("types LIKE '%Ns.Event%'", "wide-pattern");
        row("a = 1 -- why", "comment", "a = 1 ");
        row("SET sys.CorrelationId = 'x'", "ineffective-set", "SET user.CorrelationId = 'x'");
        row("SET sys.Label = NULL", "ineffective-set");
        row("REMOVE sys.Label", "removes-system-property");

        row("\"tenant-id\" = 'a' AND [event-kind] IN ('b') AND user.Label = 'c' AND state = 'CA'", "");
        row("total - discount > limit AND n-1 = 3 AND a = user.b", "");
        row("x IS NULL OR x NOT IN (1, 2)", "");
        row("SET n = n-1; SET m = n; SET sys.Label = user.priority", "");
    }

    void findsAndFixes() { checkRow({}); }

    void learnsFromTraffic_data()
    {
        addColumns();
        row("total = 250", "type-mismatch", "total = '250'");
        row("total > 100", "type-mismatch");
        row("qty = '2'", "type-mismatch", "qty = 2");
        row("ok = 'true'", "type-mismatch", "ok = TRUE");
        row("SET qty = 'many'", "type-mismatch", "REMOVE qty; SET qty = 'many'");
        row("SET copy = unit-price", "hyphenated-name", "SET copy = [unit-price]");
        row("JobId = 'J1'", "unseen-property");
        row("label = total AND qty > 1.5", "");
    }

    void learnsFromTraffic() { checkRow(m_traffic); }

    void doesNotAdaptARuleToARareType()
    {
        const Vocabulary traffic(trafficOf({{{"code", QString("1")}}, {{"code", qint64(1)}}, {{"code", qint64(2)}}}));
        const Finding finding = lint(CompiledRule(sqlRule("code = 1")), traffic).at(0);
        QCOMPARE(finding.check, "type-mismatch");
        QVERIFY(finding.fixes.empty());
    }

    void retypesACorrelationValue()
    {
        const Rule rule = correlationRule({{"qty", QString("2")}});
        const Finding finding = lint(CompiledRule(rule), m_traffic).at(0);
        QCOMPARE(
            finding.message,
            "qty was a number (int32) in 2 of 2 recent messages, and comparing that with the text '2' never matches.");
        QVERIFY(fixed({rule}, finding, finding.fixes.at(0)) == std::vector{correlationRule({{"qty", qint32(2)}})});
    }

    void looksAtHowRulesCombine()
    {
        const RuleTopic entities(
            {{Rule::matchAll(), sqlRule("a = 1")}, {}, {sqlRule("a = 1"), sqlRule("b = 1")}, {Rule::matchAll()}});
        const std::vector<Finding> findings = lint(entities.compiled());
        QCOMPARE(checksOf(findings), "default-rule no-rules rules-are-alternatives");
        QCOMPARE(findings[0].subscription, "s0");
        const std::vector<Rule>& rules = entities.subscriptions[0].rules;
        QVERIFY(fixed(rules, findings[0], findings[0].fixes.at(0)) == std::vector{rules[1]});
        QVERIFY(fixed({}, findings[1], findings[1].fixes.at(0)) == std::vector{Rule::matchAll()});
    }

    void theVocabularyCountsNamesTypesAndValues()
    {
        const SeenProperty* total = m_traffic.find({Scope::User, "TOTAL"});
        QCOMPARE(total->count, 2);
        QCOMPARE(total->types.size(), 1);
        QVERIFY(total->values == (std::vector<Value>{QString("250"), QString("9")}));
        QVERIFY(!m_traffic.find({Scope::System, "Label"}));
    }
};

BUSBAR_TEST(LintTest);
#include "lint_test.moc"
