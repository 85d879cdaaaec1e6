#include "client/azure/atom_client.h"

#include "atom/envelope.h"
#include "atom/responses.h"
#include "model/version.h"

#include <QNetworkReply>

namespace busbar::client::azure {

AtomClient::AtomClient(Route& route) : m_route(route)
{
    m_network.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy); // The token goes to this host only.
    m_network.setProxy(route.proxy());
}

Task<atom::Element> AtomClient::get(QString path)
{
    return exchange({"GET", std::move(path)});
}

Task<> AtomClient::list(QString path, std::function<void(const atom::Element&)> take)
{
    constexpr std::size_t pageSize = 100;
    constexpr std::size_t mostEntries = 200'000; // Twice what Azure lets any list hold.
    std::size_t taken = 0;
    for (bool isFull = true; isFull;) {
        const Call call{"GET", path, QString("&$skip=%1&$top=%2").arg(taken).arg(pageSize)};
        atom::Element feed = co_await exchange(call);
        const bool hasNext = atom::hasNextPage(feed);
        const std::vector<atom::Element> page = atom::entriesOf(std::move(feed));
        isFull = page.size() >= pageSize || (hasNext && !page.empty());
        std::ranges::for_each(page, take);
        taken += page.size();
        if (taken > mostEntries) {
            throw Error(ErrorKind::QuotaExceeded, QString("The list '%1' does not end.").arg(path));
        }
    }
}

Task<> AtomClient::create(QString path, atom::Element description)
{
    const Call call{"PUT", path, {}, description};
    co_await exchange(call);
}

Task<> AtomClient::update(QString path, atom::Element description)
{
    const Call call{"PUT", path, {}, description, true};
    co_await exchange(call);
}

Task<> AtomClient::remove(QString path)
{
    const Call call{"DELETE", path};
    co_await exchange(call);
}

Task<atom::Element> AtomClient::exchange(Call call)
{
    co_return co_await m_route.patiently([&] { return exchangeOnce(call); });
}

Task<atom::Element> AtomClient::exchangeOnce(const Call& call)
{
    const Token token = co_await m_route.credentials().token();
    if (call.method != "GET") {
        m_route.requireWritable();
    }
    const QByteArray body = call.method == "PUT" ? atom::printXml(atom::requestEntry(call.description)) : QByteArray();
    QString certificateError;
    const std::unique_ptr<QNetworkReply> reply(m_network.sendCustomRequest(requestFor(call, token), call.method, body));
    QObject::connect(reply.get(), &QNetworkReply::sslErrors, reply.get(),
                     [&](const QList<QSslError>& errors) { certificateError = errors.value(0).errorString(); });
    if (!reply->isFinished()) {
        co_await Pause(m_route.timing().patience, reply.get(), &QNetworkReply::finished);
    }

    const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (!reply->isFinished() || (status < 300 && reply->error() != QNetworkReply::NoError)) {
        throw failureOf(*reply, certificateError);
    }
    co_return atom::readResponse(status, reply->readAll(), call.path);
}

QNetworkRequest AtomClient::requestFor(const Call& call, const Token& token) const
{
    QUrl url = m_route.target().administrationUrl();
    url.setPath('/' + call.path, QUrl::DecodedMode);
    url.setQuery("api-version=2021-05" + call.paging);

    QNetworkRequest request(url);
    if (url.scheme() == "https") {
        request.setSslConfiguration(m_route.tls());
    }
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setHeader(QNetworkRequest::UserAgentHeader, "Busbar/" + version());
    request.setRawHeader("Authorization", token.authorization());
    if (call.method == "PUT") {
        request.setHeader(QNetworkRequest::ContentTypeHeader, "application/atom+xml;type=entry;charset=utf-8");
    }
    if (call.isUpdate) {
        request.setRawHeader("If-Match", "*");
    }
    if (call.description.find(u"ForwardTo")) {
        request.setRawHeader("ServiceBusSupplementaryAuthorization", token.authorization());
    }
    if (call.description.find(u"ForwardDeadLetteredMessagesTo")) {
        request.setRawHeader("ServiceBusDlqSupplementaryAuthorization", token.authorization());
    }
    return request;
}

Error AtomClient::failureOf(const QNetworkReply& reply, const QString& certificateError) const
{
    if (!reply.isFinished()) {
        return m_route.timeout();
    }
    if (!certificateError.isEmpty()) {
        return m_route.untrusted(certificateError);
    }
    const RemoteTarget& target = m_route.target();
    const bool mayBeEmulator = target.connection.useDevelopmentEmulator && target.connection.port &&
                               !target.administrationPort && reply.error() != QNetworkReply::ConnectionRefusedError;
    const QString advice = ". Microsoft's emulator has a second port: add 'AdministrationPort=5300' to the string";
    return m_route.unreachable(reply.errorString() + (mayBeEmulator ? advice : QString()));
}

} // namespace busbar::client::azure
