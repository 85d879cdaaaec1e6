#include "support/capped.h"
#include "support/registry.h"

#include <QTemporaryFile>
#include <QTest>

namespace busbar::test {
namespace {

using MakeFile = std::function<Json()>;

constexpr const char* queueType = "Microsoft.ServiceBus/namespaces/queues";

Json templateOf(const Json& resource, const Json& variables = Json::object())
{
    return {{"variables", variables}, {"resources", Json::array({resource})}};
}

Json queueNamed(const QString& expression, const Json& variables = Json::object())
{
    return templateOf({{"type", queueType}, {"name", toJson('[' + expression + ']')}}, variables);
}

/// `v0` is made of `v1` as the step says of `X`, and so on.
Json chainOfVariables(int length, const QString& step)
{
    Json variables{{'v' + std::to_string(length), "n/q"}};
    for (int index = 0; index < length; ++index) {
        const QString next = QString("variables('v%1')").arg(index + 1);
        variables['v' + std::to_string(index)] = toJson('[' + QString(step).replace('X', next) + ']');
    }
    return queueNamed("variables('v0')", variables);
}

Json deploymentsInLoops(int depth)
{
    Json document = queueNamed("'n/q'");
    for (int level = 0; level < depth; ++level) {
        document = templateOf({{"type", "Microsoft.Resources/deployments"},
                               {"copy", {{"name", "loop"}, {"count", 800}}},
                               {"properties", {{"template", document}}}});
    }
    return document;
}

Json topicWith(const Json& subscriptions)
{
    return {{"busbarTopology", 1}, {"topics", Json::array({{{"name", "t"}, {"subscriptions", subscriptions}}})}};
}

Json subscriptionWith(const std::string& name, const Rule& rule)
{
    return {{"name", name}, {"rules", Json::array({toJson(rule)})}};
}

Json topicWithRule(const Filter& filter)
{
    return topicWith(Json::array({subscriptionWith("s", {"r", filter})}));
}

Properties numberedProperties(int count)
{
    Properties properties;
    for (int number = 0; number < count; ++number) {
        properties.push_back({QString::number(number), true});
    }
    return properties;
}

/// Each of 13 properties has one of 12 values, or two have the same. To prove that takes billions of cases.
Json pigeonholes()
{
    Json subscriptions = Json::array();
    const auto add = [&](const QString& filter) {
        subscriptions.push_back(
            subscriptionWith('s' + std::to_string(subscriptions.size()), {"r", SqlExpression{filter}}));
    };
    for (int first = 0; first < 13; ++first) {
        add(QString("p%1 IS NULL OR p%1 < 0 OR p%1 > 11").arg(first));
        for (int second = 0; second < first; ++second) {
            QStringList clashes;
            for (int value = 0; value < 12; ++value) {
                clashes << QString("p%1 = %3 AND p%2 = %3").arg(first).arg(second).arg(value);
            }
            add(clashes.join(" OR "));
        }
    }
    return topicWith(subscriptions);
}

void addFile(const char* name, const QString& refusal, const MakeFile& make)
{
    QTest::newRow(name) << make << refusal;
}

void addTemplates()
{
    addFile("a long loop", "0 to 800", [] {
        return templateOf(
            {{"type", queueType}, {"name", "n/q"}, {"copy", {{"name", "loop"}, {"count", 1'000'000'000}}}});
    });
    addFile("a long range", "0 to 10000", [] { return queueNamed("string(range(0, 2000000000))"); });
    addFile("text that doubles", "steps", [] { return chainOfVariables(60, "concat(X, X)"); });
    addFile("lists that double", "steps", [] { return chainOfVariables(40, "concat(array(X), array(X))"); });
    addFile("variables in a long chain", "150 deep", [] { return chainOfVariables(5000, "X"); });
    addFile("deployments in loops", "steps", [] { return deploymentsInLoops(6); });
    addFile("a long expression", "1000000 characters",
            [] { return queueNamed("concat(" + QString("1,").repeated(4'000'000) + "1)"); });
    addFile("a long name", "1024 characters", [] { return queueNamed("concat(padLeft('n', 9000000), '/q')"); });
    addFile("a long type", "is unknown", [] {
        return templateOf({{"type", toJson("Microsoft.ServiceBus/" + QString("Config").repeated(300'000) + '!')}});
    });
}

void addOtherFiles()
{
    addFile("many entities", "at most 100000 entities",
            [] { return Json{{"busbarTopology", 1}, {"queues", Json::array_t(100'001, Json{{"name", "q"}})}}; });
    addFile("a long name that each warning would repeat", "260 characters", [] {
        Json queue = toJson(numberedProperties(10'000));
        queue["Name"] = std::string(1'000'000, 'q');
        return Json{{"UserConfig", {{"Namespaces", Json::array({{{"Queues", Json::array({queue})}}})}}}};
    });
    addFile("a long rule", "Azure allows 1024", [] { return topicWithRule(SqlExpression{QString(1'000'000, '(')}); });
    addFile("a deep rule", "512 levels", [] { return topicWithRule(SqlExpression{QString(1000, '(')}); });
    addFile("a rule with many properties", "more than 1000 properties",
            [] { return topicWithRule(CorrelationFilter{{.properties = numberedProperties(1001)}}); });
}

} // namespace

/// Topology files and rules, through the real program.
class FileLimitsTest : public QObject {
    Q_OBJECT

private slots:
    void pastALimitAFileIsRefusedWithinCaps_data()
    {
        QTest::addColumn<MakeFile>("make");
        QTest::addColumn<QString>("refusal");
        addTemplates();
        addOtherFiles();
    }

    void pastALimitAFileIsRefusedWithinCaps()
    {
        QFETCH(const MakeFile, make);
        QFETCH(const QString, refusal);
        const ProgramRun run = runCapped({"topology", "convert", "-"}, printJson(make()), {.memoryMiB = 768});
        QVERIFY2(run.status == 1 && run.errors.contains(refusal.toUtf8()), run.errors.right(400).constData());
    }

    void aLargeFileIsRefusedUnread()
    {
        QTemporaryFile file;
        QVERIFY(file.open() && file.resize(65 << 20));
        const ProgramRun run = runCapped({"topology", "convert", file.fileName()}, {}, {.memoryMiB = 48});
        QVERIFY2(run.status == 1 && run.errors.contains("at most 64 MiB"), run.errors.constData());
    }

    void theAnalysisGivesUpAndSaysSo()
    {
        const ProgramRun run = runCapped({"rules", "lint", "--json", "-"}, printJson(pigeonholes()));
        QVERIFY2(run.output.contains("undecided"), (run.output + run.errors).left(400).constData());
    }

    void likeNeverTakesExponentialTime_data()
    {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QByteArray>("outcome");
        QTest::newRow("many runs") << QString("%a").repeated(2000) + 'b' << QByteArray("Does not match");
        QTest::newRow("the worst case") << '%' + QString(4094, 'a') + 'b' << QByteArray("Does not match");
        QTest::newRow("too long") << QString(4097, '%') << QByteArray("longer than 4096");
    }

    void likeNeverTakesExponentialTime()
    {
        QFETCH(const QString, pattern);
        QFETCH(const QByteArray, outcome);
        const Message message{.properties = {{"text", QString(8000, 'a')}, {"pattern", pattern}}};
        const ProgramRun run = runCapped({"rules", "explain", "--filter", "text LIKE pattern", "--message", "-"},
                                         printJson(toJson(message)));
        QVERIFY2(run.output.contains(outcome), (run.output + run.errors).left(400).constData());
    }

    void anActionCannotDoubleTextForEver()
    {
        const QString action = QString("SET a = a + a + a + a;").repeated(32);
        const ProgramRun run = runCapped({"rules", "explain", "--action", action, "-p", "a=text"});
        QVERIFY2(run.output.contains("longer than 65536"), (run.output + run.errors).right(400).constData());
    }
};

BUSBAR_TEST(FileLimitsTest);

} // namespace busbar::test

#include "files_test.moc"
