#include "support/paths.h"
#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"

#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class MessageCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void deadLettersMovesAndCopiesASelection()
    {
        Topology topology = oneQueue();
        topology.entities.push_back({EntityKind::Queue, {"other"}});
        const Explorer explorer(topology);
        explorer.send("work", numberedMessages(1, 5));
        explorer.goTo("work");
        auto* table = messageTable(explorer);
        UI_COMPARE(table->model()->rowCount(), 5);
        clickRow(table, 0);
        clickRow(table, 2, Qt::ControlModifier);
        runCommand(explorer, "deadLetter");
        retype(explorer.find("reason"), "Suspect");
        explorer.screenshot("dead-letter");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer), QStringList({"m2", "m4", "m5"}));
        QCOMPARE(toText(*findProperty(explorer.peek("work/$deadletterqueue").at(1).message.properties,
                                      deadLetterReasonProperty, Qt::CaseSensitive)),
                 "Suspect");

        UI_COMPARE(bodyText(explorer), "4");
        runCommand(explorer, "copyTo");
        chooseItem(explorer, "target", "other");
        explorer.screenshot("copy");
        explorer.click("accept");
        UI_COMPARE(bannerText(explorer, "messagesBanner"), "Copied 1 message to other.");
        clickRow(table, 2);
        runCommand(explorer, "move");
        chooseItem(explorer, "target", "other");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer), QStringList({"m2", "m4"}));
        QCOMPARE(idsIn(explorer, "other"), QStringList({"m4", "m5"}));
    }

    void activatesAndCancelsSchedules()
    {
        const Explorer explorer(oneQueue());
        std::vector<Message> messages = numberedMessages(1, 2);
        for (Message& message : messages) {
            message.scheduledEnqueueTime = wallTime() + 1h;
        }
        explorer.send("work", messages);
        explorer.goTo("work");
        runCommand(explorer, "cancelSchedule");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer), QStringList("m2"));
        explorer.click("activate");
        UI_COMPARE(columnOf(messageTable(explorer), Column::Status), QStringList("Active"));
    }

    void keepsALockedMessageUnlessTold()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", numberedMessages(1, 2));
        lockMessages(explorer, 1);
        explorer.goTo("work");
        UI_COMPARE(listedIds(explorer).size(), 2);
        messageTable(explorer)->setFocus();
        press(Qt::Key_A, Qt::ControlModifier);
        press(Qt::Key_Delete);
        explorer.click("accept");
        QVERIFY(bannerText(explorer, "messagesBanner").startsWith("Deleted 1 message.\nKept no. 1: "));
        explorer.screenshot("kept");
        explorer.click("deleteMessages");
        explorer.click("breakLocks");
        explorer.click("accept");
        UI_COMPARE(treeRows(explorer), QStringList("work: 0 messages"));
    }

    void purgesByStateWithCounts()
    {
        const Explorer explorer(oneQueue({.requiresSession = true}));
        std::vector<Message> messages = numberedMessages(1, 6);
        for (Message& message : messages) {
            message.sessionId = "s";
        }
        messages.back().scheduledEnqueueTime = wallTime() + 1h;
        store(explorer, "work", {messages.begin(), messages.begin() + 2}, MessageState::Deferred);
        explorer.send("work", {messages.begin() + 2, messages.end()});
        explorer.goTo("work");
        UI_COMPARE(facetTitles(explorer).front(), "All 6");
        explorer.click("purge");
        QCOMPARE(explorer.find<QCheckBox>("purgeDeferred")->text(), "Deferred (2)");
        explorer.click("purgeScheduled");
        QCOMPARE(labelText(explorer, "question"), "Delete 5 messages from work?");
        explorer.screenshot("purge");
        explorer.click("accept");
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Deleted 5 messages: 3 active, 2 deferred.");
        QCOMPARE(idsIn(explorer, "work"), QStringList("m6"));
    }

    void purgesOnlyWhatASearchLists()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", numberedMessages(8, 12));
        explorer.goTo("work");
        retype(explorer.find("messageSearch"), "m1");
        UI_COMPARE(labelText(explorer, "summary"), "3 matches");
        explorer.click("purge");
        QCOMPARE(labelText(explorer, "question"), "Delete 3 messages from work?");
        explorer.click("accept");
        UI_COMPARE(idsIn(explorer, "work"), QStringList({"m8", "m9"}));
    }

    void exportsAndImportsLosslessly()
    {
        const Explorer explorer(oneQueue());
        const Message binary =
            textMessage("a", gzipped("x"), {{"id", QUuid::createUuid()}, {"none", Null()}, {"n", qint16(3)}});
        explorer.send("work", {binary});
        store(explorer, "work", numberedMessages(2, 2), MessageState::Deferred);
        explorer.goTo("work");
        UI_COMPARE(facetTitles(explorer).front(), "All 2");
        const QTemporaryDir folder;
        runCommand(explorer, "exportListed");
        chooseFile(explorer, folder.filePath("work.jsonl"));
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Exported 2 messages to work.jsonl.");
        QCOMPARE(contentsOf(folder.filePath("work.jsonl")).count('\n'), 2);

        runCommand(explorer, "importMessages");
        chooseFile(explorer, folder.filePath("work.jsonl"));
        explorer.click("restore");
        UI_COMPARE(bannerText(explorer, "messagesBanner"), "Imported 2 messages.");
        const std::vector<ReceivedMessage> stored = explorer.peek("work");
        QVERIFY(stored.at(2).message == binary);
        QCOMPARE(stored.at(3).stamp.state, MessageState::Deferred);
    }
};

BUSBAR_TEST(MessageCommandsTest);

} // namespace busbar::test

#include "message_commands_test.moc"
