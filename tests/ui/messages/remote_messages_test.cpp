#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/messages/message_steps.h"

#include <QtWidgets>

namespace busbar::test {

/// The broker behind `remote` is reached only as Azure would be.
class RemoteMessagesTest : public QObject {
    Q_OBJECT

private slots:
    void readsForwardAndSaysWhatItCannotDo()
    {
        RunningBroker remote(oneQueue());
        {
            const Explorer owner(remote.ownerConnectionString());
            owner.send("work", numberedMessages(1, 150));
        }
        const Explorer explorer(oneQueue());
        explorer.addRemote("staging", remote);
        explorer.goTo("work");
        auto* table = messageTable(explorer);
        UI_COMPARE(table->model()->rowCount(), 100);
        UI_COMPARE(bodyText(explorer), "1");
        explorer.screenshot("remote-messages");
        for (const char* name : {"deleteMessages", "purge", "traceMessage"}) {
            QVERIFY(!pageAction(explorer, name)->isEnabled());
        }
        QVERIFY(pageAction(explorer, "purge")->toolTip().contains("read-only"));
        table->scrollToBottom();
        UI_COMPARE(table->model()->rowCount(), 150);

        table->scrollToTop();
        clickRow(table, 1);
        clickRow(table, 2, Qt::ShiftModifier);
        runCommand(explorer, "copyToLocal");
        explorer.click("accept");
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Copied 2 messages.");
        QCOMPARE(idsIn(explorer, "work"), QStringList({"m2", "m3"}));

        explorer.unlock();
        explorer.click("deleteMessages");
        QVERIFY(bannerText(explorer, "lockWarning").contains("locked"));
        explorer.screenshot("remote-delete");
        explorer.click("accept");
        UI_COMPARE(listedIds(explorer).mid(0, 2), QStringList({"m1", "m4"}));
    }

    void showsWhoElseGetsAResubmit()
    {
        RunningBroker remote(ordersTopic());
        {
            const Explorer owner(remote.ownerConnectionString());
            storeDeadLetters(owner, billing, {textMessage("a", "", {{"region", QString("EU")}, {"audited", true}})},
                             "Timeout");
        }
        const Explorer explorer;
        explorer.addRemote("staging", remote);
        explorer.unlock();
        explorer.goTo(billing, ui::Tab::DeadLetters);
        explorer.click("resubmit");
        QVERIFY(!explorer.find("direct")->isEnabled());
        UI_COMPARE(bannerText(explorer, "forecast"), "1 message will go to orders › audit, orders › billing.");
        explorer.screenshot("remote-resubmit");
        explorer.click("accept");
        QVERIFY(bannerText(explorer, "messagesBanner").startsWith("Resubmitted 1 message"));
        QCOMPARE(remote.info(billing).counts.deadLetters, 0);
        QCOMPARE(remote.info("orders/subscriptions/audit").counts.active, 1);
    }
};

BUSBAR_TEST(RemoteMessagesTest);

} // namespace busbar::test

#include "remote_messages_test.moc"
