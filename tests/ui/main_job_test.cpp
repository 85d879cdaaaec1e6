#include "model/connection_string.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/sdk_program.h"
#include "tests/ui/steps.h"
#include "ui/messages/table/message_model.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

namespace busbar::test {

/// A program on the official JS SDK, `busbar serve` in a process of its own, and the window.
class MainJobTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const QString why = sdk::whyUnavailable(); !why.isEmpty()) {
            QSKIP(qPrintable(why));
        }
    }

    void watchRerouteResubmitAndCrash_data()
    {
        QTest::addColumn<QString>("topologyFile");
        QTest::addColumn<QString>("subscription");
        QTest::addColumn<QByteArray>("matching"); // Properties that its rule takes.
        QTest::newRow("the sample") << sourceFile("resources/sample/topology.json")
                                    << "purchase-orders/subscriptions/harbour-foods"
                                    << QByteArray(R"({"supplierCode": 4100})");
        QTest::newRow("the emulator's default")
            << referenceFile("topologies/emulator-microsoft-default.json") << "topic.1/subscriptions/subscription.4"
            << QByteArray(R"({"userProp1": "value1"})");
    }

    void watchRerouteResubmitAndCrash()
    {
        QFETCH(const QString, topologyFile);
        QFETCH(const QString, subscription);
        QFETCH(const QByteArray, matching);
        if (topologyFile.isEmpty()) {
            QSKIP("The reference data is absent.");
        }
        const QTemporaryDir data;
        Program broker;
        const QString connection = broker.serve({"--data", data.path(), "--topology", topologyFile});
        const Explorer explorer(connection);
        const auto send = [&](const char* id, const QByteArray& properties) {
            sdk::send(
                connection, Address::parse(subscription).name,
                Json::array(
                    {{{"messageId", id}, {"body", "an order"}, {"applicationProperties", parseJson(properties)}}}));
        };
        const auto shown = [&](ui::MessageModel::Column column) {
            return columnOf(explorer.find<QTableView>("messageTable"), column);
        };
        const auto openTab = [](Qt::Key digit) { press(digit, Qt::ControlModifier); };

        // Messages show as they arrive, by rule.
        clickInTree(explorer, Address::parse(subscription).subscription);
        send("before-the-edit", R"({"region": "EU"})");
        send("123456", matching);
        UI_COMPARE(shown(ui::MessageModel::Id), QStringList("123456"));
        UI_COMPARE(explorer.find<QsciScintilla>("body")->text(), "an order");

        // A rule edited in the window changes the routing.
        openTab(Qt::Key_3);
        retype(explorer.find("filterEditor"), "region = 'EU'");
        explorer.click("saveRules");
        UI_VERIFY(explorer.entity(subscription).description.rules.at(0).filter ==
                  Filter(SqlExpression{"region = 'EU'"}));
        openTab(Qt::Key_1);
        send("no-longer-matching", matching);
        send("after-the-edit", R"({"region": "EU"})");
        UI_COMPARE(shown(ui::MessageModel::Id), QStringList({"123456", "after-the-edit"}));

        // A dead letter resubmitted in the window reaches the program.
        const std::vector<Json> rejected = sdk::receive(connection, subscription, 2, "UnknownSupplier");
        openTab(Qt::Key_2);
        UI_COMPARE(shown(ui::MessageModel::Reason), QStringList(2, "UnknownSupplier"));
        clickRow(explorer.find<QTableView>("messageTable"), 0);
        explorer.click("resubmit");
        UI_COMPARE(bannerText(explorer, "messagesBanner"), "Resubmitted 1 message.");
        const Json again = sdk::receive(connection, subscription, 1).at(0);
        for (const char* key : {"messageId", "body", "applicationProperties"}) {
            QCOMPARE(printJson(again.at(key)), printJson(rejected.at(0).at(key)));
        }

        // Everything acknowledged survives kill -9, and the window finds the broker again.
        send("just-before-the-crash", R"({"region": "EU"})");
        broker.process().kill();
        QVERIFY(broker.process().waitForFinished());
        QVERIFY(bannerText(explorer, "outage").contains("Reconnecting"));
        explorer.screenshot("outage");
        Program restarted;
        restarted.serve({"--data", data.path(), "--port", QString::number(*ConnectionString::parse(connection).port)});
        QVERIFY(explorer.find("online"));
        send("after-the-crash", R"({"region": "EU"})");
        openTab(Qt::Key_1);
        UI_COMPARE(shown(ui::MessageModel::Id), QStringList({"just-before-the-crash", "after-the-crash"}));
        QCOMPARE(explorer.peek(subscription + "/$deadletterqueue").size(), 1);
        openTab(Qt::Key_2);
        UI_COMPARE(shown(ui::MessageModel::Id), QStringList("after-the-edit"));
    }
};

BUSBAR_TEST(MainJobTest);

} // namespace busbar::test

#include "main_job_test.moc"
