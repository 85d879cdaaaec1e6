#include "support/answer.h"
#include "support/registry.h"
#include "topology/files.h"

#include <QStringEncoder>
#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;

namespace {

QByteArray configWith(const QByteArray& entities)
{
    return R"({"UserConfig": {"Namespaces": [{"Name": "sbemulatorns", )" + entities + "}]}}";
}

QByteArray configWithQueue(const QByteArray& fields)
{
    return configWith(R"("Queues": [{"Name": "q", )" + fields + "}]");
}

QByteArray configWithSubscription(const QByteArray& fields)
{
    return configWith(R"("Topics": [{"Name": "t", "Subscriptions": [{"Name": "s", )" + fields + "}]}]");
}

QByteArray configWithRule(const QByteArray& properties)
{
    return configWithSubscription(R"("Rules": [{"Name": "r", "Properties": {)" + properties + "}}]");
}

} // namespace

class EmulatorFormatTest : public QObject {
    Q_OBJECT

private slots:
    void absentSettingsTakeTheEmulatorsDefaults()
    {
        const topology::Import import = topology::read(
            configWith(R"("Queues": [{"Name": "q"}], "Topics": [{"Name": "t", "Subscriptions": [{"Name": "s"}]}])"));
        QCOMPARE(import.warnings, QStringList());
        const EntitySettings& queue = import.topology.entities.at(0).settings;
        QCOMPARE(queue.maxDeliveryCount, 3);
        QCOMPARE(queue.defaultMessageTimeToLive, 1h);
        QCOMPARE(queue.duplicateDetectionHistoryTimeWindow, 20s);
        QCOMPARE(queue.lockDuration, 1min);
        QCOMPARE(import.topology.entities.at(2).rules, std::vector{Rule::matchAll()});
    }

    void listedRulesAreTheOnlyRules()
    {
        const QByteArray config = configWithRule(R"("FilterType": "Sql", "SqlFilter": {"SqlExpression": "a = 1"},
                                                    "Action": {"SqlExpression": "SET b = 2"})");
        const std::vector<Rule> expected{{"r", SqlExpression{"a = 1"}, SqlExpression{"SET b = 2"}}};
        QCOMPARE(topology::read(config).topology.entities.at(1).rules, expected);
    }

    void correlationFiltersKeepFieldsAndTypes()
    {
        const QByteArray config = configWithRule(R"("FilterType": "Correlation", "CorrelationFilter":
            {"Label": "order", "To": null, "Properties": {"Region": "EU", "total": 7, "rush": true}})");
        const Rule rule = topology::read(config).topology.entities.at(1).rules.at(0);
        const Message expected{.subject = "order",
                               .properties = {{"Region", QString("EU")}, {"total", qint64(7)}, {"rush", true}}};
        QCOMPARE(std::get<CorrelationFilter>(rule.filter).pattern, expected);
    }

