#include "client/message_tools.h"
#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"
#include "ui/messages/sessions/session_model.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class SessionsPageTest : public QObject {
    Q_OBJECT

private slots:
    void unsticksASession()
    {
        const Explorer explorer(oneQueue({.lockDuration = 5min, .requiresSession = true}));
        explorer.goTo("work", ui::Tab::Sessions);
        UI_VERIFY(labelsIn(explorer, "noSessions").startsWith("No sessions"));
        std::vector<Message> messages = numberedMessages(1, 4);
        for (Message& message : messages) {
            message.sessionId = message.messageId == "m1" ? "customer-1" : "customer-2";
        }
        explorer.send("work", messages);
        explorer.ask([&](const auto& reply) {
            explorer.broker().messageTools().setSessionState({"work"}, "customer-2", "{\"step\":3}", reply);
        });
        const auto receive = [&] {
            return explorer.ask<std::vector<ReceivedMessage>>([&](const auto& reply) {
                explorer.broker().receiveFromSession({"work"}, "customer-2", 1, 10s, reply);
            });
        };
        receive();

        auto* table = explorer.find<QTableView>("sessionTable");
        const QAbstractItemModelTester tester(table->model());
        UI_COMPARE(labelText(explorer, "summary"), "2 sessions · 1 held");
        QCOMPARE(columnOf(table, ui::SessionModel::Messages), QStringList({"1", "3"}));
        QVERIFY(!pageAction(explorer, "releaseSession")->isEnabled());
        clickRow(table, 1);
        UI_COMPARE(columnOf(explorer.find<QTableView>("sessionMessages"), Column::Status),
                   QStringList({"Locked", "Active", "Active"}));
        UI_COMPARE(bodyText(explorer), "{\n  \"step\": 3\n}");
        explorer.screenshot("sessions");
        QVERIFY_THROWS_EXCEPTION(Error, receive());

        explorer.click("releaseSession");
        explorer.screenshot("release");
        explorer.click("confirm");
        UI_COMPARE(labelText(explorer, "summary"), "2 sessions · 0 held");
        explorer.click("clearSessionState");
        explorer.click("confirm");
        UI_COMPARE(columnOf(table, ui::SessionModel::StateSize), QStringList({"", ""}));

        // The message that its receiver choked on goes out of the way.
        explorer.click("openSessionMessages");
        UI_COMPARE(listedIds(explorer), QStringList({"m2", "m3", "m4"}));
        explorer.screenshot("session-messages");
        runCommand(explorer, "deadLetter");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer), QStringList({"m3", "m4"}));
        QCOMPARE(receive().at(0).message.messageId, "m3");
        explorer.click("clearScope");
        UI_COMPARE(listedIds(explorer), QStringList({"m1", "m3", "m4"}));
    }

    void findsASessionAmongMany()
    {
        const Explorer explorer(oneQueue({.requiresSession = true}));
        std::vector<Message> messages = numberedMessages(1, 300);
        for (Message& message : messages) {
            message.sessionId = message.messageId;
        }
        store(explorer, "work", messages);
        explorer.goTo("work", ui::Tab::Sessions);
        UI_COMPARE(labelText(explorer, "summary"), "The first 200; search for others");
        retype(explorer.find("sessionSearch"), "m30");
        UI_COMPARE(columnOf(explorer.find<QTableView>("sessionTable"), ui::SessionModel::Id),
                   QStringList({"m30", "m300"}));
    }
};

BUSBAR_TEST(SessionsPageTest);

} // namespace busbar::test

#include "sessions_page_test.moc"
