#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::http {

using test::HttpClient;

class HttpServerTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<HttpClient> m_client;

private slots:
    void init()
    {
        host::Options options = test::RunningBroker::defaults();
        options.allowedHosts = {"Bus"};
        options.topology = Topology{{{.address = {"orders"}}, {.address = {"empty"}}}};
        m_broker.emplace(options);
        m_client.emplace(m_broker->port());
    }

    void healthNeedsNoCredentials()
    {
        const auto response = m_client->get("/health", {{"Authorization", ""}});
        QCOMPARE(response.status, 200);
        QCOMPARE(response.body, R"({"status":"healthy","message":"Service is healthy."})");

        m_client->write(m_client->format("HEAD", "/health"));
        QVERIFY(m_client->readUntil("\r\n\r\n").startsWith("HTTP/1.1 200 OK"));
        QCOMPARE(m_client->get("/health").body, response.body);
    }

    void answersPipelinedRequestsInOrder()
    {
        m_client->write(m_client->format("DELETE", "/empty/messages/head") +
                        m_client->format("POST", "/orders/messages", "second") +
                        m_client->format("GET", "/$Resources/queues", {}, {{"Authorization", ""}}) +
                        m_client->format("DELETE", "/orders/messages/head"));
        QCOMPARE(HttpClient(m_broker->port()).request("POST", "/empty/messages", "first").status, 201);

        QCOMPARE(m_client->readResponse().body, "first");
        QCOMPARE(m_client->readResponse().status, 201);
        QCOMPARE(m_client->readResponse().status, 401);
        QCOMPARE(m_client->readResponse().body, "second");
    }

    void answersEverythingToAClientThatReadsLate()
    {
        const int count = 2000;
        m_client->write(m_client->format("GET", "/$Resources/queues").repeated(count));
        for (int i = 0; i < count; ++i) {
            QCOMPARE(m_client->readResponse().status, 200);
        }
    }

    void readsARequestInAnyPieces()
    {
        const QByteArray request =
            m_client->format("POST", "/orders/messages", "3\r\nabc\r\n2;x=y\r\nde\r\n0\r\nLate: 1\r\n\r\n",
                             {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}});
        HttpClient other(m_broker->port());
        for (const char byte : request) {
            m_client->write(QByteArray(1, byte));
            other.get("/health"); // By now the broker has seen the byte.
        }
        QCOMPARE(m_client->readResponse().status, 201);
        const auto received = m_client->request("DELETE", "/orders/messages/head");
        QCOMPARE(received.body, "abcde");
        QVERIFY(received.header("Late").isNull());
    }

    void closesWhenAsked()
    {
        QCOMPARE(m_client->get("/health").header("Connection"), "keep-alive");
        m_client->write("GET /health HTTP/1.0\r\n\r\n");
        QCOMPARE(m_client->readResponse().header("Connection"), "close");
        QVERIFY(m_client->waitForHangUp());
    }

    void asksForTheBodyOnlyIfItWillTakeIt()
    {
        HttpClient::Headers headers{{"Expect", "100-continue"}, {"Content-Length", "5"}};
        m_client->write(m_client->format("POST", "/orders/messages", {}, headers));
        QCOMPARE(m_client->readResponse().status, 100);
        m_client->write("hello");
        QCOMPARE(m_client->readResponse().status, 201);

        headers["Authorization"] = test::sasToken("wrong");
        QCOMPARE(m_client->request("POST", "/orders/messages", {}, headers).status, 401);
    }

    void refusesALargeBodyBeforeItIsSent()
    {
        const auto response = m_client->request("PUT", "/new", {}, {{"Content-Length", "1000000000000"}});
        QCOMPARE(response.status, 413);
        QVERIFY(response.body.contains("1048576 bytes"));
    }

    void aClientThatSendsItAnywayStillGetsTheRefusal()
    {
        const QByteArray large(8 * 1024 * 1024, 'x');
        QCOMPARE(m_client->request("PUT", "/new", large).status, 413);
        const HttpClient::Headers chunked{{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}};
        QCOMPARE(m_client->request("PUT", "/new", "800000\r\n" + large + "\r\n0\r\n\r\n", chunked).status, 413);
    }

    void refusesWhatIsNotSoundHttp_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<int>("status");
        const QByteArray post =
            "POST /orders/messages HTTP/1.1\r\nAuthorization: " + test::sasToken("SAS_KEY_VALUE") + "\r\n";
        const QByteArray chunked = post + "Transfer-Encoding: chunked\r\n";
        QTest::newRow("words") << QByteArray("hello there\r\n\r\n") << 400;
        QTest::newRow("no path") << QByteArray("OPTIONS * HTTP/1.1\r\n\r\n") << 400;
        QTest::newRow("no route") << QByteArray("PATCH /orders HTTP/1.1\r\n\r\n") << 404;
        QTest::newRow("bad header") << QByteArray(post + "no colon\r\n\r\n") << 400;
        QTest::newRow("bad host") << QByteArray(post + "Host: a b\r\n\r\n") << 400;
        QTest::newRow("negative length") << QByteArray(post + "Content-Length: -1\r\n\r\n") << 400;
        QTest::newRow("two lengths") << QByteArray(post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab") << 400;
        QTest::newRow("length and chunks") << QByteArray(chunked + "Content-Length: 5\r\n\r\n0\r\n\r\n") << 400;
        QTest::newRow("other coding") << QByteArray(post + "Transfer-Encoding: gzip\r\n\r\n") << 501;
        QTest::newRow("bad chunk") << QByteArray(chunked + "\r\nxyz\r\n") << 400;
        QTest::newRow("endless head") << QByteArray(post + "A: " + QByteArray(200'000, 'a')) << 431;
        QTest::newRow("endless chunk line") << QByteArray(chunked + "\r\n1;" + QByteArray(200'000, 'a')) << 431;
    }

    void refusesWhatIsNotSoundHttp()
    {
        QFETCH(QByteArray, request);
        m_client->write(request);
        const auto response = m_client->readResponse();
        QTEST(response.status, "status");
        QVERIFY(response.body.startsWith("<Error><Code>"));
        QCOMPARE(m_broker->info("orders").counts.active, 0);
    }

    void aWebPageGetsNothing_data()
    {
        QTest::addColumn<QByteArray>("host");
        QTest::addColumn<QByteArray>("origin");
        QTest::addColumn<int>("status");
        const auto row = [](const char* name, const QByteArray& host, const QByteArray& origin, int status) {
            QTest::newRow(name) << host << origin << status;
        };
        row("localhost", "LOCALHOST:5672", "", 200);
        row("IPv4", "192.0.2.1", "", 200);
        row("IPv6", "[::1]:5672", "", 200);
        row("allowed name", "bus:5672", "", 200);
        row("rebound name", "page.example:5672", "", 403);
        row("rebound name and its origin", "page.example", "http://page.example", 403);
        row("a name that starts alike", "localhost.page.example", "", 403);
        row("foreign origin", "localhost:5672", "https://page.example", 403);
        row("another local port", "localhost:5672", "http://localhost:3000", 403);
        row("sandboxed page", "localhost:5672", "null", 403);
    }

    void aWebPageGetsNothing()
    {
        QFETCH(QByteArray, host);
        QFETCH(QByteArray, origin);
        for (const char* path : {"/health", "/$Resources/queues", "/_busbar/entities"}) {
            const auto response = m_client->get(path, {{"Host", host}, {"Origin", origin}});
            QTEST(response.status, "status");
            QVERIFY(response.header("Access-Control-Allow-Origin").isNull());
        }
    }

    void aBareKeyOpensOnlyTheControlApi()
    {
        const QByteArray key = ConnectionString::parse(m_broker->ownerConnectionString()).key.toUtf8();
        QCOMPARE(m_client->get("/_busbar/entities", {{"Authorization", "Bearer " + key}}).status, 200);
        QCOMPARE(m_client->get("/_busbar/entities", {{"Authorization", "Bearer x" + key}}).status, 401);
        QCOMPARE(m_client->get("/orders", {{"Authorization", "Bearer " + key}}).status, 401);
    }

    void anEntraTokenOpensEveryApi()
    {
        m_client->defaultHeaders["Authorization"] = "Bearer " + test::entraToken(wallTime() + std::chrono::hours(1));
        QCOMPARE(m_client->get("/orders").status, 200);
        QCOMPARE(m_client->request("POST", "/orders/messages").status, 201);
        QCOMPARE(m_client->get("/_busbar/entities").status, 200);
    }
};

BUSBAR_TEST(HttpServerTest);

} // namespace busbar::http

#include "http_server_test.moc"
