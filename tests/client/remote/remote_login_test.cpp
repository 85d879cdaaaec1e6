#include "remote_shop.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QSaveFile>
#include <QTemporaryDir>

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;
using client::RemoteTarget;
using test::Messages;

namespace {

/// The only `az` on the PATH while it lives. It notes its arguments and prints what it has been given.
class StandInAz {
public:
    StandInAz() : m_path(qgetenv("PATH"))
    {
#ifdef Q_OS_WIN
        write("az.cmd", "@echo %*>> \"%~dp0calls\"\r\n@call \"%~dp0answer.cmd\"\r\n");
#else
        write("az", "#!/bin/sh\necho \"$*\" >> \"${0%/*}/calls\"\n. \"${0%/*}/answer.cmd\"\n");
        QFile::setPermissions(m_folder.filePath("az"), QFile::ReadOwner | QFile::ExeOwner);
#endif
        qputenv("PATH", QDir::toNativeSeparators(m_folder.path()).toLocal8Bit());
    }
    ~StandInAz() { qputenv("PATH", m_path); }
    Q_DISABLE_COPY_MOVE(StandInAz)

    /// As versions before 2.54 do, or as later ones.
    void grant(Duration life, bool isOld = false)
    {
        const qint64 expiry = std::chrono::ceil<std::chrono::seconds>(wallTime() + life).time_since_epoch().count();
        const QByteArray claims = "{\"exp\":" + QByteArray::number(expiry) + '}';
        const QByteArray token = "eyJ9." + claims.toBase64(QByteArray::Base64UrlEncoding) + ".c2ln";
        const QByteArray local = QDateTime::fromSecsSinceEpoch(expiry).toString("yyyy-MM-dd HH:mm:ss.000000").toUtf8();
        const QByteArray seconds = isOld ? "" : ",\"expires_on\":" + QByteArray::number(expiry);
        answer("{\"accessToken\":\"" + token + "\",\"expiresOn\":\"" + local + '"' + seconds + '}', 0);
    }

    void answer(const QByteArray& text, int status)
    {
        const QByteArray stream = status == 0 ? "" : " >&2";
#ifdef Q_OS_WIN
        write("answer.cmd", "@echo " + text + stream + "\r\n@exit " + QByteArray::number(status));
#else
        write("answer.cmd", "echo '" + text + '\'' + stream + "\nexit " + QByteArray::number(status));
#endif
    }

    void uninstall() { QVERIFY(QDir(m_folder.path()).removeRecursively()); }
    QList<QByteArray> calls() const { return test::contentsOf(m_folder.filePath("calls")).trimmed().split('\n'); }

private:
    void write(const QString& name, const QByteArray& text)
    {
        QSaveFile file(m_folder.filePath(name));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) > 0 && file.commit());
    }

    QTemporaryDir m_folder;
    QByteArray m_path;
};

void logIn(test::RemoteShop& shop, const QString& more = {})
{
    const QString text = QString("Endpoint=sb://localhost:%1;Authentication=AzureCli;").arg(shop.broker.port());
    shop.connect(RemoteTarget::parse(text + more, shop.broker.certificatePath()));
}

/// Whether a waiting receive, which the broker ends when its token runs out, lasts beyond that time.
bool outlives(test::RemoteShop& shop, Time expiry)
{
    const Address invoices{"invoices"};
    test::Answer<Messages> waiting;
    shop.space->receive(invoices, 1, 10min, waiting.reply());
    if (QTest::qWaitFor([&] { return waiting.hasArrived() || wallTime() > expiry + 1500ms; }, 60'000) &&
        !waiting.hasArrived()) {
        shop.send(invoices, test::numbered(1));
    }
    return waiting.value().size() == 1;
}

} // namespace

