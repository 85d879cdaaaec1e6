#include "engine/engine.h"
#include "http/azure_error.h"
#include "http/server.h"
#include "store/open.h"
#include "support/http_client.h"
#include "support/registry.h"

#include <QSignalSpy>
#include <QTcpServer>
#include <QTemporaryDir>
#include <QTest>

namespace busbar::http {

/// What a route can rely on, with the server on the test's own thread.
class ExchangeTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 60'000;

    QTemporaryDir m_folder;
    std::unique_ptr<engine::Storage> m_storage = store::openFolder(m_folder.path());
    Time m_now = std::chrono::floor<std::chrono::seconds>(wallTime());
    engine::Clock m_clock{[this] { return m_now; }};
    engine::Engine m_engine{*m_storage, m_clock};
    access::Access m_access{m_engine, RootKeys::random(), access::EmulatorKey::Loopback};
    RequestLog m_log{m_access};
    QPointer<Exchange> m_exchange;
    Server m_server{
        m_engine, Gate(m_access, {}),
        Router({{Credentials::Token,
                 azureRefusal,
                 {{"GET", "wait/{first}/{rest...}/end", [this](Exchange& exchange) { m_exchange = &exchange; }},
                  {"GET", "throw", [](Exchange&) { throw std::out_of_range("unforeseen"); }}}}}),
        m_log, Duration(patience)};
    QTcpServer m_listener;
    QTcpSocket* m_served = nullptr;
    QTcpSocket m_client;

    void ask(const QByteArray& path, const QByteArray& token = test::sasToken("SAS_KEY_VALUE"))
    {
        m_client.write("GET " + path + " HTTP/1.1\r\nAuthorization: " + token + "\r\n\r\n");
    }

    bool openExchange()
    {
        ask("/WAIT/a%2Fb/c/d%20e/end/?%24Top=5");
        return QTest::qWaitFor([&] { return !m_exchange.isNull(); }, patience);
    }

    bool hasReceived(const QByteArray& ending)
    {
        return QTest::qWaitFor([&] { return m_client.peek(m_client.bytesAvailable()).endsWith(ending); }, patience);
    }

private slots:
    void initTestCase() { QVERIFY(m_listener.listen(QHostAddress::LocalHost)); }

    void init()
    {
        m_client.connectToHost(QHostAddress::LocalHost, m_listener.serverPort());
        QVERIFY(m_client.waitForConnected(patience) && m_listener.waitForNewConnection(patience));
        m_served = m_listener.nextPendingConnection();
        serve({m_served, true, false, [this] { m_served->disconnectFromHost(); }, {}}, m_server);
    }

    void cleanup()
    {
        m_client.abort();
        delete m_served;
    }

    void theRequestComesTakenApart()
    {
        QVERIFY(openExchange());
        const Request& request = m_exchange->request();
        QCOMPARE(request.captures.value("first"), "a/b");
        QCOMPARE(request.captures.value("rest"), "c/d e");
        QCOMPARE(request.number(u"$top"), 5);
        QVERIFY(request.grant.allows("", Right::Manage));
    }

    void anAnswerWaitsForTheDisk()
    {
        QVERIFY(openExchange());
        m_engine.create({.address = {"orders"}});
        std::optional<qint64> writtenBeforeCommit;
        m_engine.whenDurable({this, [&](const Result<>&) {
                                  writtenBeforeCommit = m_served->bytesToWrite() + m_client.bytesAvailable();
                              }});
        m_exchange->respond({.body = "done"});
        QCOMPARE(m_served->bytesToWrite(), 0);
        QVERIFY(hasReceived("done"));
        QCOMPARE(writtenBeforeCommit, 0);
    }

    void onlyTheFirstAnswerCounts()
    {
        QVERIFY(openExchange());
        m_exchange->respond({.body = "first"});
        m_exchange->respond({.body = "second"});
        QTRY_VERIFY_WITH_TIMEOUT(m_exchange.isNull(), patience);
        QVERIFY(hasReceived("first"));
    }

    void aHeaderCannotBreakOutOfItsLine()
    {
        QVERIFY(openExchange());
        m_exchange->respond({.contentType = "a\r\nSet-Cookie: b", .body = "done"});
        QVERIFY(hasReceived("done"));
        QVERIFY(m_client.readAll().contains("\r\nContent-Type: a  Set-Cookie: b\r\n"));
    }

    void itEndsWhenTheClientLeaves()
    {
        QVERIFY(openExchange());
        m_client.abort();
        QTRY_VERIFY_WITH_TIMEOUT(m_exchange.isNull(), patience);
    }

    void anUnforeseenExceptionIsAnAnswer()
    {
        ask("/throw");
        QVERIFY(hasReceived("</Error>"));
        QVERIFY(m_client.readAll().startsWith("HTTP/1.1 500"));
    }

    void aStreamSaysWhenItHasCaughtUp()
    {
        QVERIFY(openExchange());
        QSignalSpy caughtUp(m_exchange.data(), &Exchange::caughtUp);
        m_exchange->beginStream("text/event-stream");
        m_exchange->stream("data: 1\n\n");
        QVERIFY(m_exchange->isBehind());
        QVERIFY(caughtUp.wait(patience));
        QVERIFY(!m_exchange->isBehind());
        QVERIFY(hasReceived("\r\n\r\ndata: 1\n\n"));

        m_exchange->fail(Error(ErrorKind::Internal, "The end."));
        QTRY_COMPARE_WITH_TIMEOUT(m_client.state(), QAbstractSocket::UnconnectedState, patience);
    }

    void aStreamEndsWithItsToken()
    {
        ask("/wait/a/b/end", "Bearer " + test::entraToken(m_now + std::chrono::seconds(1)));
        QTRY_VERIFY_WITH_TIMEOUT(m_exchange, patience);
        m_exchange->beginStream("text/event-stream");
        QTRY_COMPARE_WITH_TIMEOUT(m_client.state(), QAbstractSocket::UnconnectedState, patience);
    }
};

BUSBAR_TEST(ExchangeTest);

} // namespace busbar::http

#include "exchange_test.moc"
