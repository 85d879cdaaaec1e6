#include "client/azure/remote.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"

#include <QtWidgets>

namespace busbar::test {

class LiveViewsTest : public QObject {
    Q_OBJECT

private slots:
    void listsActivityNewestFirstAndOpensItsTrace()
    {
        const Explorer explorer(sampleTopology());
        explorer.goTo("invoices");
        press(Qt::Key_1, Qt::AltModifier);
        auto* events = explorer.find<QTableView>("events");
        explorer.send("invoices", {textMessage("first"), textMessage("second")});
        UI_COMPARE(columnOf(events, 1), QStringList({"second", "first"}));
        clickRow(events, 1);
        explorer.trigger("sendSample");
        UI_VERIFY(columnOf(events, 1).contains("PO-1050"));
        QCOMPARE(events->currentIndex().siblingAtColumn(1).data(), "first");
        explorer.screenshot("activity");

        explorer.click("onlyEntity");
        UI_COMPARE(columnOf(events, 1), QStringList({"second", "first"}));
        explorer.click("onlyProblems");
        explorer.goTo("purchase-orders/subscriptions/unrouted");
        UI_COMPARE(columnOf(events, 1), QStringList("PO-1049"));
        clickRow(events, 0);
        press(Qt::Key_Return);
        QCOMPARE(labelText(explorer, "journeyName"), "PO-1049");
        explorer.screenshot("trace-failed-rules");

        press(Qt::Key_1, Qt::AltModifier);
        QVERIFY(!events->isVisible());
    }

    void catchesUpAfterAFreeze()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("showActivity");
        auto* events = explorer.find<QTableView>("events");
        explorer.click("freezeEvents");
        explorer.send("work", {textMessage("a")});
        UI_COMPARE(treeRows(explorer), QStringList("work: 1 message"));
        QCOMPARE(events->model()->rowCount(), 0);
        explorer.click("freezeEvents");
        UI_COMPARE(columnOf(events, 1), QStringList("a"));
        explorer.click("clearEvents");
        explorer.send("work", {textMessage("b")});
        UI_COMPARE(columnOf(events, 1), QStringList("b"));
    }

    void copiesAnHttpRequestAsCurlWithoutItsSecret()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("showRequests");
        HttpClient program(explorer.host().port());
        program.request("POST", "/work/messages", "it's here");
        program.request("POST", "/missing/messages", "lost");
        auto* requests = explorer.find<QTableView>("requests");
        UI_COMPARE(columnOf(requests, 2), QStringList({"POST /missing/messages", "POST /work/messages"}));
        QCOMPARE(columnOf(requests, 1).last(), "201");
        QVERIFY(columnOf(requests, 1).first().startsWith('4'));

        clickRow(requests, 1);
        explorer.click("copyCurl");
        const QString command = QApplication::clipboard()->text();
        QVERIFY(command.startsWith("curl") && command.contains("/work/messages") && command.contains("REDACTED"));
        const QString signature =
            QString(program.defaultHeaders.value("Authorization")).section("sig=", 1).section('&', 0, 0);
        QVERIFY(!command.contains(signature));
        QVERIFY(explorer.find<QPlainTextEdit>("requestDetails")->toPlainText().endsWith(command));
        explorer.screenshot("requests");
    }

    void listsClientsAndTheirLinks()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("showClients");
        auto program = client::connectRemote(client::RemoteTarget::parse(explorer.host().connectionString()));
        program->setReadOnly(false);
        explorer.ask([&](const auto& reply) { program->send({"work"}, {textMessage("a")}, reply); });
        explorer.ask<std::vector<ReceivedMessage>>(
            [&](const auto& reply) { program->receive({"work"}, 1, std::chrono::seconds(30), reply); });

        auto* links = explorer.find<QTableView>("links");
        UI_VERIFY(rowsOf(links).contains("Sends work 1") && rowsOf(links).contains("Receives work 1 0"));
        explorer.screenshot("clients");
        clickRow(links, static_cast<int>(rowsOf(links).indexOf("Sends work 1")));
        press(Qt::Key_Return);
        QCOMPARE(labelText(explorer, "entityTitle"), "work");

        program.reset();
        UI_COMPARE(explorer.find<QTableView>("clients")->model()->rowCount(), 0);
        QCOMPARE(links->model()->rowCount(), 0);
    }

    void plotsTheRateAndBacklogOfWhatIsShown()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        explorer.send("invoices", {textMessage("a"), textMessage("b")});
        explorer.trigger("showPlots");
        const auto backlog = [&] { return explorer.find("backlogPlot")->accessibleDescription(); };
        const auto rates = [&] { return explorer.find("ratePlot")->accessibleDescription(); };
        UI_COMPARE(backlog(), "Waiting 10, at most 10; Dead letters 4, at most 4");
        explorer.goTo("purchase-orders");
        QCOMPARE(backlog(), "Waiting 8, at most 8; Dead letters 4, at most 4");
        UI_VERIFY(rates().contains("at most 5;"));
        explorer.screenshot("plots");

        explorer.goTo("invoices");
        QCOMPARE(HttpClient(explorer.host().port()).request("DELETE", "/invoices/messages/head").status, 200);
        UI_VERIFY(backlog().startsWith("Waiting 1,"));
        UI_VERIFY(rates().endsWith("at most 0.5"));
    }
};

BUSBAR_TEST(LiveViewsTest);

} // namespace busbar::test

#include "live_views_test.moc"
