#include "capped_broker.h"
#include "host/platform.h"
#include "support/registry.h"

#include <QTest>

#include <deque>

namespace busbar::test {

/// Clients that stop reading, or trickle, cost bounded memory, and the bystander is served meanwhile.
/// Each test prints the growth that it measured.
class SlowPeersTest : public QObject {
    Q_OBJECT

    using Writer = amqp::Writer;

    static constexpr int backlog = 800; // Of 250 KiB each.
    static constexpr quint32 plenty = 0x7fffffff;

    QTemporaryDir m_folder;
    QByteArray m_blob = QByteArray("0123456789abcde").repeated((64 << 20) / 15);
    QByteArray m_blobLink;
    std::optional<CappedBroker> m_broker;

    static void addWays()
    {
        QTest::addColumn<Way>("way");
        QTest::newRow("plain") << Way{};
        QTest::newRow("TLS") << Way{.isEncrypted = true};
        QTest::newRow("WebSocket") << Way{.isWebSocket = true};
    }

    /// Once the broker has had the turns to do all that it will.
    bool grewLessThan(double mebibytes)
    {
        m_broker->serveBystander(60);
        const double growth = m_broker->takeGrowth();
        qInfo("The broker grew by %.1f MiB.", growth);
        return growth < mebibytes;
    }

    static QByteArray peekRequest()
    {
        Writer message;
        message.described(amqp::descriptor::ApplicationProperties)
            .properties({{"operation", QString("com.microsoft:peek-message")}});
        message.described(amqp::descriptor::Value).map([&] {
            message.utf8("from-sequence-number").int64(1).utf8("message-count").int32(250);
        });
        return message.take();
    }

private slots:
    void initTestCase()
    {
        host::raiseOpenFileLimit();
        CappedBroker broker({.folder = m_folder.path()});
        broker.create("{'kind':'queue','path':'backlog','settings':{'lockDuration':'5 min'}}");
        for (int count = 0; count < backlog; ++count) {
            QCOMPARE(broker.bystander().request("POST", "/backlog/messages", m_blob.first(250 * 1024)).status, 201);
        }
        const Json links = parseJson(broker.bystander().request("PUT", "/blobs/inbox/a", m_blob).body);
        m_blobLink = QUrl(fromJson<QString>(links["url"])).toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    }

    /// A new process, which has no freed memory to hide its growth in.
    void init() { m_broker.emplace(CappedBroker::Terms{.folder = m_folder.path()}); }
    void cleanup() { m_broker.reset(); }

    void aReceiverWithHugeCredit_data() { addWays(); }

    void aReceiverWithHugeCredit()
    {
        const QFETCH(Way, way);
        Wire wire(m_broker->port(), way);
        wire.logIn();
        wire.flow(wire.receiver("backlog"), 0, plenty, false, plenty);
        QVERIFY(grewLessThan(64));
        wire.expect(amqp::descriptor::Transfer);
    }

    void manyReceiversOnOneConnection()
    {
        Wire wire(m_broker->port());
        wire.logIn();
        std::vector<quint32> links(backlog);
        std::ranges::generate(links, [&] { return wire.receiver("backlog"); });
        for (const quint32 link : links) {
            wire.flow(link, 0, 1, false, 0);
        }
        QVERIFY(grewLessThan(100));

        // Each gets its message once it reads.
        wire.send(amqp::descriptor::Flow, [](Writer& writer) { writer.uint32(0).uint32(plenty); });
        for (int whole = 0; whole < backlog;) {
            whole += wire.expect(amqp::descriptor::Transfer).field(5).toBool() ? 0 : 1;
        }
    }

    void peeksWhoseRepliesAreNotRead()
    {
        Wire wire(m_broker->port());
        wire.logIn();
        wire.receiver("backlog/$management");
        const quint32 link = wire.sender("backlog/$management");
        const auto fields = [&](Writer& writer) { writer.uint32(link).uint32(0); };
        wire.write(frameOf(amqp::descriptor::Transfer, fields, peekRequest()).repeated(2000));
        QVERIFY(nextError(wire).contains("at most 256 MiB"));
        QVERIFY(grewLessThan(400));
    }

    void amqpQuestionsWhoseAnswersAreNotRead_data() { addWays(); }

