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
                                    {"Sec-WebSocket-Version", "13"}, {"Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ=="}};
        headers.insert(extra);
        return client.get(path, headers);
    }

    /// From a client. `first` is its first byte: 0x80 for a message's last frame, and the opcode.
    static QByteArray frame(int first, QByteArray payload)
    {
        const QByteArray mask("\x11\x22\x33\x44");
        for (qsizetype index = 0; index < payload.size(); ++index) {
            payload[index] = static_cast<char>(payload[index] ^ mask[index % 4]);
        }
        const QByteArray length =
            payload.size() < 126
                ? QByteArray(1, static_cast<char>(0x80 | payload.size()))
                : QByteArray::fromHex("ff" + QByteArray::number(payload.size(), 16).rightJustified(16, '0'));
        return static_cast<char>(first) + length + mask + payload;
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
        const auto response = shakeHands(client, path, {{"Sec-WebSocket-Protocol", "chat, " + subprotocol}});
        QCOMPARE(response.status, 101);
        QCOMPARE(response.header("Sec-WebSocket-Protocol"), subprotocol);
        QCOMPARE(response.header("Sec-WebSocket-Accept"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="); // RFC 6455's example.

        client.write(frame(0x82, m_saslHeader.first(3)) + frame(0x82, m_saslHeader.sliced(3)));
        QCOMPARE(client.read(2).at(0), '\x82');
        QCOMPARE(client.read(8), m_saslHeader);
    }

    void answersAPingInsideAMessageAndThenAClose()
    {
        HttpClient client(m_broker.port());
        QCOMPARE(shakeHands(client, "/$servicebus/websocket", {}).status, 101);
        const QByteArray rest = frame(0x80, m_saslHeader.sliced(1));
        client.write(frame(0x02, m_saslHeader.first(1)) + frame(0x89, "hi") + rest.chopped(4));
        QCOMPARE(client.read(4), "\x8a\x02hi");

        client.write(rest.last(4)); // Which starts in the middle of the mask.
        const char size = client.read(2).at(1);
        QCOMPARE(client.read(size).first(8), m_saslHeader);

        client.write(frame(0x88, {}));
        QCOMPARE(client.read(4).toHex(), "880203e8");
        QVERIFY(client.waitForHangUp());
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
        QTest::addColumn<int>("code");
        QTest::newRow("text") << frame(0x81, "hello") << 1003;
        QTest::newRow("other bytes") << frame(0x82, "hello there") << 1000;
        QTest::newRow("the start of a gigabyte")
            << QByteArray::fromHex("82ff000000004000000055555555") + "hello there" << 1000;
        QTest::newRow("a negative length") << QByteArray::fromHex("82ff800000000000000055555555") << 1002;
        QTest::newRow("no mask") << QByteArray::fromHex("820141") << 1002;
        QTest::newRow("an extension") << frame(0xc2, "A") << 1002;
        QTest::newRow("an unknown opcode") << frame(0x8b, {}) << 1002;
        QTest::newRow("a stray continuation") << frame(0x80, "A") << 1002;
        QTest::newRow("a message inside a message") << frame(0x02, "A") + frame(0x82, "M") << 1002;
        QTest::newRow("a long ping") << frame(0x89, QByteArray(126, 'x')) << 1002;
        QTest::newRow("half a ping") << frame(0x09, {}) << 1002;
    }

    void hangsUpOnWhatIsNotAmqp()
    {
        QFETCH(QByteArray, sent);
        QFETCH(int, code);
        HttpClient client(m_broker.port());
        QCOMPARE(shakeHands(client, "/$servicebus/websocket", {}).status, 101);
        client.write(sent);
        client.readUntil("\x88");
        QCOMPARE(client.read(3).sliced(1).toHex().toInt(nullptr, 16), code);
        QVERIFY(client.waitForHangUp());
        QCOMPARE(HttpClient(m_broker.port()).get("/health").status, 200);
    }

    void refusesABadHandshake()
    {
        HttpClient client(m_broker.port());
        QCOMPARE(shakeHands(client, "/$servicebus/websocket", {{"Sec-WebSocket-Key", ""}}).status, 400);
        QCOMPARE(shakeHands(client, "/$servicebus/websocket", {{"Sec-WebSocket-Version", "8"}}).status, 400);
        QCOMPARE(HttpClient(m_broker.port()).get("/health").status, 200);
    }
};

BUSBAR_TEST(WebSocketTest);

} // namespace busbar::host

#include "websocket_test.moc"
