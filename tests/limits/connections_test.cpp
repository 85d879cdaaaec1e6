#include "capped_broker.h"
#include "host/platform.h"
#include "support/registry.h"

#include <QTest>

#include <deque>

namespace busbar::test {

/// More connections than the broker takes.
class ConnectionsTest : public QObject {
    Q_OBJECT

    static QByteArray requestWith(const QByteArray& key)
    {
        return "GET /_busbar/clock HTTP/1.1\r\nAuthorization: Bearer " + key + "\r\n\r\n";
    }

private slots:
    void initTestCase()
    {
#ifndef Q_OS_LINUX
        QSKIP("It sets limits that only Linux enforces.");
#endif
        if (host::raiseOpenFileLimit() < 6000) {
            QSKIP("It needs to open 6,000 files.");
        }
    }

    void pastTheLimitEachProtocolTellsTheCause_data()
    {
        QTest::addColumn<int>("openFiles");
        QTest::addColumn<int>("limit");
        QTest::addColumn<QByteArray>("cause");
        QTest::newRow("the broker's own") << 6000 << 5000 << QByteArray("5000 connections open, which is the limit.");
        QTest::newRow("few files") << 1024 << 700 << QByteArray("is the limit. It may open only 1024 files");
    }

    void pastTheLimitEachProtocolTellsTheCause()
    {
        const QFETCH(int, openFiles);
        const QFETCH(int, limit);
        const QFETCH(QByteArray, cause);
        const QTemporaryDir folder;
        CappedBroker broker({.folder = folder.path(), .openFiles = openFiles});
        std::deque<Wire> open;
        while (std::ssize(open) < limit - 1) { // The bystander is one.
            open.emplace_back(broker.port()).write(requestWith(broker.key()));
        }
        for (Wire& wire : open) {
            QCOMPARE(wire.read(12), "HTTP/1.1 200");
        }

        QVERIFY(HttpClient(broker.port()).get("/orders").body.contains(cause));
        for (const Way& way : {Way{}, Way{.isEncrypted = true}, Way{.isEncrypted = true, .isWebSocket = true}}) {
            Wire byToken(broker.port(), way);
            byToken.open();
            QVERIFY(byToken.putToken("orders", sasToken(broker.key())).bytes.contains(cause));

            Wire byPlain(broker.port(), way);
            QCOMPARE(byPlain.sasl("PLAIN", '\0' + rootPolicyName.toUtf8() + '\0' + broker.key()), 0);
            byPlain.write(QByteArray("AMQP\0\1\0\0", 8) + frameOf(amqp::descriptor::Open, {}));
            byPlain.read(8);
            QVERIFY(nextError(byPlain).contains(cause));
        }
        QCOMPARE(HttpClient(broker.port()).get("/health").status, 200);
        QCOMPARE(broker.bystander().request("PUT", "/blobs/inbox/a", "needs a file").status, 201);

        open.pop_back();
        QTRY_COMPARE_WITH_TIMEOUT(HttpClient(broker.port()).get("/orders").status, 200, 60'000);
    }

    void strangersShutNobodyOut()
    {
        const QTemporaryDir folder;
        CappedBroker broker({.folder = folder.path(), .openFiles = 1024});
        std::deque<Wire> strangers;
        while (strangers.size() < 1500) {
            strangers.emplace_back(broker.port());
        }
        QCOMPARE(HttpClient(broker.port()).request("PUT", "/blobs/inbox/a", "needs a file").status, 201);
        QVERIFY(strangers.front().isClosedByBroker());
        broker.serveBystander();
    }
};

BUSBAR_TEST(ConnectionsTest);

} // namespace busbar::test

#include "connections_test.moc"
