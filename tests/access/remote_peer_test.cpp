#include "amqp/wire.h"
#include "guarded_broker.h"
#include "support/registry.h"

#include <QProcess>
#include <QTest>

namespace busbar::test {

/// A peer whose address is not loopback. The test runs itself again in a network namespace, where it has such an
/// address and where no other machine can reach the broker that listens on it.
class RemotePeerTest : public QObject {
    Q_OBJECT

    static constexpr const char* insideVariable = "BUSBAR_IN_NAMESPACE";
    QHostAddress m_far{"198.51.100.1"};

    /// The exit status, and the output.
    std::pair<int, QByteArray> runInNamespace(const QStringList& command) const
    {
        const QString script = QString("PATH=$PATH:/usr/sbin; ip link set lo up && ip address add %1/32 dev lo && "
                                       "exec env %2=1 \"$@\"")
                                   .arg(m_far.toString(), insideVariable);
        QProcess process;
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start("unshare", QStringList{"--map-root-user", "--net", "sh", "-c", script, "sh"} + command);
        if (!process.waitForFinished(240'000) || process.exitStatus() != QProcess::NormalExit) {
            return {-1, process.errorString().toUtf8() + '\n' + process.readAll()};
        }
        return {process.exitCode(), process.readAll()};
    }

    static bool opensHttp(quint16 port, const Way& way, const Credential& credential, const QByteArray& path)
    {
        const QByteArray bearer = "Bearer " + credential.token + credential.key.toUtf8();
        Wire wire(port, way);
        wire.write("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 127.0.0.1\r\nAuthorization: " +
                   (SasToken::isOne(credential.token) ? credential.token : bearer) + "\r\n\r\n");
        return wire.read(12) != "HTTP/1.1 401";
    }

    static bool opensAmqp(quint16 port, const Way& way, const Credential& credential)
    {
        Wire wire(port, way);
        if (credential.token.isEmpty()) {
            return wire.sasl("PLAIN", '\0' + credential.policy.toUtf8() + '\0' + credential.key.toUtf8()) == 0;
        }
        wire.open();
        return wire.putToken({}, credential.token).property("status-code").toInteger() != 401;
    }

    static void tryEveryProtocol(quint16 port, const QHostAddress& address, const Credential& credential, bool opens)
    {
        const QByteArray attempt = credential.name + " from " + address.toString().toUtf8();
        for (const bool isEncrypted : {false, true}) {
            const Way way{isEncrypted, false, address};
            QVERIFY2(opensHttp(port, way, credential, "/_busbar/entities") == opens, attempt);
            QVERIFY2(credential.token.isEmpty() || opensHttp(port, way, credential, "/orders") == opens, attempt);
            QVERIFY2(opensAmqp(port, way, credential) == opens, attempt);
            QVERIFY2(opensAmqp(port, {isEncrypted, true, address}, credential) == opens, attempt);
        }
    }

    void tryFromNearAndFar(access::EmulatorKey setting) const
    {
        host::Options options = RunningBroker::defaults();
        options.bind = QHostAddress::Any; // Both families, so that IPv4 peers come with mapped addresses.
        options.key = guardedKey;
        options.emulatorKey = setting;
        const RunningBroker broker(options);
        for (const Credential& credential : credentialsFor("orders")) {
            if (credential.reach >= Credential::Public) {
                const bool isSecret = credential.reach == Credential::Owner;
                tryEveryProtocol(broker.port(), QHostAddress::LocalHost, credential,
                                 isSecret || setting != access::EmulatorKey::Off);
                tryEveryProtocol(broker.port(), m_far, credential,
                                 isSecret || setting == access::EmulatorKey::Anywhere);
            }
        }
    }

private slots:
    void publicCredentialsWorkOnlyFromWhereTheyAreAllowed()
    {
        if (qEnvironmentVariableIsSet(insideVariable)) {
            for (const auto setting :
                 {access::EmulatorKey::Loopback, access::EmulatorKey::Anywhere, access::EmulatorKey::Off}) {
                tryFromNearAndFar(setting);
            }
            const RunningBroker unbound;
            QVERIFY_THROWS_EXCEPTION(Error, Wire(unbound.port(), {.address = m_far}));
            return;
        }
        if (const auto [status, output] = runInNamespace({"true"}); status != 0) {
            QSKIP(qPrintable("It needs unshare, ip and the right to make a network namespace: " + output.trimmed()));
        }
        const auto [status, output] = runInNamespace({QCoreApplication::applicationFilePath(), "access/remote_peer"});
        QVERIFY2(status == 0 && output.contains(" 0 failed, 0 skipped"), output);
    }
};

BUSBAR_TEST(RemotePeerTest);

} // namespace busbar::test

#include "remote_peer_test.moc"
