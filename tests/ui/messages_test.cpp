#include "support/paths.h"
#include "support/registry.h"
#include "tests/ui/steps.h"
#include "ui/messages/message_model.h"

#include <QAbstractItemModelTester>
#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

namespace busbar::test {
namespace {

using namespace std::chrono_literals;
using Column = ui::MessageModel::Column;

std::vector<Message> numberedMessages(int first, int last)
{
    std::vector<Message> messages;
    for (int number = first; number <= last; ++number) {
        messages.push_back(textMessage(QString("m%1").arg(number), QByteArray::number(number)));
    }
    return messages;
}

void consume(const Explorer& explorer, int count)
{
    while (count > 0) {
        std::vector<QUuid> tokens;
        for (const ReceivedMessage& received : explorer.ask<std::vector<ReceivedMessage>>(
                 [&](const auto& reply) { explorer.broker().receive({"work"}, std::min(count, 100), 1min, reply); })) {
            tokens.push_back(received.stamp.lock->token);
        }
        explorer.ask([&](const auto& reply) { explorer.broker().complete({"work"}, tokens, reply); });
        count -= static_cast<int>(tokens.size());
    }
}

/// Fills `work`'s dead letters by letting messages expire.
void expire(const Explorer& explorer, const std::vector<Message>& messages)
{
    explorer.send("work", messages);
    explorer.ask<Duration>([&](const auto& reply) { explorer.broker().advanceClock(2h, reply); });
}

Topology expiringQueue()
{
    return oneQueue({.defaultMessageTimeToLive = 1h, .deadLetteringOnMessageExpiration = true});
}

} // namespace

class MessagesTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheBrokerAndKeepsTheSelection()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        explorer.screenshot("no-messages");
        explorer.send("work", numberedMessages(1, 4));
        auto* table = explorer.find<QTableView>("messageTable");
        const QAbstractItemModelTester tester(table->model());
        UI_COMPARE(table->model()->rowCount(), 4);
        clickRow(table, 2);

        consume(explorer, 2);
        explorer.send("work", numberedMessages(5, 5));
        UI_COMPARE(columnOf(table, Column::Id), QStringList({"m3", "m4", "m5"}));
        QVERIFY(table->selectionModel()->isRowSelected(0));
        QCOMPARE(explorer.find<QsciScintilla>("body")->text(), "3");

