#include "flows/network.h"

#include "model/blob.h"
#include "model/http_record.h"

#include <QNetworkAccessManager>
#include <QNetworkReply>

namespace busbar::flows {
namespace {

// A manager opens at most six connections to a host, and has a thread of its own.
constexpr qsizetype requestsPerManager = 6;
constexpr std::size_t mostManagers = 16;

QNetworkRequest networkRequestOf(const HttpRequest& request)
{
    QNetworkRequest http(request.url);
    http.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    for (const auto attribute :
         {QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::CookieSaveControlAttribute,
          QNetworkRequest::AuthenticationReuseAttribute}) {
        http.setAttribute(attribute, QNetworkRequest::Manual);
    }
    http.setRawHeader("User-Agent", "Busbar");
    for (const auto& [name, value] : request.headers) {
        // A value may come from a message, and must not start a header of its own.
        http.setRawHeader(name.toLatin1(), value.toUtf8().replace('\r', ' ').replace('\n', ' ').replace('\0', ' '));
    }
    return http;
}

/// One request and its answer.
class Transfer : public QObject {
public:
    Transfer(QNetworkReply* transfer, Duration timeout, engine::Clock& clock, QObject* owner, Reply<HttpAnswer> reply)
        : QObject(owner), m_transfer(transfer), m_reply(std::move(reply)),
          m_timeout(
              clock,
              [this, timeout] {
                  finish(Error(ErrorKind::Timeout, QString("No answer within %1.").arg(formatDuration(timeout))));
              },
              engine::Alarm::Kind::Timeout)
    {
        m_timeout.set(clock.now() + timeout);
        connect(transfer, &QNetworkReply::readyRead, this, &Transfer::read);
        connect(transfer, &QNetworkReply::finished, this, [this] { finish(outcome()); });
    }

    ~Transfer() override { close(); }

private:
    void read()
    {
        m_body += m_transfer->readAll();
        if (m_body.size() > largestBlob) {
            finish(Error(ErrorKind::MessageTooLarge, "The answer is larger than 100 MB."));
        }
    }

    Result<HttpAnswer> outcome() const
    {
        const int status = m_transfer->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
        if (status < 300 && m_transfer->error() != QNetworkReply::NoError) {
            return Error(ErrorKind::Unreachable, withoutSecrets(m_transfer->errorString()) + '.');
        }
        HttpAnswer answer{status, m_body, QString::fromUtf8(m_transfer->rawHeader("Content-Type"))};
        if (m_transfer->hasRawHeader("Location")) {
            answer.location = m_transfer->url().resolved(QUrl::fromEncoded(m_transfer->rawHeader("Location")));
        }
        bool isNumber = false;
        if (const uint seconds = m_transfer->rawHeader("Retry-After").toUInt(&isNumber); isNumber) {
            answer.retryAfter = std::chrono::seconds(seconds);
        }
        return answer;
    }

    void finish(const Result<HttpAnswer>& result)
    {
        close();
        deleteLater();
        m_reply(result);
    }

    void close()
    {
        m_timeout.cancel();
        if (QNetworkReply* transfer = std::exchange(m_transfer, nullptr)) {
            transfer->disconnect(this);
            transfer->abort();
            transfer->deleteLater();
        }
    }

    QNetworkReply* m_transfer;
    Reply<HttpAnswer> m_reply;
    engine::Alarm m_timeout;
    QByteArray m_body;
};

} // namespace

void Network::fetch(const HttpRequest& request, engine::Clock& clock, QObject* owner, Reply<HttpAnswer> reply)
{
    QNetworkReply* transfer =
        idlestManager().sendCustomRequest(networkRequestOf(request), request.method, request.body);
    new Transfer(transfer, request.timeout, clock, owner, std::move(reply));
}

QNetworkAccessManager& Network::idlestManager()
{
    const auto load = [](const QNetworkAccessManager* manager) { return manager->children().size(); };
    const auto idlest = std::ranges::min_element(m_managers, {}, load);
    if (idlest != m_managers.end() && (load(*idlest) < requestsPerManager || m_managers.size() == mostManagers)) {
        return **idlest;
    }
    return *m_managers.emplace_back(new QNetworkAccessManager(this));
}

} // namespace busbar::flows
