#include "../rules/generators.h"
#include "mentions.h"
#include "support/answer.h"
#include "support/registry.h"
#include "topology/arm/scope.h"

#include <QSet>
#include <QTest>

#include <rapidcheck.h>

using namespace busbar;
namespace arm = topology::arm;

namespace {

const char* const languageTemplate = R"json({
    "parameters": {
        "Env": {"type": "string", "defaultValue": "dev"},
        "derived": {"type": "string", "defaultValue": "[concat(parameters('env'), '-2')]"},
        "open": {"type": "string"},
        "choice": {"type": "string", "allowedValues": ["a", "b"]},
        "optional": {"$ref": "#/definitions/maybe"},
        "config": {"type": "object"}
    },
    "definitions": {"maybe": {"type": "string", "nullable": true}},
    "variables": {
        "mixed": {"name": "q", "key": "[listKeys('x', 'y').primaryKey]", "unique": "[uniqueString('a')]"},
        "people": [{"name": "a", "age": 3}, {"name": "b", "age": 30}],
        "copy": [{"name": "numbered", "count": 3, "input": "[concat('q', copyIndex('numbered', 1))]"}],
        "inner": {"copy": [{"name": "list", "count": 2, "input": {"at": "[copyIndex('list')]"}}]},
        "circle": "[variables('circle')]"
    },
    "functions": [{"namespace": "my", "members": {
        "twice": {"parameters": [{"name": "x"}], "output": {"value": "[concat(parameters('x'), parameters('x'))]"}},
        "forever": {"parameters": [], "output": {"value": "[my.forever()]"}}
    }}]
})json";

/// Its JSON, and after ` ? ` whatever that assumes.
QString evaluated(const QString& text, qint64 steps = arm::maxSteps)
{
    static const Json document = parseJson(languageTemplate);
    arm::Budget budget(steps);
    arm::Assumptions assumed;
    const Json value = arm::Scope(document, {}, budget).evaluate(toJson(text)).toJson(budget, assumed);
    return QString::fromUtf8(printJson(value)).replace('"', '`') +
           (assumed.isEmpty() ? "" : " ? " + assumed.join(", "));
}

QString doubling(const QString& first, const QString& step)
{
    return QString("[reduce(range(0, 100), %1, lambda('x', 'i', %2))]")
        .arg(first, QString(step).replace('X', "lambdaVariables('x')"));
}

QString anyExpression(int depth)
{
    static const QStringList leaves{"0",
                                    "2",
                                    "-1",
                                    "9223372036854775807",
                                    "''",
                                    "'a,{0}'",
                                    "null()",
                                    "true()",
                                    "variables('people')",
                                    "variables('mixed')",
                                    "lambda('x', lambdaVariables('x'))"};
    static const QStringList functions =
        QString("concat take skip first last split format union intersection map sort tryGet padLeft json substring "
                "resourceId items replace range div min contains createObject createArray if coalesce copyIndex string")
            .split(' ');
    const auto below = [](qsizetype limit) {
        return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, int(limit)));
    };
    if (below(depth + 1) == 0) {
        return leaves[below(leaves.size())];
    }
    QStringList arguments(1 + qsizetype(below(3)));
    std::ranges::generate(arguments, [&] { return anyExpression(below(depth)); });
    return functions[below(functions.size())] + '(' + arguments.join(',') + ')';
}

} // namespace

