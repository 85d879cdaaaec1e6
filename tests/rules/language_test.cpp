#include "fixtures.h"
#include "model/error.h"
#include "rules/analysis.h"
#include "rules/catch_all.h"
#include "rules/explain.h"
#include "rules/like.h"
#include "rules/lint.h"
#include "rules/printer.h"
#include "support/registry.h"

#include <QTest>
#include <QThread>

using namespace busbar;
using namespace busbar::rules;
using namespace busbar::test;

class LanguageTest : public QObject {
    Q_OBJECT

private slots:
    void tokensCoverBrokenText()
    {
        const QString text = "sys.[a]]b] like 'it''s' # \"n\" @p 1.5e3 'open";
        QStringList values;
        std::vector<TokenKind> kinds;
        for (const Token& token : tokenize(text, Language::Filter)) {
            values << token.value;
            kinds.push_back(token.kind);
        }
        using enum TokenKind;
        QCOMPARE(values.join(u'|'), "sys|.|a]b|LIKE|it's|#|n|@p|1.5e3|'open");
        QCOMPARE(kinds, (std::vector{Name, Symbol, BracketedName, Keyword, String, Invalid, QuotedName, Parameter,
                                     Number, Invalid}));
    }

    void nodesKnowTheirText()
    {
        const QString text = " (a + 1) * 2 > 3 AND NOT (sys.Label IN ('x')) ";
        const Node tree = parse(text, Language::Filter).tree.value();
        QStringList parts;
        forEachNode(tree, [&](const Node& node) { parts << node.range.of(text); });
        QCOMPARE(parts, QStringList({text.trimmed(), "(a + 1) * 2 > 3", "(a + 1) * 2", "a + 1", "a", "1", "2", "3",
                                     "NOT (sys.Label IN ('x'))", "sys.Label IN ('x')", "sys.Label", "'x'"}));
    }

