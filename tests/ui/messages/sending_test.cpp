#include "support/paths.h"
#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"

#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class SendingTest : public QObject {
    Q_OBJECT

private slots:
    void sendsAScheduledMessageToASession()
    {
        const Explorer explorer(oneQueue({.requiresSession = true}));
        explorer.goTo("work");
        press(Qt::Key_M, Qt::ControlModifier);
        retype(explorer.find("body"), "{\"order\": 7}");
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
        auto* table = messageTable(explorer);
        UI_COMPARE(columnOf(table, Column::Status), QStringList("Scheduled"));
        QCOMPARE(columnOf(table, Column::Session), QStringList("customer-1"));
        QVERIFY(!table->isColumnHidden(Column::Session) && !table->isColumnHidden(Column::Scheduled));
        const Message sent = explorer.peek("work").at(0).message;
        QCOMPARE(sent.body.content(), "{\"order\": 7}");
        QCOMPARE(sent.timeToLive, 24h);
        QVERIFY((sent.properties == Properties{{"total", Decimal::fromText("12.50")}}));

        explorer.ask<Duration>([&](const auto& reply) { explorer.broker().advanceClock(11min, reply); });
        UI_COMPARE(columnOf(table, Column::Status), QStringList("Active"));
    }

    void sendsEverySystemProperty()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        press(Qt::Key_M, Qt::ControlModifier);
        for (QAction* offer : explorer.find<QToolButton>("addField")->menu()->actions()) {
            offer->trigger();
        }
        for (const TextField& field : textFields) {
            retype(explorer.find(field.key), "same");
        }
        explorer.screenshot("send-everything");
        QVERIFY(explorer.find<QDialog>()->height() <= 680);
        explorer.click("sendMessage");
        UI_COMPARE(explorer.peek("work").size(), 1U);
        const Message sent = explorer.peek("work").at(0).message;
        for (const TextField& field : textFields) {
            QCOMPARE(sent.*field.member, "same");
        }
    }

    void sendsCopiesOfAFileByteForByte()
    {
        const Explorer explorer(oneQueue({.requiresDuplicateDetection = true}));
        const QTemporaryDir folder;
        const QByteArray content = gzipped("an order");
        QFile file(folder.filePath("order.gz"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(content) == content.size() && file.flush());
        explorer.goTo("work");
        press(Qt::Key_M, Qt::ControlModifier);
        explorer.click("bodyFromFile");
        chooseFile(explorer, file.fileName());
        retype(explorer.find("messageId"), "order");
        retype(explorer.find("repeat"), "250");
        explorer.screenshot("send-file");
        explorer.click("sendMessage");
        UI_COMPARE(treeRows(explorer), QStringList("work: 250 messages, detects duplicates"));
        QCOMPARE(explorer.peek("work").at(1).message.messageId, "order-2");
        QCOMPARE(explorer.peek("work").at(1).message.body.content(), content);

        press(Qt::Key_M, Qt::ControlModifier);
        explorer.click("sendMessage");
        QVERIFY(bannerText(explorer, "banner").contains("Duplicate detection dropped 250"));
        QVERIFY(file.remove());
        explorer.click("sendMessage");
        UI_VERIFY(bannerText(explorer, "banner").startsWith("Cannot read "));
    }

    void savesUsesAndDeletesATemplate()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        press(Qt::Key_M, Qt::ControlModifier);
        QMenu* menu = explorer.find<QToolButton>("templates")->menu();
        retype(explorer.find("body"), "an order");
        retype(explorer.find("schedule"), "5 min");
        chooseInMenu(menu, "Save as a template…");
        retype(explorer.find("templateName"), "R&D/order");
        explorer.click("accept");

        retype(explorer.find("body"), "something else");
        chooseInMenu(menu, "R&&D/order");
        QVERIFY(questionText(explorer).startsWith("Replace the message that you are writing?"));
        explorer.click("confirm");
        QCOMPARE(bodyText(explorer), "an order");
        QCOMPARE(explorer.find<QLineEdit>("schedule")->text(), "5 min");

        chooseInMenu(menu, "Delete R&&D/order…");
        explorer.click("confirm");
        QVERIFY_THROWS_EXCEPTION(Error, chooseInMenu(menu, "R&&D/order"));
    }

    void startsFromAStoredMessage()
    {
        const Explorer explorer(oneQueue());
        const Message original = textMessage("a", gzipped("x"), {{"at", QUuid::createUuid()}});
        storeDeadLetters(explorer, "work", {original}, "Broken");
        explorer.goTo("work", ui::Tab::DeadLetters);
        runCommand(explorer, "sendAnother");
        explorer.click("sendMessage");
        UI_COMPARE(explorer.peek("work").size(), 1U);
        QVERIFY(explorer.peek("work").at(0).message == original);
    }
};

BUSBAR_TEST(SendingTest);

} // namespace busbar::test

#include "sending_test.moc"
