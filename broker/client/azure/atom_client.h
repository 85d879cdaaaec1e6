#pragma once

#include "atom/xml.h"
#include "client/azure/route.h"

#include <QNetworkAccessManager>

namespace busbar::client::azure {

/// Carries XML to and from the administration API. Paths are not percent-encoded.
class AtomClient {
public:
    explicit AtomClient(Route& route);

    Task<atom::Element> get(QString path);

    /// Passes on the entries of each page as it comes, so that a long list stalls no window.
    Task<> list(QString path, std::function<void(const atom::Element&)> take);

    Task<> create(QString path, atom::Element description);
    Task<> update(QString path, atom::Element description);
    Task<> remove(QString path);

private:
    struct Call {
        QByteArray method;
        QString path;
        QString paging;
        atom::Element description;
        bool isUpdate = false;
    };

    Task<atom::Element> exchange(Call call);
    Task<atom::Element> exchangeOnce(const Call& call);
    QNetworkRequest requestFor(const Call& call, const Token& token) const;
    Error failureOf(const QNetworkReply& reply, const QString& certificateError) const;

    Route& m_route;
    QNetworkAccessManager m_network;
};

} // namespace busbar::client::azure