    void otherSpellingsMeanTheSame_data()
    {
        const QByteArray tidy = configWithQueue(R"("Properties": {"MaxDeliveryCount": 7, "RequiresSession": true})");
        QTest::addColumn<QByteArray>("config");
        QTest::newRow("tidy") << tidy;
        QTest::newRow("byte-order mark") << "\xEF\xBB\xBF" + tidy;
        QTest::newRow("comments") << "// Ours\r\n/* for tests */" + tidy;
        QTest::newRow("trailing commas") << configWithQueue(R"("Properties": {"MaxDeliveryCount": 7,
            "RequiresSession": true, // "ForwardTo": "x"
            /* , */ },)");
        QTest::newRow("fraction") << QByteArray(tidy).replace("7", "7.0");
        QTest::newRow("lower case") << tidy.toLower();
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(QString::fromUtf8(tidy)));
        QTest::newRow("quoted values") << configWithQueue(
            R"("Properties": {"MaxDeliveryCount": "7", "RequiresSession": "True", "ForwardTo": "", "LockDuration": null})");
    }

    void otherSpellingsMeanTheSame()
    {
        QFETCH(const QByteArray, config);
        const topology::Import import = topology::read(config);
        QCOMPARE(import.warnings, QStringList());
        QCOMPARE(import.topology.entities.at(0).settings.maxDeliveryCount, 7);
        QVERIFY(import.topology.entities.at(0).settings.requiresSession);
    }

    void misplacedSettingsAreUsedAndOthersAreBroughtIntoRange()
    {
        const topology::Import import =
            topology::read(configWithQueue(R"("MaxDeliveryCount": 10, "Properties": {"LockDuration": "PT10M"})"));
        QCOMPARE(import.topology.entities.at(0).settings.maxDeliveryCount, 10);
        QCOMPARE(import.topology.entities.at(0).settings.lockDuration, 5min);
        QCOMPARE(import.warnings,
                 QStringList({"queue 'q': LockDuration is 10 min, which Azure does not allow; using 5 min.",
                              "queue 'q': MaxDeliveryCount belongs under Properties; it is used all the same."}));
    }

    void whatIsAssumedOrLeftOutGetsAWarning_data()
    {
        QTest::addColumn<QByteArray>("config");
        QTest::addColumn<QString>("warning");
        QTest::newRow("unknown key") << configWithQueue(R"("Properties": {"Colour": "red"})") << "'Colour'";
        QTest::newRow("no namespace") << QByteArray(R"({"UserConfig": {}})") << "no namespace";
        QTest::newRow("no filter type") << configWithRule(R"("SqlFilter": {"SqlExpression": "a = 1"})")
                                        << "rule 'r': FilterType is missing; assumed 'Sql'";
        QTest::newRow("both filters") << configWithRule(
                                             R"("FilterType": "Correlation", "CorrelationFilter": {"To": "x"},
                                                           "SqlFilter": {"SqlExpression": "a = 1"})")
                                      << "SqlFilter is left out";
        QTest::newRow("empty field")
            << configWithRule(R"("FilterType": "Correlation", "CorrelationFilter": {"To": "x", "Label": ""})")
            << "Label is empty";
        QTest::newRow("filter beside name")
            << configWithSubscription(
                   R"("Rules": [{"Name": "r", "FilterType": "Sql", "SqlFilter": {"SqlExpression": "a = 1"}}])")
            << "belongs under Properties";
    }

    void whatIsAssumedOrLeftOutGetsAWarning()
    {
        QFETCH(const QByteArray, config);
        QFETCH(const QString, warning);
        const QStringList warnings = topology::read(config).warnings;
        QCOMPARE(warnings.size(), 1);
        QVERIFY2(warnings.first().contains(warning), qPrintable(warnings.first()));
    }

    void whatWouldChangeRoutingIsAnError_data()
    {
        QTest::addColumn<QByteArray>("config");
        QTest::addColumn<QStringList>("mentions");
        QTest::newRow("unknown filter type")
            << configWithRule(R"("FilterType": "SqlFilter", "SqlFilter": {"SqlExpression": "a = 1"})")
            << QStringList{"topic 't': subscription 's': rule 'r'", "'SqlFilter'", "Sql, Correlation"};
        QTest::newRow("no filter") << configWithRule("") << QStringList{"rule 'r'", "FilterType is missing"};
        QTest::newRow("other filter") << configWithRule(R"("FilterType": "Sql", "CorrelationFilter": {"To": "x"})")
                                      << QStringList{"no SqlFilter.SqlExpression"};
        QTest::newRow("empty correlation") << configWithRule(R"("FilterType": "Correlation", "CorrelationFilter": {})")
                                           << QStringList{"at least one of MessageId"};
        QTest::newRow("misspelt field")
            << configWithRule(R"("FilterType": "Correlation", "CorrelationFilter": {"To": "x", "Lable": "y"})")
            << QStringList{"'Lable'", "Label"};
        QTest::newRow("misspelt action") << configWithRule(
                                                R"("FilterType": "Sql", "SqlFilter": {"SqlExpression": "1=1"},
                                                              "SqlAction": {"SqlExpression": "SET a = 1"})")
                                         << QStringList{"'SqlAction'", "Action"};
        QTest::newRow("bad SQL") << configWithRule(R"("FilterType": "Sql", "SqlFilter": {"SqlExpression": "a = "})")
                                 << QStringList{"t/subscriptions/s", "rule 'r'"};
        QTest::newRow("misspelt rules") << configWithSubscription(R"("Filters": [{"Name": "r"}])")
                                        << QStringList{"subscription 's'", "'Filters'", "Rules"};
        QTest::newRow("rules not a list") << configWithSubscription(R"("Rules": {"Name": "r"})") << QStringList{"list"};
        QTest::newRow("misspelt forward") << configWithQueue(R"("Properties": {"ForwardsTo": "x"})")
                                          << QStringList{"queue 'q'", "'ForwardsTo'", "ForwardTo"};
        QTest::newRow("bad boolean") << configWithQueue(R"("Properties": {"RequiresSession": "maybe"})")
                                     << QStringList{"queue 'q'", "maybe", "true"};
        QTest::newRow("no name") << configWith(R"("Queues": [{"Name": "q"}, {}])") << QStringList{"queue 2"};
        QTest::newRow("name twice") << configWith(R"("Queues": [{"Name": "q"}], "Topics": [{"Name": "Q"}])")
                                    << QStringList{"topic 'Q'", "twice"};
        QTest::newRow("two namespaces") << QByteArray(
                                               R"({"UserConfig": {"Namespaces": [{"Name": "a"}, {"Name": "b"}]}})")
                                        << QStringList{"'a', 'b'"};
        QTest::newRow("not Unicode") << configWithQueue("\"UserMetadata\": \"Malm\xF6 depot\"") << QStringList{"UTF-8"};
    }

    void whatWouldChangeRoutingIsAnError()
    {
        QFETCH(const QByteArray, config);
        QFETCH(const QStringList, mentions);
        const Error error = test::errorThrownBy([&] { topology::read(config); });
        QCOMPARE(error.kind(), ErrorKind::InvalidArgument);
        for (const QString& words : mentions) {
            QVERIFY2(error.message().contains(words), error.what());
        }
    }
};

BUSBAR_TEST(EmulatorFormatTest);

#include "emulator_format_test.moc"
