#include "shop_commands.h"
#include "support/http_client.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;

class RepairCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void deadLettersAreClearedAfterFixingOneProperty()
    {
        const test::ShopCommands shop;
        QCOMPARE(shop.words("send orders -p total=250 --message-id m --repeat 30"), "Sent 30 messages to orders.");
        const QString large = " orders/subscriptions/large";
        VERIFY_SAYS(shop.words("dead-letters" + large), "COUNT REASON DESCRIPTION OF THE OLDEST 30 ");
        const QString reason = fromJson<QString>(shop.run("dead-letters --json" + large).jsonLines().at(0)["reason"]);

        const QString resubmit = "resubmit" + large + " --reason \"" + reason + "\" --action \"SET total = 250\"";
        const QByteArray preview = shop.words(resubmit + " --dry-run");
        VERIFY_SAYS(preview, "Would resubmit 30 dead letters to orders/subscriptions/large.");
        VERIFY_SAYS(preview, "1 total \"250\" 250");
        QCOMPARE(shop.words(resubmit), "Resubmitted 30 dead letters to orders/subscriptions/large.");
        QCOMPARE(shop.words("search --filter \"total > 100\" --total" + large), "30");
    }

    void oneDeadLetterIsEditedAndSentThroughTheTopic()
    {
        const test::ShopCommands shop;
        shop.run("send orders hello -p total=250");
        const QString large = " orders/subscriptions/large";
        const test::ProgramRun kept = shop.run("resubmit --all --through-topic" + large);
        QCOMPARE(kept.status, 1);
        VERIFY_SAYS(kept.errors, "Kept 1 message (1): It would reach nobody");

        Json edited = shop.run("peek --dead-letters --json" + large).jsonLines().at(0);
        edited["properties"] = {{"total", 250}, {"region", "EU"}};
        VERIFY_SAYS(shop.words("resubmit" + large + " 1 --through-topic --replace -", printJson(edited, 2)),
                    "1 to orders/subscriptions/eu 1 to orders/subscriptions/large");
        QCOMPARE(shop.words("peek --body" + large), "hello");
    }

    void chosenMessagesAreActedOn()
    {
        const test::ShopCommands shop;
        shop.run("send invoices --message-id m --repeat 9");
        shop.run("send invoices --delay 1h --repeat 3");
        QCOMPARE(shop.run("messages delete invoices").status, 2);
        QCOMPARE(shop.run("messages delete invoices --filter \" \"").status, 2);
        VERIFY_SAYS(shop.words("messages delete invoices 1 99"), "Nothing was done");
        VERIFY_SAYS(shop.words("messages cancel invoices 1 10"), "Nothing was done, because of 1 message (1)");
        QCOMPARE(shop.words("messages delete invoices 1 3-4"), "Deleted 3 messages from invoices.");
        QCOMPARE(shop.words("messages dead-letter invoices --text M-2 --set-reason Late"),
                 "Dead-lettered 1 message of invoices.");
        QCOMPARE(shop.words("messages copy invoices --reason Late --to orders/subscriptions/eu"),
                 "Copied 1 message from invoices/$deadletterqueue to orders/subscriptions/eu.");
        QCOMPARE(shop.words("messages move invoices 5 --to chats --action \"SET sys.SessionId = 'a'\""),
                 "Moved 1 message from invoices to chats.");
        QCOMPARE(shop.words("messages cancel invoices --all --dry-run"),
                 "Would cancel 3 messages in invoices (3 scheduled).");
        QCOMPARE(shop.words("messages cancel invoices 10"), "Cancelled 1 message in invoices (1 scheduled).");
        QCOMPARE(shop.words("messages activate invoices 11"), "Activated 1 message in invoices (1 scheduled).");
        QCOMPARE(shop.words("purge invoices --all --dry-run"),
                 "Would delete 6 messages from invoices (5 active, 1 scheduled).");
        QCOMPARE(shop.words("purge invoices"), "Deleted 5 messages from invoices.");
        QCOMPARE(shop.words("purge invoices --state scheduled"), "Deleted 1 message from invoices (1 scheduled).");
        QCOMPARE(shop.words("purge chats --session b"), "Deleted 0 messages from chats.");
    }

    void messagesTravelThroughFilesAndTemplates()
    {
        const test::ShopCommands shop;
        const QTemporaryDir folder;
        const QString file = '"' + folder.filePath("out.jsonl") + '"';
        shop.run("send invoices --template - --subject b", R"({"subject": "a", "to": "c", "body": "text"})");
        VERIFY_SAYS(shop.words("messages export invoices " + file), "Exported 1 message");
        QCOMPARE(shop.words("messages import invoices " + file), "Restored 1 message in invoices.");

        const QByteArray lines = shop.run("search invoices --all --json").output;
        QCOMPARE(shop.words("messages import invoices - --send", lines), "Sent 2 messages to invoices.");
        QCOMPARE(shop.words("search invoices --text TEXT --filter \"sys.Label = 'b' AND sys.To = 'c'\" --total"), "4");
    }

    void aRemoteNamespaceSaysFirstWhatItNeeds()
    {
        const test::ShopCommands shop;
        VERIFY_SAYS(shop.words("send invoices --remote"), "Pass --unlock.");
        QCOMPARE(shop.words("send invoices --remote --unlock --message-id m --repeat 3"),
                 "Sent 3 messages to invoices.");
        QCOMPARE(shop.words("search invoices --remote --text m-2 --total"), "1");
        VERIFY_SAYS(shop.words("messages delete invoices 2 --remote --unlock"), "Pass --lock-others");
        QCOMPARE(shop.words("messages delete invoices 2 --remote --unlock --lock-others"),
                 "Deleted 1 message from invoices.");
        QCOMPARE(shop.words("purge invoices --remote --unlock"), "Deleted 2 messages from invoices.");
        VERIFY_SAYS(shop.words("resubmit orders/subscriptions/eu --all --remote --unlock"), "Pass --through-topic.");
        VERIFY_SAYS(shop.words("reset --remote --unlock"), "needs a Busbar");
    }

    void aSessionIsUnstuck()
    {
        test::ShopCommands shop;
        shop.run("send chats --session a");
        test::HttpClient(shop.broker.port()).request("POST", "/_busbar/receive/chats", "{\"sessionId\": \"a\"}");
        shop.run("sessions set-state chats a step-2");
        VERIFY_SAYS(shop.words("sessions list chats"), "(control API)");
        VERIFY_SAYS(shop.words("search chats --session a"), "LockedUntil");
        QCOMPARE(shop.words("sessions show chats a --state"), "step-2");
        QCOMPARE(shop.words("sessions release chats a"), "Released the session a.");
        shop.run("sessions set-state chats a --clear");
        VERIFY_SAYS(shop.words("sessions show chats a"), "a 1 - - -");
    }
};

BUSBAR_TEST(RepairCommandsTest);

#include "repair_commands_test.moc"
