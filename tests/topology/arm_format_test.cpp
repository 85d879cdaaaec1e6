#include "mentions.h"
#include "support/answer.h"
#include "support/registry.h"
#include "topology/files.h"

#include <QTemporaryFile>
#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;

namespace {

/// Written with ` for ", since expressions are full of the other quote.
QByteArray armTemplate(const QByteArray& resources, const QByteArray& rest = {})
{
    return QByteArray("{`$schema`: `deploymentTemplate.json#`, " + rest + "`resources`: [" + resources + "]}")
        .replace('`', '"');
}

QByteArray armResource(const QByteArray& type, const QByteArray& name, const QByteArray& rest = "`properties`: {}")
{
    return "{`type`: `Microsoft.ServiceBus/namespaces" + type + "`, `name`: `" + name + "`, " + rest + "},";
}

QByteArray armSubscription()
{
    return armResource("/topics", "ns/t") + armResource("/topics/subscriptions", "ns/t/s");
}

QByteArray armRule(const QByteArray& properties, const QByteArray& rest = {})
{
    return armResource("/topics/subscriptions/rules", "ns/t/s/r", rest + "`properties`: {" + properties + "}");
}

QByteArray armSql(const QByteArray& text)
{
    return "`filterType`: `SqlFilter`, `sqlFilter`: {`sqlExpression`: `" + text + "`}";
}

QByteArray armModule(const QByteArray& properties, const QByteArray& resources, const QByteArray& rest)
{
    return "{`type`: `Microsoft.Resources/deployments`, `name`: `module`, `properties`: {" + properties +
           "`template`: " + armTemplate(resources, rest) + "}}";
}

QStringList pathsIn(const topology::Import& import)
{
    QStringList paths;
    for (const EntityDescription& entity : import.topology.entities) {
        paths += entity.address.path();
    }
    return paths;
}

const QByteArray openParameters =
    "`parameters`: {`env`: {`type`: `string`}, `count`: {`type`: `int`}, `names`: {`type`: `array`}}, ";

} // namespace

class ArmFormatTest : public QObject {
    Q_OBJECT

private slots:
    void nestedAndFlatResourcesMixInAnyOrder()
    {
        const topology::Import import = topology::read(armTemplate(
            armRule(armSql("a = 1") + ", `action`: {`sqlExpression`: `SET b = 2`, `compatibilityLevel`: 20}") +
            armResource("", "NS",
                        "`resources`: [{`type`: `Topics`, `name`: `t`, `resources`: [{`type`: `subscriptions`, `name`: "
                        "`s`, `properties`: {`forwardTo`: `a~b`, `maxDeliveryCount`: `7`, `lockDuration`: `00:00:30`, "
                        "`countDetails`: {`active`: 1}}}, {`type`: `subscriptions`, `name`: `all`}]}]") +
            armResource("/queues", "ns/a~b", "`properties`: {`requiresSession`: `true`}") +
            "{`type`: `Microsoft.Web/sites`, `name`: `[broken(]`, `condition`: `[reference('x').y]`}"));
        const Topology expected{{
            {EntityKind::Queue, {"a/b"}, {.requiresSession = true}},
            {EntityKind::Topic, {"t"}},
            {EntityKind::Subscription,
             {"t", "s"},
             {.lockDuration = 30s, .maxDeliveryCount = 7, .forwardTo = "a/b"},
             {{"r", SqlExpression{"a = 1"}, SqlExpression{"SET b = 2"}}}},
            {EntityKind::Subscription, {"t", "all"}, {}, {Rule::matchAll()}},
        }};
        QCOMPARE(import.warnings, QStringList());
        QCOMPARE(import.topology, expected);
    }

    void loopsRepeatAndAConditionDropsOnlyItsResource()
    {
        const topology::Import import = topology::read(armTemplate(
            armResource("/queues", "[concat('ns/q',\r\n\t copyIndex(1))]",
                        "`copy`: {`name`: `c`, `count`: 3}, `condition`: `[not(equals(copyIndex('c'), 1))]`") +
            armResource("/queues", "[variables('none')]", "`condition`: false") +
            armResource("", "ns", "`condition`: false, `resources`: [{`type`: `topics`, `name`: `t`}]")));
        QCOMPARE(pathsIn(import), QStringList({"q1", "q3", "t"}));
    }

