#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class MessageTableTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheBrokerAndKeepsTheSelection()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        explorer.screenshot("no-messages");
        explorer.send("work", numberedMessages(1, 4));
        auto* table = messageTable(explorer);
        const QAbstractItemModelTester tester(table->model());
        UI_COMPARE(table->model()->rowCount(), 4);
        clickRow(table, 2);

        consume(explorer, 2);
        explorer.send("work", numberedMessages(5, 5));
        UI_COMPARE(listedIds(explorer), QStringList({"m3", "m4", "m5"}));
        QVERIFY(table->selectionModel()->isRowSelected(0));
        UI_COMPARE(bodyText(explorer), "3");

        consume(explorer, 1);
        QCOMPARE(bannerText(explorer, "messageNotice"), "Message 3 is no longer here.");
        QCOMPARE(bodyText(explorer), "3");
        QVERIFY(!table->selectionModel()->hasSelection());
        QVERIFY(!pageAction(explorer, "deleteMessages")->isEnabled());
        QCOMPARE(explorer.peek("work").at(0).stamp.deliveryCount, 0);
    }

    void jumpsThroughALongQueueHoldingOnlyAPage()
    {
        const Explorer explorer(oneQueue());
        store(explorer, "work", numberedMessages(1, 3000));
        explorer.goTo("work");
        auto* table = messageTable(explorer);
        const auto idAt = [&](int row) { return table->model()->index(row, Column::Id).data().toString(); };
        UI_COMPARE(table->model()->rowCount(), 3000);
        QCOMPARE(idAt(2000), QString());

        QTest::keyClick(table, Qt::Key_End);
        UI_COMPARE(bodyText(explorer), "3000");
        table->verticalScrollBar()->setValue(1500);
        UI_COMPARE(idAt(table->rowAt(0)), "m1501");
        QCOMPARE(idAt(2999), QString());

        press(Qt::Key_G, Qt::ControlModifier);
        retype(explorer.find("sequenceNumber"), "777");
        explorer.screenshot("go-to-number");
        press(Qt::Key_Return);
        UI_COMPARE(bodyText(explorer), "777");

        UI_VERIFY(!idAt(table->rowAt(0)).isEmpty());
        const QString top = idAt(table->rowAt(0));
        consume(explorer, 600);
        UI_COMPARE(table->model()->rowCount(), 2400);
        UI_COMPARE(idAt(table->rowAt(0)), top);
        QCOMPARE(idAt(table->selectionModel()->selectedRows().at(0).row()), "m777");
    }

    void actsOnTheMessagesPickedAlthoughRowsShift()
    {
        const Explorer explorer(oneQueue());
        store(explorer, "work", numberedMessages(1, 1000));
        explorer.goTo("work");
        auto* table = messageTable(explorer);
        UI_COMPARE(table->model()->rowCount(), 1000);
        clickRow(table, 4);
        QTest::keyClick(table, Qt::Key_End, Qt::ShiftModifier);
        UI_COMPARE(labelText(explorer, "summary"), "996 selected · 1,000 messages");

        consume(explorer, 2);
        explorer.send("work", numberedMessages(1001, 1001));
        UI_COMPARE(table->model()->rowCount(), 999);
        explorer.click("deleteMessages");
        QCOMPARE(labelText(explorer, "question"), "Delete 996 messages from work?");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer), QStringList({"m3", "m4", "m1001"}));
    }

    void showsAndListsEachState()
    {
        const Explorer explorer(oneQueue());
        std::vector<Message> messages = numberedMessages(1, 3);
        messages.back().scheduledEnqueueTime = wallTime() + 1h;
        explorer.send("work", messages);
        store(explorer, "work", numberedMessages(4, 4), MessageState::Deferred);
        explorer.goTo("work");
        lockMessages(explorer, 1);
        UI_COMPARE(columnOf(messageTable(explorer), Column::Status),
                   QStringList({"Locked", "Active", "Scheduled", "Deferred"}));
        UI_COMPARE(facetTitles(explorer), QStringList({"All 4", "Active 1", "Locked 1", "Deferred 1", "Scheduled 1"}));
        explorer.screenshot("states");
        clickFacet(explorer, 3);
        UI_COMPARE(listedIds(explorer), QStringList("m4"));
    }

    void takesAnyPropertyAsAColumn()
    {
        Topology topology = oneQueue();
        topology.entities.push_back({EntityKind::Queue, {"other"}});
        const Explorer explorer(topology);
        std::vector<Message> messages = numberedMessages(1, 2);
        messages.back().correlationId = "c-2";
        explorer.send("work", messages);
        explorer.goTo("work");
        auto* table = messageTable(explorer);
        UI_COMPARE(table->model()->rowCount(), 2);
        chooseInMenu(table->findChild<QMenu*>("columnMenu"), "n");
        chooseInMenu(table->findChild<QMenu*>("columnMenu"), "Another property…");
        retype(explorer.find("columnName"), "sys.correlationid");
        explorer.click("accept");
        UI_VERIFY(table->selectionModel()->isRowSelected(0));
        explorer.screenshot("columns");

        explorer.goTo("other");
        QCOMPARE(table->model()->columnCount(), Column::ColumnCount);
        explorer.goTo("work");
        UI_COMPARE(columnOf(table, Column::ColumnCount), QStringList({"1", "2"}));
        QCOMPARE(columnOf(table, Column::ColumnCount + 1), QStringList({"", "c-2"}));
    }

    void searchesByTextAndBySql()
    {
        const Explorer explorer(oneQueue());
        store(explorer, "work", numberedMessages(1, 1200));
        explorer.send(
            "work", {textMessage("in-body", "a Needle"), textMessage("in-property", "", {{"n", QString("needles")}})});
        explorer.goTo("work");
        press(Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        QTest::keyClicks(QApplication::focusWidget(), "needle");
        UI_COMPARE(listedIds(explorer), QStringList({"in-body", "in-property"}));
        UI_COMPARE(labelText(explorer, "summary"), "2 matches");
        explorer.send("work", {textMessage("late", "NEEDLE")});
        UI_COMPARE(labelText(explorer, "summary"), "3 matches");

        chooseItem(explorer, "searchMode", "SQL");
        retype(explorer.find("messageSearch"), "n >");
        UI_VERIFY(labelsIn(explorer, "noMessages").startsWith("Cannot search for that"));
        explorer.screenshot("bad-filter");
        explorer.click("showAll");
        UI_COMPARE(labelText(explorer, "summary"), "1,203 messages");
        retype(explorer.find("messageSearch"), "n > 900");
        UI_VERIFY(labelText(explorer, "summary").startsWith("300 matches · the filter failed on 1: "));
        explorer.screenshot("search");
        auto* table = messageTable(explorer);
        waitUntil("the last match", [&] {
            table->scrollToBottom();
            return table->model()->rowCount() == 300;
        });

        press(Qt::Key_Escape);
        UI_COMPARE(table->model()->rowCount(), 1203);
        QCOMPARE(explorer.peek("work").at(0).stamp.deliveryCount, 0);
    }

    void linksToAMessagesTrace()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", numberedMessages(1, 2));
        explorer.goTo(ui::Destination{{"work"}, ui::Tab::Messages, "2"});
        UI_COMPARE(bodyText(explorer), "2");
        explorer.click("traceMessage");
        UI_VERIFY(labelText(explorer, "journeyName").contains("m2"));
    }

    void handsAMessageToTheRules()
    {
        const Explorer explorer(sampleTopology());
        explorer.send("purchase-orders",
                      {textMessage("a", "", {{"supplierCode", qint64(4100)}, {"dock", QString("east")}})});
        explorer.goTo("purchase-orders/subscriptions/harbour-foods", ui::Tab::Messages);
        explorer.click("useAsTest");
        QVERIFY(explorer.find("ruleList"));
        QVERIFY(rowsOf(explorer.find<QTableView>("testProperties")).contains("dock string east"));

        explorer.goTo("purchase-orders/subscriptions/harbour-foods", ui::Tab::Messages);
        explorer.click("makeRule");
        QVERIFY(explorer.find("ruleList"));
        QVERIFY(explorer.find<QDialog>());
    }
};

BUSBAR_TEST(MessageTableTest);

} // namespace busbar::test

#include "message_table_test.moc"
