#include "shop_commands.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;

class EntityCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void createTakesSettingsAndARule()
    {
        const test::ShopCommands shop;
        const auto queue = fromJson<EntityInfo>(
            shop.run("create queue team/in --set lockduration=30s --set requiresSession=true --json")
                .jsonLines()
                .at(0));
        QCOMPARE(queue.description.settings.lockDuration, 30s);
        QVERIFY(queue.description.settings.requiresSession);

        QCOMPARE(shop.words("create topic news"), "Created the topic news.");
        VERIFY_SAYS(shop.words("create subscription news/subscriptions/all"), "Created");
        VERIFY_SAYS(shop.words("create subscription news/subscriptions/big --filter size>9 --action \"SET seen = 1\""),
                    "Created");
        shop.run("send news -p size:int64=1");
        shop.run("send news -p size:int64=10");
        QCOMPARE(shop.words("search news/subscriptions/all --total"), "2");
        QCOMPARE(shop.words("search news/subscriptions/big --total"), "1");
        QCOMPARE(shop.words("search news/subscriptions/big --filter seen=1 --total"), "1");
    }

    void aRefusedCreateChangesNothing()
    {
        const test::ShopCommands shop;
        const QByteArray before = shop.words("topology export");
        VERIFY_SAYS(shop.words("create queue invoices --set maxDeliveryCount=1"), "exists");
        VERIFY_SAYS(shop.words("create topic news --set lockDuration=30s"), "'lockDuration' is not one of status");
        VERIFY_SAYS(shop.words("create queue new --set lockDuration=1h"), "from 5 s to 5 min");
        VERIFY_SAYS(shop.words("create queue new --set requiresSession"), "requiresSession=VALUE");
        VERIFY_SAYS(shop.words("create subscription orders/new"), "TOPIC/subscriptions/NAME");
        VERIFY_SAYS(shop.words("create queue orders/subscriptions/new"), "TOPIC/subscriptions/NAME");
        QCOMPARE(shop.run("create subscription orders/subscriptions/new --filter a==1").status, 1);
        QCOMPARE(shop.words("topology export"), before);
    }

    void deleteLosesMessagesOnlyByForce()
    {
        const test::ShopCommands shop;
        QCOMPARE(shop.run("delete invoices/$deadletterqueue --force").status, 2);
        shop.run("send invoices --delay 1h");
        VERIFY_SAYS(shop.words("delete invoices"), "has 1 message. Pass --force");
        VERIFY_SAYS(shop.words("delete orders"), "Pass --force");
        QCOMPARE(shop.words("delete invoices --force"), "Deleted the queue invoices.");
        QCOMPARE(shop.words("delete chats"), "Deleted the queue chats.");
        QCOMPARE(shop.run("peek invoices").status, 1);
    }
};

BUSBAR_TEST(EntityCommandsTest);

#include "entity_commands_test.moc"
