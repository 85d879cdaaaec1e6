#include "client/azure/route.h"

#include <QFile>
#include <QRandomGenerator>

namespace busbar::client::azure {
namespace {

QList<QSslCertificate> authoritiesIn(const QString& path)
{
    if (path.isEmpty()) {
        return {};
    }
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("Cannot read the CA file '%1': %2.").arg(path, file.errorString()));
    }
    const QList<QSslCertificate> authorities = QSslCertificate::fromData(file.read(4 << 20));
    if (authorities.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, QString("The CA file '%1' holds no PEM certificate.").arg(path));
    }
    return authorities;
}

} // namespace

Route::Route(const RemoteTarget& target, const RemoteTiming& timing)
    : m_target(target), m_timing(timing), m_credentials(target, timing.tokenLife, timing.patience),
      m_authorities(authoritiesIn(target.caFile))
{
}

QSslConfiguration Route::tls() const
{
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    configuration.setPeerVerifyMode(QSslSocket::VerifyPeer);
    if (!m_authorities.isEmpty()) {
        configuration.setCaCertificates(m_authorities);
    }
    return configuration;
}

QNetworkProxy Route::proxy() const
{
    return {m_target.isLoopback() ? QNetworkProxy::NoProxy : QNetworkProxy::DefaultProxy};
}

QString Route::readOnlyReason()
{
    return "This remote connection is read-only until it is unlocked.";
}

void Route::requireWritable() const
{
    if (m_isReadOnly) {
        throw Error(ErrorKind::NotAllowed, readOnlyReason());
    }
}

Error Route::unreachable(const QString& cause) const
{
    const QString ending = cause.endsWith('.') ? "" : ".";
    return {ErrorKind::Unreachable, QString("Cannot reach %1: %2").arg(m_target.name(), cause + ending)};
}

Error Route::untrusted(const QString& cause) const
{
    return unreachable(QString("its certificate is not trusted (%1). For another Busbar, name its certificate as the "
                               "CA file and use a host name that the certificate lists")
                           .arg(cause));
}

Error Route::timeout() const
{
    return {ErrorKind::Timeout, QString("%1 did not answer in time.").arg(m_target.name())};
}

bool Route::backOff(int refusals)
{
    constexpr int mostRepeats = 6;
    if (refusals >= mostRepeats) {
        return false;
    }
    // The random part keeps several clients from coming back together.
    const qint64 pause = m_timing.firstBackoff.count() << refusals;
    m_quiet = std::max(m_quiet, QDeadlineTimer(pause + QRandomGenerator::global()->bounded(pause / 4 + 1)));
    return true;
}

} // namespace busbar::client::azure
