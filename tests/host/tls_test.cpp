#include "host/x509.h"
#include "support/http_client.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QSslCertificateExtension>
#include <QTemporaryDir>
#include <QTest>

namespace busbar::host {

using test::HttpClient;
using test::RunningBroker;

class TlsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_own;

    Options withFiles(const QString& certificate, const QString& privateKey) const
    {
        Options options = RunningBroker::defaults();
        options.certificate = {m_own.filePath(certificate), m_own.filePath(privateKey)};
        return options;
    }

private slots:
    void initTestCase()
    {
        const PemPair own = makeLocalhostCertificate();
        writePrivateFile(m_own.filePath("own.pem"), own.certificate);
        writePrivateFile(m_own.filePath("own.key"), own.privateKey);
        writePrivateFile(m_own.filePath("other.key"), makeLocalhostCertificate().privateKey);
    }

    void theCertificateIsALeafForThisMachine()
    {
        const QSslCertificate certificate(test::contentsOf(m_own.filePath("own.pem")));
        QStringList names = certificate.subjectAlternativeNames().values();
        names.sort();
        QCOMPARE(names, QStringList({"127.0.0.1", "::1", "localhost"}));

        const QList<QSslCertificateExtension> extensions = certificate.extensions();
        const auto constraints = std::ranges::find(extensions, "basicConstraints", &QSslCertificateExtension::name);
        QVERIFY(constraints != extensions.end() && constraints->isCritical());
        QCOMPARE(constraints->value().toMap().value("ca"), QVariant(false));
    }

    void itIsMadeOnFirstNeedAndKept()
    {
        const QTemporaryDir folder;
        Options options = RunningBroker::defaults();
        options.dataFolder = folder.path();
        std::optional<RunningBroker> broker(options);
        QVERIFY(!QFile::exists(folder.filePath("localhost.pem")));

        // A client that trusts another certificate fails, but has made the need known.
        QVERIFY_THROWS_EXCEPTION(Error, HttpClient(broker->port(), m_own.filePath("own.pem")).get("/health"));
        const QByteArray made = test::contentsOf(folder.filePath("localhost.pem"));
        QVERIFY(!made.contains("PRIVATE"));
#ifndef Q_OS_WIN
        QVERIFY(
            !QFile::permissions(folder.filePath("localhost.key")).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
#endif

        broker.emplace(options);
        QCOMPARE(test::contentsOf(broker->certificatePath()), made);
        QCOMPARE(HttpClient(broker->port(), broker->certificatePath()).get("/health").status, 200);
    }

    void aDamagedOneIsMadeAfresh()
    {
        const QTemporaryDir folder;
        writePrivateFile(folder.filePath("localhost.pem"), "damaged");
        writePrivateFile(folder.filePath("localhost.key"), "damaged");
        Options options = RunningBroker::defaults();
        options.dataFolder = folder.path();
        RunningBroker broker(options);
        QCOMPARE(HttpClient(broker.port(), broker.certificatePath()).get("/health").status, 200);
    }

    void inMemoryItLeavesNothingBehind()
    {
        std::optional<RunningBroker> broker(std::in_place);
        const QFileInfo file(broker->certificatePath());
        QCOMPARE(file.dir().entryList(QDir::Files), QStringList{"localhost.pem"});
        broker.reset();
        QVERIFY(!file.dir().exists());
    }

    void servesTheUsersOwn()
    {
        RunningBroker broker(withFiles("own.pem", "own.key"));
        QCOMPARE(broker.certificatePath(), m_own.filePath("own.pem"));
        const auto response = HttpClient(broker.port(), m_own.filePath("own.pem")).get("/$Resources/queues");
        QVERIFY(response.body.contains("<id>https://localhost:"));
    }

    void saysWhatIsWrongWithTheUsersOwn_data()
    {
        QTest::addColumn<QString>("certificate");
        QTest::addColumn<QString>("privateKey");
        QTest::addColumn<QString>("cause");
        QTest::newRow("missing") << "none.pem" << "own.key" << "none.pem";
        QTest::newRow("swapped") << "own.key" << "own.pem" << "certificate is not in PEM form";
        QTest::newRow("no key") << "own.pem" << "own.pem" << "key is not in PEM form";
        QTest::newRow("another's key") << "own.pem" << "other.key" << "does not belong";
    }

    void saysWhatIsWrongWithTheUsersOwn()
    {
        QFETCH(QString, certificate);
        QFETCH(QString, privateKey);
        QFETCH(QString, cause);
        try {
            const RunningBroker broker(withFiles(certificate, privateKey));
            QFAIL("It started.");
        } catch (const Error& error) {
            QVERIFY2(error.message().contains(cause), error.what());
        }
    }

    void carriesMoreThanItsBuffersHold()
    {
        RunningBroker broker(Topology{{{.address = {"large"}, .settings = {.maxMessageSizeInKilobytes = 10'240}}}});
        HttpClient client(broker.port(), broker.certificatePath());
        const QByteArray body = QByteArray("0123456789").repeated(500'000);
        QCOMPARE(client.request("POST", "/large/messages", body).status, 201);
        QVERIFY(client.request("DELETE", "/large/messages/head").body == body);
    }
};

BUSBAR_TEST(TlsTest);

} // namespace busbar::host

#include "tls_test.moc"