    void parametersComeFromDefaultsThenFilesThenTheCommandLine()
    {
        QTemporaryFile file;
        QVERIFY(file.open());
        file.write(QByteArray("\xEF\xBB\xBF{`parameters`: {`B`: {`value`: `file`}, // dev\n"
                              "`c`: {`value`: `file`}, `d`: {`value`: 1}}}")
                       .replace('`', '"'));
        file.close();
        const QByteArray text = armTemplate(
            armResource("/queues", "[format('ns/{0}-{1}-{2}', parameters('a'), parameters('b'), parameters('c'))]"),
            "`parameters`: {`a`: {`defaultValue`: `own`}, `b`: {`defaultValue`: `own`}, `c`: {`type`: `string`}}, ");
        const topology::Import import = topology::read(text, {{}, {file.fileName()}, {"C=line"}});
        QCOMPARE(pathsIn(import), QStringList{"own-file-line"});
        QCOMPARE(import.warnings, QStringList{"The template has no parameter 'd'; its value is not used."});
        QVERIFY(topology::isParameterFile(file.fileName()));
        QVERIFY(test::errorThrownBy([&] { topology::readFile(file.fileName()); }).message().contains("template too"));
    }

    void modulesHaveTheirOwnScopeAndOutputs()
    {
        const QByteArray inner = "`expressionEvaluationOptions`: {`scope`: `inner`}, `parameters`: {`env`: {`value`: "
                                 "`[concat(parameters('env'), '2')]`}, `key`: {`value`: `[listKeys('a', 'b')]`}}, ";
        const QByteArray queue = armResource("/queues", "[concat('ns/', parameters('env'))]");
        const QByteArray declared = "`parameters`: {`env`: {`type`: `string`}}, "
                                    "`outputs`: {`made`: {`value`: `[parameters('env')]`}}, ";
        const QByteArray user = armResource(
            "/topics",
            "[concat('ns/t-', reference(resourceId('Microsoft.Resources/deployments', 'module')).outputs.made.value)]");
        const auto paths = [&](const QByteArray& properties) {
            return pathsIn(topology::read(armTemplate(user + armModule(properties, queue, declared), openParameters),
                                          {.parameters = {"env=dev"}}));
        };
        QCOMPARE(paths(inner), QStringList({"dev2", "t-dev2"}));
        QCOMPARE(paths(""), QStringList({"dev", "t-dev"}));
    }

    void aTopicThatIsOnlyReferredToKeepsWhatItHas()
    {
        const QByteArray resources =
            "{`languageVersion`: `2.0`, `resources`: {`t`: " + armResource("/topics", "ns/t", "`existing`: true") +
            "`r`: " + armRule(armSql("a = 1")) + "}}";
        const topology::Import import = topology::read(QByteArray(resources).replace('`', '"'));
        QCOMPARE(pathsIn(import), QStringList({"t", "t/subscriptions/s"}));
        QCOMPARE(import.warnings.size(), 2);

        const Rule older{"older", SqlExpression{"b = 1"}};
        Topology current{{{EntityKind::Topic, {"T"}, {.requiresDuplicateDetection = true}},
                          {EntityKind::Subscription, {"t", "s"}, {.maxDeliveryCount = 2}, {older}}}};
        const Topology wanted = import.over(current);
        current.entities[1].rules = {{"r", SqlExpression{"a = 1"}}, older};
        QCOMPARE(wanted, current);
    }

    void oneOfSeveralNamespacesMustBeChosen()
    {
        const QByteArray text = armTemplate(armResource("/queues", "left/a") + armResource("/queues", "right/b") +
                                            armResource("", "standby"));
        for (const char* name : {"", "middle"}) {
            QCOMPARE(test::unmentioned(test::errorThrownBy([&] { topology::read(text, {name}); }).message(),
                                       {"'left', 'right'", "--namespace"}),
                     "");
        }
        QCOMPARE(pathsIn(topology::read(text, {"RIGHT"})), QStringList{"b"});
        QCOMPARE(topology::read(text, {.mayChooseLater = true}).namespaces, QStringList({"left", "right"}));
    }

