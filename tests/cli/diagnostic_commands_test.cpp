#include "client/azure/remote.h"
#include "shop_commands.h"
#include "support/answer.h"
#include "support/http_client.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;

class DiagnosticCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void theTraceExplainsALostOrderAndShowsItsReplies()
    {
        const test::ShopCommands shop;
        shop.run("send orders --message-id order-7 -p region=eu");
        shop.run("send invoices --message-id \x1B[2J --correlation-id order-7");
        const QByteArray trace = shop.run("trace order-7").output;
        VERIFY_SAYS(trace.simplified(), "eu/eu false");
        VERIFY_SAYS(trace, "\n    Message \"\\u001b[2J\", related by");
        QVERIFY(!trace.contains('\x1B'));
        QCOMPARE(shop.run("trace order-7 --json").jsonLines().size(), 2U);
        QCOMPARE(shop.run("trace order-8").status, 1);
        QVERIFY(shop.run("activity --problems --json").jsonLines().at(0)["kind"] == "unmatched");
    }

    void theClockIsPausedPreviewedAndAdvanced()
    {
        const test::ShopCommands shop;
        shop.run("send invoices --ttl 1h");
        VERIFY_SAYS(shop.words("clock pause"), "paused");
        VERIFY_SAYS(shop.words("clock"), "behind the wall clock");
        VERIFY_SAYS(shop.words("clock advance 2h --dry-run"), "invoices 1 message expired and dropped");
        QCOMPARE(shop.words("search invoices --total"), "1");
        VERIFY_SAYS(shop.words("clock advance 2h"), "paused, 1 h 59 min");
        QCOMPARE(shop.words("search invoices --total"), "0");
        QVERIFY(shop.run("clock resume --json").jsonLines().at(0)["paused"] == false);
    }

    void aFaultStrikesClientsAndTheLogShowsIt()
    {
        const test::ShopCommands shop;
        VERIFY_SAYS(shop.words("fault add server-busy invoices --on send --count 1"),
                    "1 server-busy invoices send 100% 0 of 1");
        test::HttpClient http(shop.broker.port());
        QCOMPARE(http.request("POST", "/invoices/messages", "a").status, 503);
        QCOMPARE(http.request("POST", "/invoices/messages", "b").status, 201);
        VERIFY_SAYS(shop.words("fault"), "1 of 1");
        VERIFY_SAYS(shop.words("requests"), " 503 ");
        VERIFY_SAYS(shop.words("requests --curl 2"), "REDACTED");

        VERIFY_SAYS(shop.words("fault add latency --delay 2s --share 25%"), "latency 2 s (all) (all) 25%");
        QCOMPARE(shop.run("fault add latency").status, 2);
        VERIFY_SAYS(shop.words("fault add flood"), "server-busy, lock-lost, latency, drop-connection");
        shop.run("fault remove 1");
        QCOMPARE(shop.run("fault --json").jsonLines().size(), 1U);
        shop.run("fault clear");
        QCOMPARE(shop.words("fault"), "");
    }

    void anAmqpClientIsListedWithItsLinks()
    {
        const test::ShopCommands shop;
        const auto sender = client::connectRemote(client::RemoteTarget::parse(shop.broker.connectionString()));
        sender->setReadOnly(false);
        test::ask(*sender, &client::Namespace::send, Address{"invoices"}, std::vector<Message>(1));
        VERIFY_SAYS(shop.words("clients"), "sender invoices 1 transfer");
    }

    void resetKeepsTheTopology()
    {
        const test::ShopCommands shop;
        const QByteArray topology = shop.run("topology export").output;
        shop.run("send invoices --delay 1h");
        shop.run("send orders -p region=EU -p total=text");
        QCOMPARE(shop.words("reset"), "Emptied every entity, deleting 3 messages.");
        QCOMPARE(shop.words("reset --json"), "{\"count\":0}");
        QCOMPARE(shop.run("topology export").output, topology);
    }

    void aRegeneratedKeyIsPrinted()
    {
        const test::ShopCommands shop;
        const QByteArray key = shop.words("keys regenerate secondary");
        QVERIFY(shop.run("keys --json").jsonLines().at(0)["secondaryKey"] == key.toStdString());
        QCOMPARE(shop.run("keys regenerate both").status, 2);
    }
};

BUSBAR_TEST(DiagnosticCommandsTest);

#include "diagnostic_commands_test.moc"
