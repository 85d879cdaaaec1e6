#pragma once

#include <QUrl>

namespace busbar::flows {

/// Makes and checks the URLs of one flow, in the form that Logic Apps gives them.
struct UrlSigner {
    QString flowId;
    QString key; ///< 32 bytes in Base64.

    QUrl triggerUrl(const QUrl& origin) const;
    QUrl callbackUrl(const QUrl& origin, const QString& runId, const QString& step) const;

    /// The path starts with a slash, and its letter case does not matter. The others are the decoded `sp`, `sv`, `sig`.
    bool accepts(const QString& path, const QString& permissions, const QString& version,
                 const QString& signature) const;
};

} // namespace busbar::flows
