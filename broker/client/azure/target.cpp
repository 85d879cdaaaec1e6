#include "client/azure/target.h"

#include "model/error.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace busbar::client {
namespace {

QHash<QString, QString> targetFields(const QString& text)
{
    const bool isBareHost = !text.contains('=') && !text.trimmed().isEmpty();
    return ConnectionString::fields(isBareHost ? "Authentication=AzureCli;Endpoint=" + text : text);
}

void checkLogin(const RemoteTarget& target)
{
    // The token opens every namespace that the user may use, so it goes to no stranger and never in the clear.
    if (target.connection.useDevelopmentEmulator || !(target.isAzure() || target.isLoopback())) {
        throw Error(ErrorKind::InvalidArgument,
                    "The az login is for Azure's hosts, such as 'contoso.servicebus.windows.net', and for a Busbar on "
                    "this machine over TLS. Anything else needs a connection string with a key.");
    }
    static const QRegularExpression tenantForm(QRegularExpression::anchoredPattern("([0-9A-Za-z][0-9A-Za-z.-]*)?"));
    if (!tenantForm.match(target.tenant).hasMatch()) {
        throw Error(ErrorKind::InvalidArgument, "A TenantId is a GUID or a domain name.");
    }
}

} // namespace

RemoteTarget RemoteTarget::parse(const QString& text, const QString& caFile)
{
    const QHash<QString, QString> fields = targetFields(text);
    RemoteTarget target{.caFile = caFile};
    if (fields.contains("authentication")) {
        if (fields["authentication"].compare("AzureCli", Qt::CaseInsensitive) != 0) {
            throw Error(ErrorKind::InvalidArgument,
                        "The only Authentication is 'AzureCli'. Leave it out to use a key.");
        }
        target.connection = ConnectionString::withoutCredentials(fields);
        target.usesAzureLogin = true;
        target.tenant = fields.value("tenantid");
        checkLogin(target);
    } else {
        target.connection = ConnectionString::parse(text);
    }
    if (fields.contains("administrationport")) {
        target.administrationPort = fields["administrationport"].toUShort();
        if (target.administrationPort == 0) {
            throw Error(ErrorKind::InvalidArgument, "An AdministrationPort is a number from 1 to 65535.");
        }
    }
    return target;
}

QString RemoteTarget::toString() const
{
    QString text = connection.toString();
    if (usesAzureLogin) {
        text += "Authentication=AzureCli;";
    }
    if (!tenant.isEmpty()) {
        text += "TenantId=" + tenant + ';';
    }
    if (administrationPort) {
        text += QString("AdministrationPort=%1;").arg(*administrationPort);
    }
    return text;
}

bool RemoteTarget::isImplied(const QString& text)
{
    try {
        const RemoteTarget target = parse(text);
        return target.isAzure() || (target.usesAzureLogin && text.contains('=')) || target.administrationPort;
    } catch (const Error&) {
        return ConnectionString::fields(text).contains("authentication");
    }
}

bool RemoteTarget::isAzure() const
{
    const auto isUnder = [&](const char* domain) { return connection.host.endsWith(domain, Qt::CaseInsensitive); };
    return isUnder(".servicebus.windows.net") || isUnder(".servicebus.usgovcloudapi.net") ||
           isUnder(".servicebus.chinacloudapi.cn");
}

bool RemoteTarget::isLoopback() const
{
    return connection.host.compare("localhost", Qt::CaseInsensitive) == 0 || QHostAddress(connection.host).isLoopback();
}

QString RemoteTarget::name() const
{
    return connection.endpoint().authority();
}

quint16 RemoteTarget::amqpPort() const
{
    // Azure's portal shows a namespace as `https://name.servicebus.windows.net:443/`.
    if (isAzure() && connection.port == 443) {
        return 5671;
    }
    return connection.port.value_or(connection.useDevelopmentEmulator ? 5672 : 5671);
}

QUrl RemoteTarget::administrationUrl() const
{
    QUrl url = connection.httpUrl();
    if (administrationPort) {
        url.setPort(*administrationPort);
    } else if (isAzure()) {
        url.setPort(-1);
    }
    return url;
}

} // namespace busbar::client