class RemoteLoginTest : public QObject {
    Q_OBJECT

private:
    using Infos = std::vector<EntityInfo>;

private slots:
    void readsWhatUsersPaste()
    {
        const RemoteTarget portal = RemoteTarget::parse(
            " Endpoint=sb://Contoso.servicebus.windows.net/;SharedAccessKeyName=root;SharedAccessKey=a2V5=\r\n");
        QCOMPARE(portal.name(), "contoso.servicebus.windows.net");
        QCOMPARE(portal.connection.key, "a2V5=");
        QCOMPARE(RemoteTarget::parse(portal.toString()), portal);

        for (const char* text :
             {"contoso.servicebus.windows.net", "https://contoso.servicebus.windows.net:443/",
              "Endpoint=sb://contoso.servicebus.windows.net;authentication=azurecli;TenantId=a.example"}) {
            const RemoteTarget login = RemoteTarget::parse(text);
            QVERIFY(login.usesAzureLogin && RemoteTarget::isImplied(text));
            QCOMPARE(login.amqpPort(), 5671);
            QCOMPARE(login.administrationUrl(), QUrl("https://contoso.servicebus.windows.net"));
            QCOMPARE(RemoteTarget::parse(login.toString()), login);
        }

        const QString emulator = ConnectionString::emulator().toString();
        QVERIFY(!RemoteTarget::isImplied(emulator));
        QCOMPARE(RemoteTarget::parse(emulator).amqpPort(), 5672);
        QCOMPARE(RemoteTarget::parse(emulator).administrationUrl(), QUrl("http://localhost:5300"));
    }

    void refusesWhatWouldLeakTheLogin()
    {
        for (const char* text :
             {"", "servicebus.windows.net.example", "Endpoint=sb://localhost;Authentication=Password",
              "Endpoint=sb://localhost;Authentication=AzureCli;UseDevelopmentEmulator=true",
              "Endpoint=sb://localhost;Authentication=AzureCli;TenantId=a&b",
              "Endpoint=sb://localhost;Authentication=AzureCli;AdministrationPort=x"}) {
            QCOMPARE(test::errorThrownBy([&] { RemoteTarget::parse(text); }).kind(), ErrorKind::InvalidArgument);
        }
    }

    void oneTokenFromAzServesBothProtocols_data()
    {
        QTest::addColumn<bool>("isOld");
        QTest::newRow("expires_on") << false;
        QTest::newRow("only expiresOn") << true;
    }

    void oneTokenFromAzServesBothProtocols()
    {
        QFETCH(bool, isOld);
        StandInAz az;
        az.grant(1h, isOld);
        test::RemoteShop shop;
        logIn(shop, "TenantId=contoso.example");
        test::Answer<Infos> entities;
        shop.space->entities(entities.reply());
        shop.send({"invoices"}, test::numbered(1));
        QCOMPARE(entities.value().size(), 5U);
        QCOMPARE(az.calls(), QList<QByteArray>{"account get-access-token --output json --resource "
                                               "https://servicebus.azure.net --tenant contoso.example"});
    }

    void whatAzSaysIsPassedOnAndTheNextCallAsksAgain()
    {
        StandInAz az;
        test::RemoteShop shop;
        logIn(shop);
        az.answer("ERROR: Please run az login to setup account.", 1);
        const Error error = shop.refusal<Infos>(&Namespace::entities);
        QCOMPARE(error.kind(), ErrorKind::Unauthorized);
        QVERIFY2(error.message().contains("Please run az login"), error.what());

        az.answer("not JSON", 0);
        QVERIFY(shop.refusal<Infos>(&Namespace::entities).message().contains("printed no token"));
        az.grant(1h);
        QCOMPARE(shop.ask<Infos>(&Namespace::entities).size(), 5U);

        az.uninstall();
        logIn(shop);
        QVERIFY(shop.refusal<Infos>(&Namespace::entities).message().contains("not on the PATH"));
    }

    void aTokenFromAzIsRenewedUnderAnOpenLink()
    {
        StandInAz az;
        test::RemoteShop shop;
        logIn(shop);
        az.grant(5s);
        const Time expiry = wallTime() + 6s;
        shop.peek({"invoices"});
        az.grant(1h);
        QVERIFY(outlives(shop, expiry));
        QCOMPARE(az.calls().size(), 2);
    }

    void aSignedTokenIsRenewedUnderAnOpenLink()
    {
        client::RemoteTiming timing = test::quickTiming;
        timing.tokenLife = 4s;
        test::RemoteShop shop(test::shopTopology(), timing);
        shop.peek({"invoices"});
        QVERIFY(outlives(shop, wallTime() + 5s));
    }
};

BUSBAR_TEST(RemoteLoginTest);

#include "remote_login_test.moc"
