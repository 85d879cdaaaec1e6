#include "capped_broker.h"
#include "support/registry.h"

#include <QTest>

namespace busbar::test {

/// An HTTP client that goes past each limit is told which, before it has sent its body.
class HttpPeersTest : public QObject {
    Q_OBJECT

private slots:
    void aBodyIsRefusedByItsAnnouncedSize_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<int>("limit");
        QTest::addColumn<int>("status");
        const auto row = [](const char* request, int limit, int status = 413) {
            QTest::newRow(request) << QByteArray(request) << limit << status;
        };
        row("GET /health", 16 << 10);
        row("POST /orders/messages", 256 << 10, 403);
        row("PUT /orders", 1 << 20);
        row("PUT /_busbar/flows", 1 << 20);
        row("POST /_busbar/send/orders", (16 << 20) + (512 << 10));
        row("POST /_busbar/apply", 64 << 20);
        row("PUT /blobs/inbox/a", 100 << 20);
    }

    void aBodyIsRefusedByItsAnnouncedSize()
    {
        const QFETCH(QByteArray, request);
        const QFETCH(int, limit);
        const CappedBroker broker;
        const auto announce = [&](qint64 size) {
            return HttpClient(broker.port())
                .request(request.split(' ').first(), request.split(' ').last(), {},
                         {{"Content-Length", QByteArray::number(size)}, {"Expect", "100-continue"}});
        };
        QCOMPARE(announce(limit).status, 100);
        const HttpResponse refusal = announce(limit + 1);
        QTEST(refusal.status, "status");
        QVERIFY(request == "GET /health" || refusal.body.contains("limit of " + QByteArray::number(limit) + " bytes"));
    }

    void aHeadIsBoundedInSizeAndCount()
    {
        CappedBroker broker;
        const auto answerTo = [&](const QByteArray& headers) {
            HttpClient client(broker.port());
            client.write("GET /health HTTP/1.1\r\n" + headers + "\r\n");
            const HttpResponse response = client.readResponse();
            return QByteArray::number(response.status) + ' ' + response.body;
        };
        const QByteArray longLine = "a: " + QByteArray(1000, 'a') + "\r\n";
        QVERIFY(answerTo(longLine.repeated(130)).startsWith("200"));
        QVERIFY(answerTo(longLine.repeated(4000)).startsWith("431"));
        QVERIFY(answerTo(longLine.repeated(131)).contains("over 128 KiB"));
        QVERIFY(answerTo(QByteArray("a: b\r\n").repeated(10'000)).startsWith("200"));
        QVERIFY(answerTo(QByteArray("a: b\r\n").repeated(10'001)).contains("more than 10000 headers"));
        broker.serveBystander();
    }

    void aBodyInChunksIsRefusedOnceItPassesTheLimit()
    {
        CappedBroker broker;
        HttpClient client(broker.port());
        const QByteArray chunk = "400\r\n" + QByteArray(1024, 'x') + "\r\n";
        client.write(client.format("POST", "/orders/messages", chunk.repeated(257),
                                   {{"Content-Length", ""}, {"Transfer-Encoding", "chunked"}}));
        QVERIFY(client.readResponse().body.contains("limit of 262144 bytes"));
        broker.serveBystander();
    }

    void aStrangerGainsNoTimeByTrickling_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::newRow("head") << QByteArray("GET /health HTTP/1.1\r\nA: ");
        QTest::newRow("body") << QByteArray("GET /health HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;");
    }

    void aStrangerGainsNoTimeByTrickling()
    {
        const QFETCH(QByteArray, start);
        host::Options options = RunningBroker::defaults();
        options.greetingTime = std::chrono::milliseconds(300);
        const RunningBroker broker(options);
        Wire stranger(broker);
        QSslSocket& socket = stranger.socket();
        socket.write(start);
        const auto isClosed = [&] {
            socket.write("a");
            return socket.state() == QAbstractSocket::UnconnectedState;
        };
        QVERIFY(QTest::qWaitFor(isClosed, 60'000));
        QCOMPARE(socket.bytesAvailable(), 0);
    }
};

BUSBAR_TEST(HttpPeersTest);

} // namespace busbar::test

#include "http_peers_test.moc"
