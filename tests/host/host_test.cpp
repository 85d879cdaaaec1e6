#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTcpServer>
#include <QTemporaryDir>
#include <QTest>

namespace busbar::host {

using namespace std::chrono_literals;
using test::HttpClient;
using test::RunningBroker;

class HostTest : public QObject {
    Q_OBJECT

    static Options inFolder(const QTemporaryDir& folder)
    {
        Options options = RunningBroker::defaults();
        options.dataFolder = folder.filePath("data");
        return options;
    }

    static std::optional<StartFailure> failureOf(const Options& options)
    {
        std::optional<StartFailure> failure;
        bool hasStarted = false;
        const HostThread thread(options);
        connect(&thread, &HostThread::failed, &thread, [&](const StartFailure& reported) { failure = reported; });
        connect(&thread, &HostThread::started, &thread, [&] { hasStarted = true; });
        return QTest::qWaitFor([&] { return failure || hasStarted; }, 60'000) ? failure : std::nullopt;
    }

    static int statusWith(quint16 port, const QString& key)
    {
        return HttpClient(port).get("/$Resources/queues", {{"Authorization", test::sasToken(key)}}).status;
    }

private slots:
    void everyPortSpeaksEveryProtocol()
    {
        Options options = RunningBroker::defaults();
        options.ports = {0, 0};
        RunningBroker broker(options);
        const QList<quint16> ports = broker.withHost([](Host& host) { return host.ports(); });
        QCOMPARE(ports.size(), 2);

        const QByteArray saslHeader("AMQP\3\1\0\0", 8);
        for (const quint16 port : ports) {
            for (const QString& certificate : {QString(), broker.certificatePath()}) {
                QCOMPARE(HttpClient(port, certificate).get("/health").status, 200);
                HttpClient amqp(port, certificate);
                amqp.write(saslHeader.first(2));
                amqp.write(saslHeader.sliced(2));
                QCOMPARE(amqp.read(8), saslHeader);
            }
        }
    }

    void listensOnBothLoopbackAddresses()
    {
        if (!QTcpServer().listen(QHostAddress::LocalHostIPv6)) {
            QSKIP("This machine has no IPv6.");
        }
        const RunningBroker broker;
        for (const auto address : {QHostAddress::LocalHost, QHostAddress::LocalHostIPv6}) {
            QTcpSocket socket;
            socket.connectToHost(QHostAddress(address), broker.port());
            QVERIFY(socket.waitForConnected());
        }
    }

    void theConnectionStringNamesThePortAndNoSecret()
    {
        const RunningBroker broker;
        ConnectionString expected = ConnectionString::emulator();
        expected.port = broker.port();
        QCOMPARE(broker.connectionString(), expected.toString());

        const QString secret = ConnectionString::parse(broker.ownerConnectionString()).key;
        QCOMPARE(secret.size(), 44);
        QCOMPARE(statusWith(broker.port(), secret), 200);
    }

    void saysWhichPortIsTaken_data()
    {
        QTest::addColumn<QString>("address");
        QTest::newRow("IPv4") << "127.0.0.1";
        QTest::newRow("IPv6") << "::1";
    }

    void saysWhichPortIsTaken()
    {
        QFETCH(QString, address);
        QTcpServer other;
        if (!other.listen(QHostAddress(address))) {
            QSKIP("This machine has no such address.");
        }
        const QTemporaryDir folder;
        Options options = inFolder(folder);
        options.ports = {0, other.serverPort()};
        options.topology = Topology{{{.address = {"orders"}}}};
        const std::optional<StartFailure> failure = failureOf(options);
        QVERIFY(failure && !failure->isFolderInUse());
        QCOMPARE(failure->takenPort, other.serverPort());

        RunningBroker retried(inFolder(folder));
        QVERIFY_THROWS_EXCEPTION(Error, retried.info("orders"));
    }

    void aSecondBrokerOnTheFolderIsToldOfTheFirst()
    {
        const QTemporaryDir folder;
        const Options options = inFolder(folder);
        std::optional<RunningBroker> first(options);
        const std::optional<StartFailure> failure = failureOf(options);
        QVERIFY(failure && failure->isFolderInUse());

        const std::optional<ConnectionString> address = findRunningBroker(*options.dataFolder);
        QVERIFY(address);
        QCOMPARE(address->port, first->port());
        QCOMPARE(statusWith(first->port(), address->key), 200);

        first.reset();
        QVERIFY(!findRunningBroker(*options.dataFolder));
    }

    void aRegeneratedKeyReplacesOnlyItselfAndForGood()
    {
        const QTemporaryDir folder;
        Options options = inFolder(folder);
        options.key = "given";
        QDir().mkpath(*options.dataFolder);
        writeKeys(*options.dataFolder, {randomKey(), randomKey()}); // As the first release wrote them.
        std::optional<RunningBroker> broker(options);
        const RootKeys before = *readKeys(*options.dataFolder);
        const QString localKey = findRunningBroker(*options.dataFolder)->key;
        QCOMPARE(HttpClient(broker->port())
                     .request("POST", "/_busbar/keys/regenerate", "{\"key\": \"secondary\"}",
                              {{"Authorization", "Bearer given"}})
                     .status,
                 200);

        const RootKeys after = *readKeys(*options.dataFolder);
        QCOMPARE(after.primary, before.primary);
        QCOMPARE(statusWith(broker->port(), before.secondary), 401);
        for (const QString& key : {after.secondary, localKey, QString("given")}) {
            QCOMPARE(statusWith(broker->port(), key), 200);
        }
        broker.emplace(inFolder(folder));
        QCOMPARE(statusWith(broker->port(), after.secondary), 200);
        QCOMPARE(statusWith(broker->port(), localKey), 200);
    }

    void aGivenKeyReplacesThePrimaryForOneRun()
    {
        const QTemporaryDir folder;
        Options options = inFolder(folder);
        const QString primary = ConnectionString::parse(RunningBroker(options).ownerConnectionString()).key;

        options.key = "given";
        std::optional<RunningBroker> broker(options);
        QCOMPARE(statusWith(broker->port(), "given"), 200);
        QCOMPARE(statusWith(broker->port(), primary), 401);

        broker.emplace(inFolder(folder));
        QCOMPARE(statusWith(broker->port(), "given"), 401);
        QCOMPARE(statusWith(broker->port(), primary), 200);
    }

    void refusesAKeyThatCannotBeASecret()
    {
        Options options = RunningBroker::defaults();
        for (const char* key : {"", "a;b", "SAS_KEY_VALUE"}) {
            options.key = key;
            const std::optional<StartFailure> failure = failureOf(options);
            QVERIFY(failure && failure->kind == ErrorKind::InvalidArgument);
        }
    }

    void stopsWithClientsWaitingAndKeepsWhatItAcknowledged()
    {
        const QTemporaryDir folder;
        Options options = inFolder(folder);
        options.topology = Topology{{{.address = {"orders"}}, {.address = {"empty"}}}};
        std::optional<RunningBroker> broker(options);
        HttpClient waiting(broker->port());
        waiting.write(waiting.format("POST", "/empty/messages/head?timeout=600"));
        QCOMPARE(HttpClient(broker->port()).request("POST", "/orders/messages", "kept").status, 201);

        broker.reset();
        QVERIFY(waiting.waitForHangUp());

        broker.emplace(options);
        QCOMPARE(HttpClient(broker->port()).request("DELETE", "/orders/messages/head").body, "kept");
    }

    void dropsAPeerThatNeverFinishesItsGreeting_data()
    {
        QTest::addColumn<QByteArray>("sent");
        QTest::newRow("nothing") << QByteArray();
        QTest::newRow("half of AMQP") << QByteArray("AM");
        QTest::newRow("half of TLS") << QByteArray("\x16\x03");
        QTest::newRow("half of HTTP") << QByteArray("GET /health HTTP/1.1\r\nHost: loc");
    }

    void dropsAPeerThatNeverFinishesItsGreeting()
    {
        QFETCH(QByteArray, sent);
        Options options = RunningBroker::defaults();
        options.greetingTime = 50ms;
        const RunningBroker broker(options);
        HttpClient client(broker.port());
        client.write(sent);
        QVERIFY(client.waitForHangUp());
    }
};

BUSBAR_TEST(HostTest);

} // namespace busbar::host

#include "host_test.moc"