    void whatIsAssumedOrLeftOutGetsAWarning_data()
    {
        QTest::addColumn<QByteArray>("resources");
        QTest::addColumn<QString>("warning");
        const QByteArray loop = "`copy`: {`name`: `c`, `count`: `[length(parameters('names'))]`}, ";
        QTest::newRow("name") << armResource("/queues", "[concat('ns/q-', parameters('env'))]") << "'env' for the";
        QTest::newRow("setting") << armResource("/queues", "ns/q",
                                                "`properties`: {`maxDeliveryCount`: `[parameters('count')]`}")
                                 << "maxDeliveryCount keeps its default";
        QTest::newRow("subscriptions with their rules")
            << armSubscription() + armResource("/topics/subscriptions", "ns/t/x", loop) + armRule("", loop)
            << "an empty list";
        QTest::newRow("stray key") << armResource("/queues", "ns/q", "`lockDuration`: `PT5S`") << "'lockDuration'";
        QTest::newRow("no size") << armResource("/queues", "ns/q", "`properties`: {`maxSizeInMegabytes`: 0}")
                                 << "using 1024";
        QTest::newRow("policy") << armSubscription() + armResource("/topics/authorizationRules", "ns/t/p")
                                << "left out";
        QTest::newRow("linked") << armSubscription() + "{`type`: `Microsoft.Resources/deployments`, `name`: `far`, "
                                                       "`properties`: {`templateLink`: {`relativePath`: `a.json`}}}"
                                << "'far' is left out";
        QTest::newRow("oldest filter") << armSubscription() + armRule("`filter`: {`sqlExpression`: `a = 1`}")
                                       << "assumed 'SqlFilter'";
        QTest::newRow("typed property") << armSubscription() + armRule("`filterType`: `CorrelationFilter`, "
                                                                       "`correlationFilter`: {`properties`: {`n`: 1}}")
                                        << "the text '1'";
    }

    void whatIsAssumedOrLeftOutGetsAWarning()
    {
        QFETCH(const QByteArray, resources);
        QFETCH(const QString, warning);
        const QStringList warnings = topology::read(armTemplate(resources, openParameters)).warnings;
        QCOMPARE(test::unmentioned(warnings.join('\n'), {warning}), "");
        QCOMPARE(warnings.size(), 1);
    }

    void whatWouldChangeRoutingIsAnError_data()
    {
        QTest::addColumn<QByteArray>("resources");
        QTest::addColumn<QStringList>("mentions");
        QTest::newRow("filter type") << armRule("`filterType`: `Sql`, `sqlFilter`: {`sqlExpression`: `a = 1`}")
                                     << QStringList{"t/subscriptions/s", "rule 'r'", "SqlFilter, CorrelationFilter"};
        QTest::newRow("no filter") << armRule("") << QStringList{"rule 'r'", "FilterType is missing"};
        QTest::newRow("guessed filter") << armRule(armSql("[format('env = ''{0}''', parameters('env'))]"))
                                        << QStringList{"rule 'r'", "parameter 'env'"};
        QTest::newRow("guessed rule") << armRule(armSql("a = 1"),
                                                 "`condition`: `[equals(parameters('env'), 'prod')]`, ")
                                      << QStringList{"Which rules", "parameter 'env'"};
        QTest::newRow("unknown value") << armResource("/queues", "ns/q",
                                                      "`properties`: {`forwardTo`: `[reference('a').b]`}")
                                       << QStringList{"queue 'q'", "forwardTo", "reference()"};
        QTest::newRow("misspelt type") << armResource("/topics/subscriptions/filters", "ns/t/s/r")
                                       << QStringList{"'ns/t/s/r'", "subscriptions/rules"};
        QTest::newRow("misspelt child") << armResource("/topics", "ns/u", "`resources`: [{`type`: `subscriptions.`}]")
                                        << QStringList{"subscriptions.' is unknown"};
        QTest::newRow("misspelt forward") << armResource("/queues", "ns/q", "`properties`: {`forwardsTo`: `t`}")
                                          << QStringList{"queue 'q'", "ForwardTo"};
        QTest::newRow("too few names") << armResource("/topics/subscriptions", "ns/s") << QStringList{"3 parts"};
        QTest::newRow("defined twice") << armResource("/topics", "ns/T", "`properties`: {`enableExpress`: true}")
                                       << QStringList{"twice"};
        QTest::newRow("too many copies") << armResource("/queues", "ns/q", "`copy`: {`count`: 801}")
                                         << QStringList{"800"};
    }

    void whatWouldChangeRoutingIsAnError()
    {
        QFETCH(const QByteArray, resources);
        QFETCH(const QStringList, mentions);
        const Error error =
            test::errorThrownBy([&] { topology::read(armTemplate(armSubscription() + resources, openParameters)); });
        QCOMPARE(test::unmentioned(error.message(), mentions), "");
    }

    void loopsWithinLoopsStopAtTheLimit()
    {
        QByteArray resources = armResource("/queues", "[trim(padLeft('ns/q', 50000))]");
        for (int level = 0; level < 3; ++level) {
            resources = "{`copy`: {`count`: 800}, " + armModule("", resources, "").sliced(1);
        }
        QCOMPARE(test::errorThrownBy([&] { topology::read(armTemplate(resources)); }).kind(), ErrorKind::QuotaExceeded);
    }
};

BUSBAR_TEST(ArmFormatTest);

#include "arm_format_test.moc"
