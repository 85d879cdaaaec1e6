#include "client/azure/credentials.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>

namespace busbar::client::azure {
namespace {

/// Azure's CLI hands out its cached token until the last five minutes, so asking much earlier brings nothing new.
Time renewalOf(Time expiresAt)
{
    const Duration left = expiresAt - wallTime();
    const Duration margin = std::min<Duration>(left / 2, std::chrono::minutes(10));
    return wallTime() + std::max<Duration>(left - margin, std::chrono::seconds(1));
}

Token tokenFromCli(const QByteArray& output)
{
    const QJsonObject answer = QJsonDocument::fromJson(output).object();
    qint64 seconds = answer["expires_on"].toInteger();
    if (seconds == 0) { // Before version 2.54 there is only a local time.
        seconds = QDateTime::fromString(answer["expiresOn"].toString(), Qt::ISODateWithMs).toSecsSinceEpoch();
    }
    const QString text = answer["accessToken"].toString();
    if (text.isEmpty() || seconds <= 0) {
        throw Error(ErrorKind::Unauthorized, "'az account get-access-token' printed no token with an expiry.");
    }
    const Time expiresAt = timeFromUnixSeconds(seconds);
    return {text, expiresAt, renewalOf(expiresAt)};
}

} // namespace

QByteArray Token::authorization() const
{
    return (SasToken::isOne(text) ? text : "Bearer " + text).toUtf8();
}

Credentials::Credentials(RemoteTarget target, Duration tokenLife, Duration patience)
    : m_target(std::move(target)), m_tokenLife(tokenLife), m_patience(patience)
{
}

Task<Token> Credentials::token()
{
    while (m_isFetching) {
        co_await Pause(m_patience, this, &Credentials::fetched);
    }
    if (m_token && wallTime() < m_token->renewAt) {
        co_return *m_token;
    }
    if (m_target.usesAzureLogin) {
        m_isFetching = true;
        const auto finish = qScopeGuard([this] {
            m_isFetching = false;
            emit fetched();
        });
        m_token = co_await askAzureCli();
    } else {
        m_token = signToken();
    }
    co_return *m_token;
}

Token Credentials::signToken() const
{
    const ConnectionString& connection = m_target.connection;
    if (!connection.signature.isEmpty()) {
        return {connection.signature, SasToken::parse(connection.signature).expiresAt()};
    }
    const Time expiresAt = std::chrono::ceil<std::chrono::seconds>(wallTime() + m_tokenLife);
    return {connection.token(expiresAt), expiresAt, renewalOf(expiresAt)};
}

Task<Token> Credentials::askAzureCli() const
{
    const QString program = QStandardPaths::findExecutable("az");
    if (program.isEmpty()) {
        throw Error(ErrorKind::Unauthorized,
                    "The Azure CLI is not on the PATH. Install it and run 'az login', or use a connection string.");
    }
    QStringList arguments = QString("account get-access-token --output json --resource").split(' ');
    arguments << "https://servicebus.azure.net";
    if (!m_target.tenant.isEmpty()) {
        arguments << "--tenant" << m_target.tenant;
    }

    QProcess process;
    process.start(program, arguments, QIODevice::ReadOnly);
    const QDeadlineTimer deadline(m_patience);
    while (process.state() != QProcess::NotRunning && !deadline.hasExpired()) {
        co_await Pause(Duration(deadline.remainingTime()), &process, &QProcess::stateChanged);
    }
    if (process.state() != QProcess::NotRunning) {
        throw Error(ErrorKind::Timeout, "The Azure CLI did not answer in time.");
    }
    if (process.error() != QProcess::UnknownError || process.exitCode() != 0) {
        const QString said = QString::fromLocal8Bit(process.readAllStandardError()).simplified().left(500);
        throw Error(ErrorKind::Unauthorized,
                    "The Azure CLI gave no token: " + (said.isEmpty() ? process.errorString() : said));
    }
    co_return tokenFromCli(process.readAllStandardOutput());
}

} // namespace busbar::client::azure
