#include "support/paths.h"
#include "support/program.h"
#include "support/registry.h"

#include <QFile>
#include <QTest>
#include <QXmlStreamReader>

using namespace busbar;
using namespace busbar::test;

class RulesCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// A file with the topic `orders`, which has these further keys.
    QString topicFile(const QByteArray& keys)
    {
        QFile file(m_folder.filePath("topology.json"));
        if (!file.open(QIODevice::WriteOnly)) {
            throw Error(ErrorKind::Storage, file.errorString());
        }
        file.write(R"({"busbarTopology": 1, "topics": [{"name": "orders", )" + keys + "}]}");
        return file.fileName();
    }

    QString shopFile()
    {
        return topicFile(R"(
            "subscriptions": [
                {"name": "eu", "rules": [{"name": "a", "filter": "region = 'EU'", "action": "SET tier = 'gold'"}]},
                {"name": "large", "rules": [{"name": "b", "filter": "total > 100"}]}],
            "ruleTests": [
                {"name": "small", "message": {"properties": {"region": "EU"}}, "expected": [{"subscription": "eu"}]},
                {"name": "<large> & \u0001", "message": {"properties": {"total": "250"}},
                 "expected": [{"subscription": "large"}]}])");
    }

private slots:
    void lintNamesEachSubscriptionAndFix()
    {
        const QString file = topicFile(R"("subscriptions": [
            {"name": "kinds", "rules": [{"name": "a", "filter": "event-kind = 'a'"}]},
            {"name": "broken", "rules": [{"name": "b", "filter": "x == 1"}]}])");
        const ProgramRun run = runBusbar({"rules", "lint", file});
        QCOMPARE(run.status, 1);
        QVERIFY(run.output.contains("orders/subscriptions/kinds, rule a: warning:"));
        QVERIFY(run.output.contains("Fix: Write [event-kind]"));
        QVERIFY(run.output.contains("orders/subscriptions/broken, rule b: error:"));

        const Json first = runBusbar({"rules", "lint", file, "--json"}).jsonLines().at(0);
        QVERIFY(first["fixes"][0]["text"] == "[event-kind] = 'a'");
        QCOMPARE(runBusbar({"rules", "lint", file, "--ignore", "refused", "--ignore", "hyphenated-name"}).status, 0);
    }

    void informationDoesNotFailTheLint()
    {
        const ProgramRun run = runBusbar({"rules", "lint", shopFile()});
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.contains("orders: information: A message"));
    }

    void testWritesAJUnitReport()
    {
        const QString report = m_folder.filePath("report.xml");
        const ProgramRun run = runBusbar({"rules", "test", shopFile(), "--junit", report});
        QCOMPARE(run.status, 1);
        QVERIFY(run.output.contains("large: expected 1 copy, but got 0."));
        QVERIFY(run.output.contains("1 of 2 tests passed."));

        QXmlStreamReader xml(contentsOf(report));
        QStringList elements;
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::StartElement) {
                elements << xml.name().toString() + u':' + xml.attributes().value("name").toString();
            }
        }
        QVERIFY(!xml.hasError());
        QCOMPARE(elements, QStringList({"testsuites:", "testsuite:orders", "testcase:small",
                                        "testcase:<large> & \ufffd", "failure:"}));
    }

    void aFileWithoutTestsDoesNotPass()
    {
        const ProgramRun run = runBusbar({"rules", "test", topicFile(R"("subscriptions": [])")});
        QCOMPARE(run.status, 1);
        QVERIFY(run.errors.contains("no rule tests"));
    }

    void explainsATopic()
    {
        const ProgramRun run = runBusbar({"rules", "explain", shopFile(), "--test", "small", "-p", "total=250"});
        QCOMPARE(run.status, 0);
        QVERIFY(run.output.contains("total is the text '250', not a number"));
        QVERIFY(run.output.contains("Goes to eu and large's dead letters."));

        const Json json = runBusbar({"rules", "explain", shopFile(), "--message", "-", "--json"},
                                    R"({"properties": {"region": "EU"}})")
                              .jsonLines()
                              .at(0);
        QVERIFY(json["subscriptions"][0]["rules"][0]["after"]["properties"]["tier"] == "gold");
    }

    void explainsOneRule()
    {
        const ProgramRun run = runBusbar({"rules", "explain", "--filter", "sys.Label = 'a'", "--subject", "a"});
        QVERIFY(run.output.trimmed().endsWith("Matches."));
        QCOMPARE(runBusbar({"rules", "explain", "--filter", "a =="}).status, 1);
        QCOMPARE(runBusbar({"rules", "explain"}).status, 2);
    }

    void printsTheCatchAll()
    {
        const ProgramRun run = runBusbar({"rules", "catch-all", shopFile(), "--subscription", "large"});
        QCOMPARE(run.output.trimmed(), "region <> 'EU' OR region IS NULL");
        QVERIFY(runBusbar({"rules", "catch-all", shopFile(), "--topic", "nope"}).errors.contains("no topic 'nope'"));
    }
};

BUSBAR_TEST(RulesCommandTest);
#include "rules_command_test.moc"