    /// The broker repeats a link's name, so little work makes much to read.
    void amqpQuestionsWhoseAnswersAreNotRead()
    {
        const QFETCH(Way, way);
        Wire wire(m_broker->port(), way);
        wire.logIn();
        const QByteArray attach =
            frameOf(amqp::descriptor::Attach, [&](Writer& writer) { writer.utf8(m_blob.first(60'000)).uint32(0); });
        const QByteArray detach = frameOf(amqp::descriptor::Detach, [](Writer& writer) { writer.uint32(0); });
        QVERIFY(m_broker->flood(wire, wire.wrapped(attach + detach), 200 << 20) < (200 << 20));
        QVERIFY(grewLessThan(80));
    }

    void pingsWhosePongsAreNotRead()
    {
        Wire wire(m_broker->port(), {.isWebSocket = true});
        wire.logIn();
        const QByteArray ping = QByteArray::fromHex("89fd00000000") + m_blob.first(125);
        m_broker->flood(wire, ping.repeated(1000), 40 << 20);
        QVERIFY(grewLessThan(16));
    }

    void pipelinedRequestsWhoseAnswersAreNotRead_data()
    {
        QTest::addColumn<Way>("way");
        QTest::newRow("plain") << Way{};
        QTest::newRow("TLS") << Way{.isEncrypted = true};
    }

    /// The broker repeats a path that nothing answers.
    void pipelinedRequestsWhoseAnswersAreNotRead()
    {
        const QFETCH(Way, way);
        Wire wire(m_broker->port(), way);
        const QByteArray request = "PATCH /" + m_blob.first(30'000) + " HTTP/1.1\r\n\r\n";
        QVERIFY(m_broker->flood(wire, request, 100 << 20) < (100 << 20));
        QVERIFY(grewLessThan(24));
    }

    void eventStreamsThatAreNotRead()
    {
        std::deque<HttpClient> streams;
        while (streams.size() < 4) {
            QCOMPARE(streams.emplace_back(m_broker->port()).get("/_busbar/events").status, 200);
        }
        const QByteArray bulky = "{'name':'bulky','message':{'body':'" + m_blob.first(1'000'000) + "'}}";
        m_broker->create("{'kind':'topic','path':'news','ruleTests':[" + bulky + "]}");
        const auto publish = [&](int rounds) {
            for (int round = 0; round < rounds; ++round) {
                m_broker->bystander().request("POST", "/news/messages");
                streams.front().readUntil("\n\n"); // This one keeps up.
            }
        };
        publish(12); // By now the system's buffers are full.
        m_broker->takeGrowth();
        publish(12);
        QVERIFY(grewLessThan(16));
    }

    void blobDownloadsThatAreNotRead_data() { pipelinedRequestsWhoseAnswersAreNotRead_data(); }

    void blobDownloadsThatAreNotRead()
    {
        const QFETCH(Way, way);
        std::deque<Wire> downloads;
        while (downloads.size() < 20) {
            Wire& wire = downloads.emplace_back(m_broker->port(), way);
            wire.socket().setReadBufferSize(1024);
            wire.write("GET " + m_blobLink + " HTTP/1.1\r\n\r\n");
            QCOMPARE(wire.read(12), "HTTP/1.1 200");
        }
        QVERIFY(grewLessThan(80));
        QVERIFY(m_broker->bystander().get(m_blobLink, {{"Range", "bytes=7-"}}).body == m_blob.sliced(7));
    }

    void aBlobThatIsReplacedOnTheWayIsCutShort()
    {
        HttpClient& owner = m_broker->bystander();
        owner.request("PUT", "/blobs/inbox/b", m_blob);
        HttpClient slow(m_broker->port());
        slow.write(slow.format("GET", "/_busbar/blob?path=inbox/b"));
        slow.readUntil("\r\n\r\n");
        owner.request("PUT", "/blobs/inbox/b", QByteArray(m_blob.size(), 'x'));
        QVERIFY_THROWS_EXCEPTION(Error, slow.read(m_blob.size()));
    }

    void uploadsThatTrickle()
    {
        std::deque<HttpClient> uploads;
        while (uploads.size() < 200) {
            HttpClient& upload = uploads.emplace_back(m_broker->port());
            const HttpClient::Headers headers{{"Content-Length", "104857600"}, {"Expect", "100-continue"}};
            QCOMPARE(upload.request("PUT", "/blobs/inbox/c", {}, headers).status, 100);
            upload.write("a");
        }
        QVERIFY(grewLessThan(16));
    }

    void strangersThatSendAllTheyMay()
    {
        std::deque<Wire> strangers;
        while (strangers.size() < 500) {
            strangers.emplace_back(m_broker->port()).write("GET /" + m_blob.first(127 * 1024));
            strangers.emplace_back(m_broker->port())
                .write(QByteArray("AMQP\0\1\0\0\0\4\0\0", 12) + m_blob.first(127 * 1024));
        }
        QVERIFY(grewLessThan(250));
    }
};

BUSBAR_TEST(SlowPeersTest);

} // namespace busbar::test

#include "slow_peers_test.moc"
