#include "flows/signed_url.h"

#include "model/connection_string.h"

#include <QMessageAuthenticationCode>

namespace busbar::flows {
namespace {

QByteArray signatureOf(const QString& key, const QString& path, const QString& permissions, const QString& version)
{
    return QMessageAuthenticationCode::hash(QStringList{path.toLower(), permissions, version}.join('\n').toUtf8(),
                                            QByteArray::fromBase64(key.toLatin1()), QCryptographicHash::Sha256)
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

QUrl signedUrl(const UrlSigner& signer, QUrl url, const QString& place, const QByteArray& apiVersion,
               const QString& permissions)
{
    url.setPath("/workflows/" + signer.flowId + place);
    url.setQuery(QString::fromLatin1("api-version=" + apiVersion + "&sp=" + QUrl::toPercentEncoding(permissions) +
                                     "&sv=1.0&sig=" + signatureOf(signer.key, url.path(), permissions, "1.0")));
    return url;
}

} // namespace

QUrl UrlSigner::triggerUrl(const QUrl& origin) const
{
    return signedUrl(*this, origin, "/triggers/manual/paths/invoke", "2016-10-01", "/triggers/manual/run");
}

QUrl UrlSigner::callbackUrl(const QUrl& origin, const QString& runId, const QString& step) const
{
    const QString action = "/runs/" + runId + "/actions/" + step;
    return signedUrl(*this, origin, action + "/run", "2016-06-01", action + "/run," + action + "/read");
}

bool UrlSigner::accepts(const QString& path, const QString& permissions, const QString& version,
                        const QString& signature) const
{
    return isSameSecret(signatureOf(key, path, permissions, version), signature.toUtf8());
}

} // namespace busbar::flows
