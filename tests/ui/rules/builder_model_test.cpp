#include "model/json.h"
#include "rules/parser.h"
#include "rules/printer.h"
#include "support/paths.h"
#include "support/registry.h"
#include "ui/rules/editor/builder_text.h"

#include <QTest>

#include <rapidcheck.h>

using namespace busbar;
using namespace busbar::ui::builder;
using rules::Language;

namespace {

QString canonical(const QString& text, Language language)
{
    const rules::Parsed parsed = rules::parse(text, language);
    return parsed.tree ? rules::print(*parsed.tree) : parsed.error->message + " in " + text;
}

QString filterText(const Row& row)
{
    return toText({Junction::All, {row}}, Language::Filter);
}

QString anyOf(const QStringList& choices)
{
    return choices[*rc::gen::resize(100, rc::gen::inRange<qsizetype>(0, choices.size()))];
}

QString awkwardCondition(int depth)
{
    const auto name = [] {
        return anyOf({"a", "[a-b]", "sys.To", "[sys.To]", "[]", "[ a]", "[in]", "[a]]]", "[[a]]]", "[%2]"});
    };
    const auto value = [&] {
        return anyOf({"1", "-2.5", "1e40", "TRUE", "NULL", "''", "' '", "'a, b'", "'''a'''", "'1'", "'a\nb'", "'%1'",
                      "@p", "a + 1", "(a+1) * (2)", "-(1)", "(3)", name()});
    };
    const QString shape = anyOf({"AND", "OR", "NOT", "test"});
    if (depth > 0 && shape == "NOT") {
        return "NOT (" + awkwardCondition(depth - 1) + ')';
    }
    if (depth > 0 && shape != "test") {
        return '(' + awkwardCondition(depth - 1) + ") " + shape + " (" + awkwardCondition(depth - 1) + ')';
    }
    return anyOf({name() + " = " + value(), value() + " <= " + name(), name() + " NOT IN (" + value() + ')',
                  name() + " IN (" + value() + ", " + value() + ')', name() + " LIKE 'a%'",
                  name() + " NOT LIKE 'a!%' ESCAPE '!'", name() + " IS NOT NULL", "EXISTS(" + name() + ')'});
}

} // namespace

class BuilderModelTest : public QObject {
    Q_OBJECT

private slots:
    void readsNestedGroupsOfTypedRows()
    {
        const Group expected{Junction::All,
                             {Row{"region", Operator::In, "EU, 'a, b'"},
                              Group{Junction::None,
                                    {Row{"total", Operator::Less, "-5", ValueType::Number},
                                     Row{"event-kind", Operator::Equal, "sys.Label", ValueType::Property}}},
                              Row{"urgent", Operator::Missing}, Row{{}, Operator::Sql, "total % 2 = 0"}}};
        QVERIFY(fromText("region in ('EU','a, b') and not (total < -5 or \"event-kind\" = sys.Label) "
                         "and not exists(urgent) and total % 2 = 0",
                         Language::Filter) == expected);
    }

    void readsAnActionsStatements()
    {
        const Group expected{Junction::All,
                             {Row{"tier", Operator::Set, "gold"}, Row{"n", Operator::Set, "n+1", ValueType::Expression},
                              Row{"debug", Operator::Remove}}};
        QVERIFY(fromText("set tier='gold'; SET n=n+1 remove debug;", Language::Action) == expected);
        QCOMPARE(toText(expected, Language::Action), "SET tier = 'gold'; SET n = n+1; REMOVE debug");
    }

    void keepsSqlAsItWasWritten()
    {
        QCOMPARE(toText(fromText("event-kind='a' and b=North-Mill", Language::Filter), Language::Filter),
                 "event-kind='a' AND b = North-Mill");
        QCOMPARE(toText(fromText("a ==  'x", Language::Filter), Language::Filter), "a ==  'x");
    }

    void showsTheTrueFilterAsNoConditions()
    {
        QVERIFY(fromText("1 = 1", Language::Filter).members.empty());
        QCOMPARE(toText({}, Language::Filter), "1=1");
        QCOMPARE(filterText({}), ""); // A blank row is an unfinished filter, not one that takes everything.
    }

    void quotesWhatPeopleType()
    {
        QCOMPARE(filterText({"event-kind", Operator::Equal, "O'Neil"}), "[event-kind] = 'O''Neil'");
        QCOMPARE(filterText({"a.b", Operator::NotIn, " x ,y z,"}), "[a.b] NOT IN ('x', 'y z')");
        QCOMPARE(filterText({"sys.Label", Operator::Like, "a' OR 1=1"}), "sys.Label LIKE 'a'' OR 1=1'");
    }

    void aSqlRowStaysOneCondition()
    {
        const Group group{Junction::All, {Row{{}, Operator::Sql, "a = 1 OR b = 2"}, Row{"c", Operator::Exists}}};
        QCOMPARE(toText(group, Language::Filter), "(a = 1 OR b = 2) AND EXISTS(c)");
    }

    void anUnfinishedRowNeverMakesAValidRule()
    {
        for (const Row& row :
             {Row{"a", Operator::Equal, "abc", ValueType::Number}, Row{"a", Operator::Equal, "yes", ValueType::Boolean},
              Row{"a", Operator::In, "1, x", ValueType::Number}, Row{"a", Operator::In, ""},
              Row{"a", Operator::Equal, "1 OR b = 2", ValueType::Expression}, Row{"", Operator::Equal, "x"}}) {
            QVERIFY2(rules::parse(filterText(row), Language::Filter).error, qPrintable(filterText(row)));
            QVERIFY(!problemOf(row).isEmpty());
        }
    }

    void guessesTypesFromValues()
    {
        QCOMPARE(guessType({"a", Operator::In, "1, -2.5"}), ValueType::Number);
        QCOMPARE(guessType({"a", Operator::In, "1, b"}), ValueType::Text);
        QCOMPARE(guessType({"a", Operator::Equal, "007"}), ValueType::Text);
        QCOMPARE(guessType({"a", Operator::Equal, "True"}), ValueType::Boolean);
        QCOMPARE(guessType({"a", Operator::Equal, "@since"}), ValueType::Expression);
    }

    void isStableOnExpressionsFromPublicCode()
    {
        const QString path = test::referenceFile("wild.jsonl");
        if (path.isEmpty()) {
            QSKIP("wild.jsonl is not available");
        }
        int checked = 0;
        for (const QByteArray& line : test::contentsOf(path).trimmed().split('\n')) {
            const Json entry = parseJson(line);
            const QString text = fromJson<QString>(entry.at("expr"));
            const Language language = entry.at("kind") == "filter" ? Language::Filter : Language::Action;
            if (rules::parse(text, language).tree) {
                const Group rows = fromText(text, language);
                const QString written = toText(rows, language);
                QVERIFY2(fromText(written, language) == rows, qPrintable(text));
                QCOMPARE(canonical(written, language), canonical(text, language));
                ++checked;
            }
        }
        QVERIFY(checked > 150);
    }

    void isStableOnAwkwardNamesValuesAndNesting()
    {
        QVERIFY(rc::check([] {
            const QString text = awkwardCondition(maxDepth + 2);
            RC_PRE(rules::parse(text, Language::Filter).tree.has_value());
            const Group rows = fromText(text, Language::Filter);
            const QString written = toText(rows, Language::Filter);
            RC_ASSERT(canonical(written, Language::Filter).toStdString() ==
                      canonical(text, Language::Filter).toStdString());
            RC_ASSERT((fromText(written, Language::Filter) == rows));
        }));
    }
};

BUSBAR_TEST(BuilderModelTest);
#include "builder_model_test.moc"