class ArmLanguageTest : public QObject {
    Q_OBJECT

private slots:
    void values_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("value");
        const auto row = [](const char* text, const char* value) { QTest::newRow(text) << text << value; };
        row("plain", "`plain`");
        row("[a] = 1", "`[a] = 1`");
        row("[[a] = [b]", "`[a] = [b]`");
        row("[ CONCAT ( 'it''s' ,\n -1 ) ]", "`it's-1`");
        row("[parameters('DERIVED')]", "`dev-2`");
        row("[parameters('optional')]", "null");
        row("[variables('people')[1].Name]", "`b`");
        row("[variables('people')[0]['age']]", "3");
        row("[variables('numbered')]", "[`q1`,`q2`,`q3`]");
        row("[variables('inner').list]", "[{`at`:0},{`at`:1}]");
        row("[format('{1}/{0}{{x}}{2:D3}', 'a', true(), 7)]", "`True/a{x}007`");
        row("[if(empty(''), 1, div(1, 0))]", "1");
        row("[and(false(), div(1, 0))]", "false");
        row("[or(not(true()), bool('TRUE'))]", "true");
        row("[coalesce(null(), tryGet(variables('mixed'), 'none', 'deeper'), 'x')]", "`x`");
        row("[equals(createObject('a', 1, 'b', 2), json('{\"b\": 2, \"a\": 1}'))]", "true");
        row("[createArray(equals('a', 'A'), equals(1, '1'), less('a', 'b'), greaterOrEquals(2, 3))]",
            "[false,false,true,false]");
        row("[createArray(add(1, 2), sub(1, 2), mul(2, 3), div(7, 2), mod(7, 2), int('12'), max(1, 5), min(range(2, "
            "3)))]",
            "[3,-1,6,3,1,12,5,2]");
        row("[createArray(contains('abc', 'B'), contains(createArray(1), 1), contains(variables('mixed'), 'KEY'))]",
            "[false,true,true]");
        row("[createArray(indexOf('abcb', 'B'), lastIndexOf('abcb', 'b'), startsWith('ab', 'A'), endsWith('ab', 'a'))]",
            "[1,3,true,false]");
        row("[concat(toLower('A'), toUpper('b'), trim(' c '), replace('d.d', '.', '-'), padLeft(5, 3, '0'))]",
            "`aBcd-d005`");
        row("[createArray(substring('abcd', 1, 2), take('abc', 9), skip('abc', 2), first('abc'), last(''))]",
            "[`bc`,`abc`,`c`,`a`,``]");
        row("[join(split('a,b;c', createArray(',', ';')), '+')]", "`a+b+c`");
        row("[union(createArray(1, 2), concat(array(2), flatten(createArray(array(3)))))]", "[1,2,3]");
        row("[union(json('{''a'': {''x'': 1}, ''b'': 1}'), json('{''A'': {''y'': 2}, ''b'': 2}'))]",
            "{`a`:{`x`:1,`y`:2},`b`:2}");
        row("[items(createObject('b', 1, 'a', 2))]", "[{`key`:`a`,`value`:2},{`key`:`b`,`value`:1}]");
        row("[string(length(objectKeys(variables('mixed'))))]", "`3`");
        row("[map(filter(variables('people'), lambda('p', greater(lambdaVariables('p').age, 9))), "
            "lambda('p', 'i', concat(lambdaVariables('p').name, lambdaVariables('i'))))]",
            "[`b0`]");
        row("[toObject(variables('people'), lambda('p', lambdaVariables('p').name), lambda('p', 1))]", "{`a`:1,`b`:1}");
        row("[reduce(range(1, 4), 0, lambda('a', 'b', add(lambdaVariables('a'), lambdaVariables('b'))))]", "10");
        row("[sort(intersection(range(0, 9), createArray(2, 7, 12, 2)), "
            "lambda('a', 'b', greater(lambdaVariables('a'), lambdaVariables('b'))))]",
            "[7,2]");
        row("[mapValues(groupBy(range(1, 3), lambda('n', string(mod(lambdaVariables('n'), 2)))), "
            "lambda('all', length(lambdaVariables('all'))))]",
            "{`0`:1,`1`:2}");
        row("[my.twice('ab')]", "`abab`");
        row("[split(resourceId('Microsoft.ServiceBus/namespaces/topics', 'ns', 't'), '/')[8]]", "`ns`");

