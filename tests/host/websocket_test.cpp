#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::host {

using test::HttpClient;

class WebSocketTest : public QObject {
    Q_OBJECT

    test::RunningBroker m_broker;
    QByteArray m_saslHeader{"AMQP\3\1\0\0", 8};

    static test::HttpResponse shakeHands(HttpClient& client, const QByteArray& path, const HttpClient::Headers& extra)
    {
        HttpClient::Headers headers{{"Authorization", ""},           {"Content-Length", ""},
                                    {"Connection", "Upgrade"},       {"Upgrade", "websocket"},
                                    {"Sec-WebSocket-Version", "13"}, {"Sec-WebSocket-Key", "AAECAwQFBgcICQoLDA0ODw=="}};
        headers.insert(extra);
        return client.get(path, headers);
    }

    /// A short, whole message from a client.
    static QByteArray frame(char opcode, QByteArray payload)
    {
        const QByteArray mask(4, 0x55);
        for (char& byte : payload) {
            byte ^= 0x55;
        }
        return QByteArray(1, static_cast<char>(0x80 | opcode)) + static_cast<char>(0x80 | payload.size()) + mask +
               payload;
    }

private slots:
    void carriesAmqpAcrossMessageBoundaries_data()
    {
        QTest::addColumn<QByteArray>("path");
        QTest::addColumn<QByteArray>("subprotocol");
        QTest::addColumn<bool>("isEncrypted");
        QTest::newRow(".NET") << QByteArray("/$servicebus/websocket/") << QByteArray("amqp") << false;
        QTest::newRow("JS, Java, Python") << QByteArray("/$servicebus/websocket") << QByteArray("AMQPWSB10") << true;
        QTest::newRow("Go") << QByteArray("/$servicebus/websocket?a=b") << QByteArray("amqp") << true;
    }

    void carriesAmqpAcrossMessageBoundaries()
    {
        QFETCH(QByteArray, path);
        QFETCH(QByteArray, subprotocol);
        QFETCH(bool, isEncrypted);
        HttpClient client(m_broker.port(), isEncrypted ? m_broker.certificatePath() : QString());
        const auto response = shakeHands(client, path, {{"Sec-WebSocket-Protocol", subprotocol}});
        QCOMPARE(response.status, 101);
        QCOMPARE(response.header("Sec-WebSocket-Protocol"), subprotocol);

        client.write(frame(2, m_saslHeader.first(3)) + frame(2, m_saslHeader.sliced(3)));
        QCOMPARE(client.read(2).at(0), '\x82');
        QCOMPARE(client.read(8), m_saslHeader);
    }

    void takesItsOwnOriginButNoOther()
    {
        HttpClient library(m_broker.port());
        const QByteArray own = "http://" + library.defaultHeaders["Host"];
        QCOMPARE(shakeHands(library, "/$servicebus/websocket", {{"Origin", own}}).status, 101);

        HttpClient page(m_broker.port());
        QCOMPARE(shakeHands(page, "/$servicebus/websocket", {{"Origin", "https://page.example"}}).status, 403);
        QCOMPARE(page.get("/$servicebus/websocket").status, 426);
        QCOMPARE(page.get("/health").status, 200);
    }

    void hangsUpOnWhatIsNotAmqp_data()
    {
        QTest::addColumn<QByteArray>("sent");
        QTest::newRow("text") << frame(1, "hello");
        QTest::newRow("other bytes") << frame(2, "hello there");
        QTest::newRow("a gigabyte") << QByteArray::fromHex("82ff000000004000000055555555");
    }

    void hangsUpOnWhatIsNotAmqp()
    {
        QFETCH(QByteArray, sent);
        HttpClient client(m_broker.port());
        QCOMPARE(shakeHands(client, "/$servicebus/websocket", {}).status, 101);
        client.write(sent);
        QVERIFY(client.waitForHangUp());
        QCOMPARE(HttpClient(m_broker.port()).get("/health").status, 200);
    }

    void survivesABadHandshake()
    {
        HttpClient client(m_broker.port());
        client.write(client.format("GET", "/$servicebus/websocket", {}, {{"Upgrade", "websocket"}}));
        QVERIFY(client.waitForHangUp());
        QCOMPARE(HttpClient(m_broker.port()).get("/health").status, 200);
    }
};

BUSBAR_TEST(WebSocketTest);

} // namespace busbar::host

#include "websocket_test.moc"
