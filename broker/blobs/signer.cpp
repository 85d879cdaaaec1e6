#include "blobs/signer.h"

#include "engine/documents.h"
#include "model/connection_string.h"

#include <QMessageAuthenticationCode>
#include <QUrlQuery>

namespace busbar::blobs {
namespace {

constexpr const char* keyCollection = "blobs.keys";
constexpr const char* keyName = "links";

QString letterOf(Permission permission)
{
    return permission == Permission::Read ? "r" : "w";
}

} // namespace

Signer::Signer(engine::Documents& documents)
    : m_documents(documents), m_key(documents.takeLoaded(keyCollection)[keyName]), m_isKeyStored(!m_key.isEmpty())
{
    if (!m_isKeyStored) {
        m_key = randomKey().toLatin1();
    }
}

QUrl Signer::sign(const QUrl& origin, const BlobName& name, Permission permission, Time expiresAt)
{
    if (!std::exchange(m_isKeyStored, true)) {
        m_documents.put(keyCollection, keyName, m_key);
    }
    const QString expiry = isoTime(expiresAt).first(19) + 'Z';
    const QString letter = letterOf(permission);
    QUrl url = origin;
    url.setPath("/blobs/" + QUrl::toPercentEncoding(name.path(), "/"), QUrl::StrictMode);
    url.setQuery(QUrlQuery{{"se", expiry}, {"sp", letter}, {"sig", signature(name, expiry, letter)}});
    return url;
}

std::optional<Time> Signer::verify(const QUrl& url, Permission permission) const
{
    QHash<QString, QString> parameters;
    for (const auto& [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        parameters.insert(name.toLower(), value);
    }
    const std::optional<BlobName> name = BlobName::inUrl(url);
    if (!name || parameters["sp"] != letterOf(permission) ||
        !isSameSecret(signature(*name, parameters["se"], letterOf(permission)), parameters["sig"].toUtf8())) {
        return std::nullopt;
    }
    return parseTime(parameters["se"]);
}

QByteArray Signer::signature(const BlobName& name, const QString& expiry, const QString& permission) const
{
    const QString text = name.path() + '\n' + expiry + '\n' + permission;
    return QMessageAuthenticationCode::hash(text.toUtf8(), m_key, QCryptographicHash::Sha256)
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

} // namespace busbar::blobs
