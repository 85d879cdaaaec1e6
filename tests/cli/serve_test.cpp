#include "model/connection_string.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/shop.h"
#include "topology/files.h"

#include <QStandardPaths>
#include <QTcpServer>
#include <QTest>

#include <csignal>

using namespace busbar;
using test::ProgramRun;
using test::runBusbar;

class ServeTest : public QObject {
    Q_OBJECT

private:
    QString data() const { return m_folder->filePath("data"); }

    QString writeTopology(const QByteArray& contents) const
    {
        QFile file(m_folder->filePath("topology.json"));
        if (!file.open(QIODevice::WriteOnly) || file.write(contents) < 0) {
            throw Error(ErrorKind::Storage, file.errorString());
        }
        return file.fileName();
    }

    QString shopFile() const { return writeTopology(topology::toBusbarJson(test::shopTopology())); }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void theReadyLineHoldsThePublicKeyAndIsAllThatIsPrinted()
    {
        test::Program broker;
        const QString ready = broker.serve({"--memory", "--topology", shopFile(), "--key", "my-secret"});
        QCOMPARE(ConnectionString::parse(ready).key, emulatorKey);
        QCOMPARE(runBusbar({"send", "invoices", "--connection", ready}).status, 0);
        QCOMPARE(runBusbar({"keys", "--connection", ready}).status, 1);
        QCOMPARE(runBusbar({"keys", "--connection", QString(ready).replace("SAS_KEY_VALUE", "my-secret")}).status, 0);

        broker.process().kill();
        const ProgramRun run = broker.finish();
        QCOMPARE(run.output, "");
        QVERIFY2(run.errors.contains("5 created"), run.errors);
        QVERIFY(!run.errors.contains("my-secret"));
    }

    void thePublicKeyCanBeTurnedOff()
    {
        test::Program broker;
        const QString ready = broker.serve({"--data", data(), "--emulator-key", "off"});
        QCOMPARE(runBusbar({"list", "--connection", ready}).status, 1);
        QCOMPARE(runBusbar({"list", "--data", data()}).status, 0);
    }

    void aSecondBrokerOnTheFolderIsRefused()
    {
        test::Program first;
        first.serve({"--data", data()});
        const ProgramRun second = runBusbar({"serve", "--port", "0", "--data", data()});
        QCOMPARE(second.status, 1);
        QCOMPARE(second.output, "");
        QVERIFY2(second.errors.contains(data().toUtf8()) && second.errors.contains("--data"), second.errors);
        QCOMPARE(runBusbar({"list", "--data", data()}).status, 0);
    }

    void aTakenPortIsNamed()
    {
        QTcpServer other;
        QVERIFY(other.listen(QHostAddress::LocalHost));
        const QByteArray port = QByteArray::number(other.serverPort());
        const ProgramRun run = runBusbar({"serve", "--memory", "--port", port});
        QCOMPARE(run.status, 1);
        QVERIFY2(run.errors.contains(port) && run.errors.contains("--port"), run.errors);
    }

    void aBadTopologyStopsItBeforeAnythingIsWritten()
    {
        const QString file = writeTopology(R"({"busbarTopology": 1, "queues": [{"name": "q", "lock": "1 s"}]})");
        const ProgramRun run = runBusbar({"serve", "--port", "0", "--data", data(), "--topology", file});
        QCOMPARE(run.status, 1);
        QCOMPARE(run.output, "");
        QVERIFY2(run.errors.contains(file.toUtf8() + ": queue 'q'"), run.errors);
        QVERIFY(!QFile::exists(data()));
    }

    void whatWasAcknowledgedSurvivesAKill()
    {
        test::Program killed;
        killed.serve({"--data", data(), "--topology", shopFile()});
        for (const char* body : {"taken", "kept"}) {
            QCOMPARE(runBusbar({"send", "invoices", body, "--data", data()}).status, 0);
        }
        QCOMPARE(runBusbar({"send", "orders", "dead", "-p", "total=9", "--data", data()}).status, 0);
        QCOMPARE(runBusbar({"receive", "invoices", "--body", "--data", data()}).output, "taken");
        killed.process().kill();
        QCOMPARE(killed.finish().status, -1);
        QVERIFY(runBusbar({"list", "--data", data()}).errors.contains("No broker is running"));

        test::Program restarted;
        restarted.serve({"--data", data()});
        QCOMPARE(runBusbar({"peek", "invoices", "--body", "--data", data()}).output, "kept");
        QCOMPARE(runBusbar({"peek", "orders/subscriptions/large", "--dead-letters", "--body", "--data", data()}).output,
                 "dead");
        QCOMPARE(runBusbar({"topology", "export", "--data", data()}).output,
                 topology::toBusbarJson(test::shopTopology()));
    }

    void itServesTheUsersCertificate()
    {
        if (QStandardPaths::findExecutable("openssl").isEmpty()) {
            QSKIP("The openssl program is absent.");
        }
        const QString certificate = m_folder->filePath("own.pem");
        const QString key = m_folder->filePath("own.key");
        test::Program openssl;
        openssl.process().setProgram("openssl");
        openssl.start({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-subj",
                       "/CN=localhost", "-out", certificate, "-keyout", key});
        QCOMPARE(openssl.finish().status, 0);
        test::Program broker;
        broker.serve({"--data", data(), "--certificate", certificate, "--private-key", key});
        const Json keys = runBusbar({"keys", "--json", "--data", data()}).jsonLines().at(0);
        QCOMPARE(fromJson<QString>(keys["certificatePath"]), certificate);

        test::Program client;
        client.setVariable("SSL_CERT_FILE", certificate);
        client.start({"clock", "--connection", fromJson<QString>(keys["tlsConnectionString"])});
        const ProgramRun run = client.finish();
        QVERIFY2(run.status == 0, run.errors);
    }

#ifdef Q_OS_LINUX
    void aSignalStopsItCleanly()
    {
        for (const int signal : {SIGTERM, SIGINT}) {
            test::Program broker;
            broker.serve({"--data", data(), "--topology", shopFile()});
            QCOMPARE(runBusbar({"send", "invoices", "x", "--data", data()}).status, 0);
            QCOMPARE(runBusbar({"peek", "invoices", "--body", "--data", data()}).output,
                     signal == SIGTERM ? "x" : "x\nx");
            QCOMPARE(kill(static_cast<pid_t>(broker.process().processId()), signal), 0);
            QCOMPARE(broker.finish().status, 0);
        }
    }

    void memoryTouchesNoFolderAndTheDefaultFolderIsFound()
    {
        test::Program inMemory;
        inMemory.setVariable("XDG_DATA_HOME", m_folder->path());
        inMemory.serve({"--memory"});
        QVERIFY(QDir(m_folder->path()).isEmpty());

        test::Program durable;
        durable.setVariable("XDG_DATA_HOME", m_folder->path());
        const QString ready = durable.serve({});
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 1);
        test::Program client;
        client.setVariable("XDG_DATA_HOME", m_folder->path());
        client.start({"keys", "--json"});
        const auto found = fromJson<QString>(client.finish().jsonLines().at(0)["primaryConnectionString"]);
        QCOMPARE(ConnectionString::parse(found).port, ConnectionString::parse(ready).port);
    }
#endif
};

BUSBAR_TEST(ServeTest);

#include "serve_test.moc"