    void refusalsNameTheirCause_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("blamed");
        QTest::addColumn<QString>("words");
        QTest::addRow("double equals") << "a == 1" << "=" << "one '='";
        QTest::addRow("unfinished") << "a = 1 AND" << "" << "Expected a condition, but the text ends";
        QTest::addRow("open text") << "a = 'red" << "'red" << "no closing quote";
        QTest::addRow("chained") << "1 < a < 3" << "<" << "Expected AND, OR";
        QTest::addRow("condition as value") << "a + (b = 1) > 0" << "=" << "Expected ')'";
        QTest::addRow("scope") << "body.total > 1" << "body.total" << "cannot read the body";
        QTest::addRow("subject") << "sys.Subject = 'x'" << "sys.Subject" << "sys.Label";
        QTest::addRow("function") << "upper(a) = 'A'" << "upper" << "no function upper()";
        QTest::addRow("parameter") << "a = @x" << "@x" << "has no value";
        QTest::addRow("invisible") << "a\u00a0= 1" << "\u00a0" << "U+00A0";
        QTest::addRow("huge double") << "a = 1e999" << "1e999" << "too large";
        QTest::addRow("too long") << QString("a = 1").leftJustified(1025) << " " << "1025 characters";
        QTest::addRow("too deep") << QString(1024, u'(') << "(" << "nested";
    }

    void refusalsNameTheirCause()
    {
        QFETCH(QString, filter);
        QFETCH(QString, words);
        const Diagnostic error = compile({filter}, Language::Filter).error.value();
        QTEST(error.range.of(filter), "blamed");
        QVERIFY2(error.message.contains(words), qPrintable(error.message));
    }

    void validationNamesTheRuleAndThePlace()
    {
        try {
            validate({"eu", SqlExpression{"1=1"}, SqlExpression{"SET a = 1;\nSET sys.Size = 2"}});
            QFAIL("The rule was accepted.");
        } catch (const Error& error) {
            QCOMPARE(error.kind(), ErrorKind::InvalidArgument);
            QCOMPARE(error.message(),
                     "The action of rule 'eu' is not valid at line 2, column 5: sys.Size is read-only.");
        }
    }

    void prints_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("printed");
        QTest::addRow("names") << R"(user."a-b"=[in] or SYS.label!=[x]]])" << "[a-b] = [in] OR sys.label <> [x]]]";
        QTest::addRow("numbers") << "a in (1e1,012,- -2.50)" << "a IN (10.0, 12, --2.5)";
        QTest::addRow("grouping") << "((a-(b-c))*2)=((a*b)+c)" << "(a - (b - c)) * 2 = a * b + c";
        QTest::addRow("logic") << "not a=1 and(b is not null or not exists(c))"
                               << "NOT (a = 1) AND (b IS NOT NULL OR NOT EXISTS(c))";
        QTest::addRow("like") << "p('a') not like 'it''s!%' escape '!'"
                              << "property('a') NOT LIKE 'it''s!%' ESCAPE '!'";
    }

    void prints()
    {
        QFETCH(QString, text);
        QTEST(print(parse(text, Language::Filter).tree.value()), "printed");
    }

    void actionsCompute_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QString>("result");
        QTest::addRow("decimal keeps its scale") << "SET r = price * 2" << "decimal 25.00";
        QTest::addRow("decimal divides") << "SET r = price / 3" << "decimal 4.1666666666666666666666666667";
        QTest::addRow("decimal remainder") << "SET r = -price % 5" << "decimal -2.50";
        QTest::addRow("decimal rounds to even") << "SET r = 0; SET r = price" << "int64 12";
        QTest::addRow("double into decimal") << "SET r = price; SET r = 0.1 + 0.2" << "decimal 0.3";
        QTest::addRow("decimal overflows")
            << "SET r = price * 9223372036854775807 * 9223372036854775807" << "too large";
        QTest::addRow("minus widens a uint") << "SET r = -count" << "int64 -7";
        QTest::addRow("uint stays unsigned") << "SET r = count - count - count" << "overflow";
        QTest::addRow("smallest by minus one") << "SET r = (-9223372036854775807 - 1) / -1" << "overflow";
        QTest::addRow("infinity into integer") << "SET r = 0; SET r = 1.0 / 0" << "too large";
        QTest::addRow("text of doubles") << "SET r = '' + 1e20 + ' ' + (0.1 + 0.2)" << "string 1E+20 0.3";
        QTest::addRow("text of a date") << "SET r = '' + day" << "string 3/1/2025 2:05:00 PM";
        QTest::addRow("date out of range") << "SET r = day + sys.TimeToLive" << "un-representable";
        QTest::addRow("guid without dashes")
            << "SET r = newid(); SET r = '6f9619ff8b86d011b42d00c04fc964ff'" << "guid 6f9619ff-8b86";
        QTest::addRow("null arithmetic") << "SET r = NULL + 1" << "null";
        QTest::addRow("runaway text") << "SET r = 'ab';" + QString("SET r = r+r+r+r+r+r+r+r+r+r;").repeated(30)
                                      << "longer than";
    }

    void actionsCompute()
    {
        QFETCH(QString, action);
        QFETCH(QString, result);
        const Message message = messageWith(
            {{"price", Decimal::fromText("12.50")}, {"count", quint32(7)}, {"day", parseTime("2025-03-01T14:05:00Z")}});
        const Copy copy = RuleTopic({{sqlRule("1=1", action)}}).router()->route(message, {}).copies.at(0);
        const Value* value = findProperty(copy.changed->properties, u"r", Qt::CaseSensitive);
        const QString outcome = copy.failure ? copy.failure->description : typeName(*value) + u' ' + toText(*value);
        QVERIFY2(outcome.contains(result), qPrintable(outcome));
    }

    void likeDoesNotExplode()
    {
        const QString pattern = QString("%a").repeated(400) + u'b';
        QVERIFY(!isLike(QString(30'000, u'a'), pattern));
        QVERIFY(isLike(QString(30'000, u'a') + u'b', pattern));
        QVERIFY_THROWS_EXCEPTION(Error, isLike(u"a", QString(maxPatternLength + 1, u'%')));
    }

    void theDeepestRulesFitASmallStack_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addRow("parentheses") << QString(510, u'(') + "a=1" + QString(510, u')');
        QTest::addRow("signs") << "a=" + QString(510, u'-') + u'1';
        QTest::addRow("sum") << "a" + QString("+0").repeated(510) + "=1";
        QTest::addRow("right sum") << "a=" + QString("0+(").repeated(255) + u'1' + QString(255, u')');
        QTest::addRow("negations") << QString("NOT ").repeated(254) + "a=1";
        QTest::addRow("groups") << QString("a=1 OR(").repeated(127) + "a=1" + QString(127, u')');
    }

    void theDeepestRulesFitASmallStack()
    {
        QFETCH(QString, filter);
        QString destinations;
        const std::unique_ptr<QThread> thread(QThread::create([&] {
            const RuleTopic entities = RuleTopic::ofFilters({filter});
            const TopicRules topic = entities.compiled();
            const Message message = messageWith({{"a", qint64(1)}});
            lint(topic);
            analyse(topic);
            generateCatchAll(topic);
            explain(topic, {0, 0}, message, {});
            destinations = destinationsOf(entities.router()->route(message, {}));
        }));
        thread->setStackSize(1024 * 1024); // What Windows gives a thread.
        thread->start();
        thread->wait();
        QCOMPARE(destinations, "s0");
    }
};

BUSBAR_TEST(LanguageTest);
#include "language_test.moc"