        // What is unknown spoils only what reads it.
        row("[variables('mixed').name]", "`q`");
        row("[createObject('a', reference('x'), 'b', 2).b]", "2");
        row("[variables('mixed').unique]", "`759995b5a42e4` ? '759995b5a42e4' for uniqueString()");
        row("[if(equals(parameters('choice'), 'b'), 1, 2)]", "2 ? 'a' for the parameter 'choice'");
        row("[toUpper(parameters('open'))]", "`OPEN` ? 'open' for the parameter 'open'");
        row("[resourceGroup().name]", "`group` ? 'group' for resourceGroup().name");
    }

    void values()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, value);
        QCOMPARE(evaluated(text), value);
    }

    void mistakes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* text, const char* cause) { QTest::newRow(text) << text << cause; };
        row("[]", "Expected a name");
        row("[concat('a' 'b')]", "Expected ')' at character 13");
        row("[concat('a)]", "closing quote");
        row("[99999999999999999999]", "64 bits");
        row("[parameters('nonsense')]", "no parameter 'nonsense'");
        row("[parameters('config').a]", "parameter file");
        row("[variables('circle')]", "depends on itself");
        row("[variables('mixed')]", "listkeys()");
        row("[variables('people')[2]]", "no item 2");
        row("[variables('people')[length(parameters('open'))]]", "assuming 'open'");
        row("[copyIndex()]", "outside");
        row("[not()]", "too few");
        row("[if('x', 1, 2)]", "true or false");
        row("[mul(9223372036854775807, 2)]", "64 bits");
        row("[div(-9223372036854775808, -1)]", "divide");
        row("[substring('a', 1, 9223372036854775807)]", "outside");
        row("[format('{1}', 0)]", "no argument");
        row("[range(0, 10001)]", "10000");
    }

    void mistakes()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, cause);
        const Error error = test::errorThrownBy([&] { evaluated(text); });
        QCOMPARE(test::unmentioned(error.message(), {cause}), "");
        QCOMPARE(error.kind(), ErrorKind::InvalidArgument);
    }

    void growthPastALimitIsRefused_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("limit");
        QTest::newRow("calls") << '[' + QString("not(").repeated(50'000) + ']' << "deep";
        QTest::newRow("members") << "[null()" + QString(".a").repeated(50'000) + ']' << "deep";
        QTest::newRow("recursion") << "[my.forever()]" << "deep";
        QTest::newRow("deep value") << "[reduce(range(0, 999), 0, lambda('x', 'i', createArray(lambdaVariables('x'))))]"
                                    << "deep";
        QTest::newRow("long text") << doubling("'ab'", "concat(X, X)") << "steps";
        QTest::newRow("long list") << doubling("array(1)", "concat(X, X)") << "steps";
        QTest::newRow("shared items") << doubling("1", "createArray(X, X)") << "steps";
        QTest::newRow("replacing") << doubling("'aa'", "replace(X, 'a', X)") << "steps";
        QTest::newRow("padding") << "[padLeft('', 9223372036854775807)]" << "steps";
        QTest::newRow("loops") << "[map(range(0, 9999), lambda('a', length(range(0, 9999))))]" << "steps";
        QTest::newRow("not put off") << "[createArray(padLeft('', 99999999999), 1)[1]]" << "steps";
    }

    void growthPastALimitIsRefused()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, limit);
        const Error error = test::errorThrownBy([&] { evaluated(text, 100'000); });
        QCOMPARE(test::unmentioned(error.message(), {limit}), "");
        QCOMPARE(error.kind(), ErrorKind::QuotaExceeded);
    }

    void randomExpressionsEndInAValueOrAnError()
    {
        QSet<ErrorKind> outcomes;
        QVERIFY(rc::check([&] {
            for (int round = 0; round < 50; ++round) {
                const QString text =
                    '[' + anyExpression(3) + test::randomText({"", "", "", "'", ")", ".", "["}, 1) + ']';
                outcomes += test::errorThrownBy([&] { evaluated(text, 2000); }).kind();
            }
        }));
        const ErrorKind none = ErrorKind::Internal;
        QCOMPARE(outcomes, QSet({none, ErrorKind::InvalidArgument, ErrorKind::QuotaExceeded}));
    }
};

BUSBAR_TEST(ArmLanguageTest);

#include "arm_language_test.moc"
