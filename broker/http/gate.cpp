#include "http/gate.h"

#include "http/wire.h"
#include "model/pubsub.h"

#include <QHostAddress>

namespace busbar::http {
namespace {

QString afterScheme(const QString& authorization, const QString& scheme)
{
    if (!authorization.startsWith(scheme + ' ', Qt::CaseInsensitive)) {
        throw Error(ErrorKind::Unauthorized, QString("This API takes %1 authorization only.").arg(scheme));
    }
    return authorization.section(' ', 1).trimmed();
}

QString basicPassword(const QString& authorization)
{
    const QString pair = QString::fromUtf8(QByteArray::fromBase64(afterScheme(authorization, "Basic").toLatin1()));
    if (pair.section(':', 0, 0) != pubSubUserName) {
        throw Error(ErrorKind::Unauthorized, QString("The user name must be '%1'.").arg(pubSubUserName));
    }
    return pair.section(':', 1);
}

} // namespace

Gate::Gate(const access::Access& access, QStringList allowedHosts)
    : m_access(access), m_allowedHosts(std::move(allowedHosts))
{
}

QString Gate::checkSite(const Request& request) const
{
    const QString authority = QString::fromUtf8(request.header("Host").value_or("localhost"));
    QUrl site;
    site.setAuthority(authority, QUrl::StrictMode);
    if (site.host().isEmpty() || !site.userInfo().isEmpty()) {
        throw ProtocolError(400, "The Host header is not a host name.");
    }
    if (!isOwnName(site.host())) {
        throw ProtocolError(403, QString("This broker does not answer to the name '%1'. If it should, start it with "
                                         "--allow-host %1.")
                                     .arg(site.host()));
    }

    // Some WebSocket libraries name the server itself as their origin.
    const std::optional<QByteArray> origin = request.header("Origin");
    if (origin && QString::fromUtf8(*origin).section("://", 1).compare(authority, Qt::CaseInsensitive) != 0) {
        throw ProtocolError(403, "Requests from web pages are refused: this one has a foreign Origin header.");
    }

    // An image or a link has no Origin, yet a browser adds a Basic password that it remembers.
    if (const auto asker = request.header("Sec-Fetch-Site"); asker && *asker != "none" && *asker != "same-origin") {
        throw ProtocolError(403, "Requests from web pages are refused. To open this URL, paste it in the address bar.");
    }
    return authority;
}

access::Grant Gate::checkCredentials(const Request& request, Credentials accepted) const
{
    if (accepted == Credentials::None) {
        return {};
    }
    QString token = QString::fromUtf8(request.header("Authorization").value_or(""));
    if (token.isEmpty()) {
        throw Error(ErrorKind::Unauthorized, "The request has no Authorization header.");
    }
    if (accepted == Credentials::BasicKey) {
        return m_access.checkSecretKey(basicPassword(token));
    }
    if (accepted == Credentials::BearerKey) {
        return m_access.checkSecretKey(afterScheme(token, "Bearer"));
    }
    if (token.startsWith("Bearer ", Qt::CaseInsensitive)) {
        token = token.section(' ', 1).trimmed();
        if (accepted == Credentials::TokenOrKey && !access::isEntraToken(token)) {
            return m_access.checkKey(rootPolicyName.toString(), token, request.peerIsLoopback);
        }
    }
    return m_access.checkToken(token, request.captures.value("entity"), request.peerIsLoopback);
}

void Gate::whenWithdrawn(const access::Grant& grant, QObject* context, std::function<void()> function) const
{
    QObject::connect(&m_access, &access::Access::keysWithdrawn, context, [this, grant, function = std::move(function)] {
        if (m_access.isWithdrawn(grant)) {
            function();
        }
    });
}

bool Gate::isOwnName(const QString& host) const
{
    return host == "localhost" || host.endsWith(".localhost") || !QHostAddress(host).isNull() ||
           m_allowedHosts.contains(host, Qt::CaseInsensitive);
}

} // namespace busbar::http