        consume(explorer, 1);
        QCOMPARE(bannerText(explorer, "messageNotice"), "Message 3 is no longer here.");
        QCOMPARE(explorer.find<QsciScintilla>("body")->text(), "3");
        QCOMPARE(explorer.peek("work").at(0).stamp.deliveryCount, 0);
    }

    void readsOnlyWhatComesIntoView()
    {
        const Explorer explorer(oneQueue());
        for (int first = 1; first < 1000; first += 250) {
            explorer.send("work", numberedMessages(first, first + 249));
        }
        explorer.goTo("work");
        auto* table = explorer.find<QTableView>("messageTable");
        UI_COMPARE(table->model()->rowCount(), 100);
        waitUntil("the last row", [&] {
            QTest::keyClick(table, Qt::Key_End);
            return table->currentIndex().row() == 999;
        });

        const auto topId = [&] { return table->model()->index(table->rowAt(0), Column::Id).data().toString(); };
        const QString top = topId();
        consume(explorer, 600);
        UI_COMPARE(table->model()->rowCount(), 400);
        QCOMPARE(table->currentIndex().siblingAtColumn(Column::Id).data(), "m1000");
        UI_COMPARE(topId(), top);
    }

    void showsTheBodyAndTypedPropertiesAsText()
    {
        const Explorer explorer(oneQueue());
        const QByteArray body = R"({"note":"<b>bold</b>"})";
        explorer.send("work",
                      {textMessage("<i>id</i>", body, {{"total", 2.5}, {"code", QString("7")}, {"count", qint32(7)}})});
        explorer.goTo("work");
        QCOMPARE(explorer.find<QsciScintilla>("body")->text(), "{\n  \"note\": \"<b>bold</b>\"\n}");
        QCOMPARE(rowsOf(explorer.find<QTableView>("properties")),
                 QStringList({"total double 2.5", "code string 7", "count int32 7"}));
        const QModelIndex id = explorer.find<QTableView>("messageTable")->model()->index(0, Column::Id);
        QCOMPARE(QTextDocumentFragment::fromHtml(id.data(Qt::ToolTipRole).toString()).toPlainText(), "<i>id</i>");

        const QTemporaryDir folder;
        explorer.click("saveBody");
        chooseFile(explorer, folder.filePath("body"));
        UI_VERIFY(QFile::exists(folder.filePath("body")));
        QCOMPARE(contentsOf(folder.filePath("body")), body);
    }

    void scrollsABodyOfOneLongLine()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", {textMessage("short"), textMessage("long", QByteArray(20'000, 'x'))});
        explorer.goTo("work");
        const auto* body = explorer.find<QsciScintilla>("body");
        clickRow(explorer.find<QTableView>("messageTable"), 1);
        UI_VERIFY(body->verticalScrollBar()->maximum() > 0);
    }

    void sendsAScheduledMessageToASession()
    {
        const Explorer explorer(oneQueue({.requiresSession = true}));
        explorer.goTo("work");
        press(Qt::Key_M, Qt::ControlModifier);
        retype(explorer.find("body"), R"({"order": 7})");
        retype(explorer.find("subject"), "Order");
        retype(explorer.find("schedule"), "soon");
        QAbstractItemModel* properties = explorer.find<QTableView>("properties")->model();
        properties->setData(properties->index(0, 0), "total");
        properties->setData(properties->index(0, 1), "decimal");
        properties->setData(properties->index(0, 2), "12.50");
        explorer.click("sendMessage");
        QVERIFY(bannerText(explorer, "banner").startsWith("Schedule: "));

        retype(explorer.find("schedule"), "10 min");
        explorer.click("sendMessage");
        UI_VERIFY(bannerText(explorer, "banner").contains("session", Qt::CaseInsensitive));
        explorer.screenshot("send");

        retype(explorer.find("sessionId"), "customer-1");
        retype(explorer.find("timeToLive"), "1 d");
        press(Qt::Key_Return);
        auto* table = explorer.find<QTableView>("messageTable");
        UI_COMPARE(columnOf(table, Column::Status), QStringList("Scheduled"));
        QCOMPARE(columnOf(table, Column::Session), QStringList("customer-1"));
        QVERIFY(!table->isColumnHidden(Column::Session) && !table->isColumnHidden(Column::Scheduled));
        explorer.screenshot("scheduled");
        const Message sent = explorer.peek("work").at(0).message;
        QCOMPARE(sent.body.content(), R"({"order": 7})");
        QCOMPARE(sent.timeToLive, 24h);
        QVERIFY((sent.properties == Properties{{"total", Decimal::fromText("12.50")}}));

        explorer.ask<Duration>([&](const auto& reply) { explorer.broker().advanceClock(11min, reply); });
        UI_COMPARE(columnOf(table, Column::Status), QStringList("Active"));
    }

    void resubmitsASelectionAndThenAll()
    {
        const Explorer explorer(expiringQueue());
        explorer.goTo("work", ui::Tab::DeadLetters);
        expire(explorer, numberedMessages(1, 4));
        auto* table = explorer.find<QTableView>("messageTable");
        UI_COMPARE(columnOf(table, Column::Reason), QStringList(4, "TTLExpiredException"));
        QVERIFY(bannerText(explorer, "messageNotice").startsWith("TTLExpiredException: "));

        clickRow(table, 1);
        clickRow(table, 3, Qt::ControlModifier);
        explorer.click("resubmit");
        UI_COMPARE(columnOf(table, Column::Id), QStringList({"m1", "m3"}));
        UI_COMPARE(bannerText(explorer, "messagesBanner"), "Resubmitted 2 messages.");
        QCOMPARE(explorer.peek("work").at(1).message.messageId, "m4");

        UI_COMPARE(table->selectionModel()->selectedRows().size(), 1);

        explorer.click("resubmitAll");
        explorer.click("confirm");
        UI_COMPARE(treeRows(explorer), QStringList("work: 4 messages"));
    }

    void purgesAfterAsking()
    {
        const Explorer explorer(expiringQueue());
        expire(explorer, numberedMessages(1, 2));
        explorer.send("work", numberedMessages(3, 5));
        UI_COMPARE(treeRows(explorer), QStringList("work: 3 messages, 2 dead letters"));
        explorer.goTo("work");
        explorer.click("purge");
        QVERIFY(questionText(explorer).startsWith("Delete 3 messages from work?"));
        explorer.click("confirm");
        UI_COMPARE(treeRows(explorer), QStringList("work: 0 messages, 2 dead letters"));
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

BUSBAR_TEST(MessagesTest);

} // namespace busbar::test

#include "messages_test.moc"
