#include "case_files.h"
#include "rules/action.h"
#include "rules/compiled_rule.h"
#include "rules/printer.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class CasesTest : public QObject {
    Q_OBJECT

    static Rule ruleOf(const Json& entry)
    {
        if (entry["kind"] == "correlation") {
            return {"r", CorrelationFilter{caseMessage(entry["match"])}};
        }
        const SqlExpression expression{fromJson<QString>(entry["expr"]), caseProperties(entry, "params")};
        return entry["kind"] == "filter" ? Rule{"r", expression} : Rule{"r", SqlExpression{"1=1"}, expression};
    }

    static Arrival arrivalOf(const Json& entry)
    {
        Arrival arrival{1, wallTime(), 200};
        for (const auto& [name, value] : caseProperties(entry, "sys")) {
            if (name == u"EnqueuedTimeUtc") {
                arrival.enqueuedTime = std::get<Time>(value);
            } else if (name == u"SequenceNumber") {
                arrival.sequenceNumber = std::get<qint64>(value);
            } else if (name == u"Size") {
                arrival.size = std::get<qint64>(value);
            }
        }
        return arrival;
    }

private slots:
    /// cases.jsonl is model-labelled. Each line's `basis` says whether it is documented, observed or inferred.
    void holds_data() { addCaseRows(sourceFile("tests/rules/cases.jsonl")); }

    void holds()
    {
        const Json entry = fetchCase();
        const Json& expected = entry["expect"];
        const CompiledRule rule(ruleOf(entry));
        QCOMPARE(rule.isValid(), expected != "syntax-error");
        if (!rule.isValid()) {
            return;
        }
        const Message message = caseMessage(entry);
        const Arrival arrival = arrivalOf(entry);
        if (!rule.action().tree) {
            const QString verdict = verdictName(Evaluator(message, arrival).verdictOf(*rule.filter().tree));
            QCOMPARE(verdict, QString(printJson(expected)).remove(u'"').remove("eval-"));
            return;
        }
        ActionRun action("r", message, arrival);
        action.run(rule.action().tree->operands);
        QCOMPARE(action.failure().has_value(), expected == "eval-error");
        if (!action.failure()) {
            Message wanted = caseMessage(expected);
            wanted.properties.push_back({"RuleName", QString("r")});
            QCOMPARE(differencesBetween(wanted, action.takeDelivered()), "");
        }
    }

    void publicCodeParsesAndPrints_data()
    {
        const QString path = referenceFile("wild.jsonl");
        if (path.isEmpty()) {
            QSKIP("wild.jsonl is not at hand.");
        }
        addCaseRows(path);
    }

    void publicCodeParsesAndPrints()
    {
        const Json entry = fetchCase();
        const auto text = fromJson<QString>(entry["expr"]);
        const Language language = entry["kind"] == "filter" ? Language::Filter : Language::Action;
        const Parsed parsed = parse(text, language);
        QVERIFY2(parsed.tree, qPrintable(parsed.error.value_or(Diagnostic()).message));

        const QString printed = print(*parsed.tree);
        QCOMPARE(print(parse(printed, language).tree.value()), printed);
        const bool isRefused = text.contains(u'@') || text.contains(u"sys.Subject", Qt::CaseInsensitive);
        QCOMPARE(compile({text}, language).error.has_value(), isRefused);
    }
};

BUSBAR_TEST(CasesTest);
#include "cases_test.moc"
