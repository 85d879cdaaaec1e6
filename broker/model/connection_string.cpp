#include "model/connection_string.h"

#include "model/error.h"

#include <QMessageAuthenticationCode>
#include <QRandomGenerator>

#include <array>

namespace busbar {
namespace {

constexpr QStringView sasScheme = u"SharedAccessSignature ";
constexpr quint16 emulatorHttpPort = 5300;

/// `name=value` pairs by their names in lower case.
QHash<QString, QString> namedValues(const QString& text, QChar separator)
{
    QHash<QString, QString> values;
    for (const QString& pair : text.split(separator, Qt::SkipEmptyParts)) {
        values.insert(pair.section('=', 0, 0).trimmed().toLower(), pair.section('=', 1).trimmed());
    }
    return values;
}

QUrl endpointUrl(const QString& scheme, const QString& host, std::optional<quint16> port)
{
    QUrl url;
    url.setScheme(scheme);
    url.setHost(host);
    url.setPort(port ? *port : -1);
    return url;
}

} // namespace

SasToken SasToken::sign(const QString& resource, const QString& policy, const QString& key, Time expiresAt)
{
    const qint64 seconds = std::chrono::floor<std::chrono::seconds>(expiresAt).time_since_epoch().count();
    SasToken token;
    token.m_encodedResource = QUrl::toPercentEncoding(resource);
    token.m_expiry = QByteArray::number(seconds);
    token.m_policy = policy;
    token.m_signature = token.signatureWith(key);
    return token;
}

bool SasToken::isOne(const QString& text)
{
    return text.startsWith(sasScheme, Qt::CaseInsensitive);
}

SasToken SasToken::parse(const QString& text)
{
    if (!isOne(text)) {
        throw Error(ErrorKind::Unauthorized, "The token does not start with 'SharedAccessSignature'.");
    }
    const QHash<QString, QString> fields = namedValues(text.sliced(sasScheme.size()), '&');
    const auto field = [&](const QString& name) {
        if (fields.value(name).isEmpty()) {
            throw Error(ErrorKind::Unauthorized, QString("The token has no '%1' field.").arg(name));
        }
        return fields.value(name).toUtf8();
    };

    SasToken token;
    token.m_encodedResource = field("sr");
    token.m_expiry = field("se");
    token.m_policy = QUrl::fromPercentEncoding(field("skn"));
    token.m_signature = QByteArray::fromPercentEncoding(field("sig"));
    if (token.m_expiry.toLongLong() <= 0) {
        throw Error(ErrorKind::Unauthorized, "The token's 'se' field is not a number of seconds since 1970.");
    }
    return token;
}

QString SasToken::toString() const
{
    return sasScheme.toString() +
           QString::fromUtf8("sr=" + m_encodedResource + "&sig=" + m_signature.toPercentEncoding() + "&se=" + m_expiry +
                             "&skn=" + QUrl::toPercentEncoding(m_policy));
}

QString SasToken::resource() const
{
    return QUrl::fromPercentEncoding(m_encodedResource);
}

Time SasToken::expiresAt() const
{
    return timeFromUnixSeconds(m_expiry.toLongLong());
}

bool SasToken::isSignedWith(const QString& key) const
{
    return isSameSecret(m_signature, signatureWith(key));
}

QByteArray SasToken::signatureWith(const QString& key) const
{
    const QByteArray signedText = m_encodedResource + '\n' + m_expiry;
    return QMessageAuthenticationCode::hash(signedText, key.toUtf8(), QCryptographicHash::Sha256).toBase64();
}

ConnectionString ConnectionString::emulator()
{
    return {.host = "localhost",
            .policy = rootPolicyName.toString(),
            .key = emulatorKey.toString(),
            .useDevelopmentEmulator = true};
}

QHash<QString, QString> ConnectionString::fields(const QString& text)
{
    return namedValues(text, ';');
}

ConnectionString ConnectionString::withoutCredentials(const QHash<QString, QString>& fields)
{
    const QString endpoint = fields.value("endpoint");
    const QUrl url(endpoint.contains("://") ? endpoint : "sb://" + endpoint, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty()) {
        throw Error(ErrorKind::InvalidArgument,
                    "The connection string needs an Endpoint, such as 'Endpoint=sb://localhost:5672'.");
    }

    ConnectionString parsed;
    parsed.host = url.host();
    if (url.port() >= 0) {
        parsed.port = static_cast<quint16>(url.port());
    }
    parsed.entityPath = fields.value("entitypath");
    parsed.useDevelopmentEmulator = fields.value("usedevelopmentemulator").toLower() == "true";
    return parsed;
}

ConnectionString ConnectionString::parse(const QString& text)
{
    const QHash<QString, QString> values = fields(text);
    ConnectionString parsed = withoutCredentials(values);
    parsed.policy = values.value("sharedaccesskeyname");
    parsed.key = values.value("sharedaccesskey");
    parsed.signature = values.value("sharedaccesssignature");
    if (parsed.signature.isEmpty() && (parsed.policy.isEmpty() || parsed.key.isEmpty())) {
        throw Error(ErrorKind::InvalidArgument, "The connection string needs a SharedAccessKeyName and a "
                                                "SharedAccessKey, or a SharedAccessSignature.");
    }
    return parsed;
}

QString ConnectionString::toString() const
{
    QString text;
    const auto add = [&](const QString& name, const QString& value) {
        if (!value.isEmpty()) {
            text += name + '=' + value + ';';
        }
    };
    add("Endpoint", endpoint().toString());
    add("SharedAccessKeyName", policy);
    add("SharedAccessKey", key);
    add("SharedAccessSignature", signature);
    add("EntityPath", entityPath);
    add("UseDevelopmentEmulator", useDevelopmentEmulator ? "true" : "");
    return text;
}

QUrl ConnectionString::endpoint() const
{
    return endpointUrl("sb", host, port);
}

QUrl ConnectionString::httpUrl() const
{
    return useDevelopmentEmulator ? endpointUrl("http", host, port.value_or(emulatorHttpPort))
                                  : endpointUrl("https", host, port);
}

QString ConnectionString::token(Time expiresAt) const
{
    if (!signature.isEmpty()) {
        return signature;
    }
    const QString resource = endpointUrl("sb", host, std::nullopt).toString() + '/' + entityPath;
    return SasToken::sign(resource, policy, key, expiresAt).toString();
}

Time timeFromUnixSeconds(qint64 seconds)
{
    const auto latest = std::chrono::floor<std::chrono::seconds>(latestTime.time_since_epoch());
    return Time(std::min(std::chrono::seconds(seconds), latest));
}

bool isSameSecret(QByteArrayView first, QByteArrayView second)
{
    if (first.size() != second.size()) {
        return false;
    }
    int difference = 0;
    for (qsizetype i = 0; i < first.size(); ++i) {
        difference |= first[i] ^ second[i];
    }
    return difference == 0;
}

QString randomKey()
{
    std::array<quint32, 8> bits{};
    QRandomGenerator::system()->generate(bits.begin(), bits.end());
    return QString::fromLatin1(QByteArray(reinterpret_cast<const char*>(bits.data()), sizeof bits).toBase64());
}

} // namespace busbar
