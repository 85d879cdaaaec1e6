#include "client/control_transport.h"

#include "model/version.h"

#include <QHostAddress>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSslConfiguration>

namespace busbar::client {
namespace {

/// Long enough for a clock that differs from the broker's, and for an event stream, which ends with its token.
constexpr Duration tokenLife = std::chrono::hours(48);

constexpr qint64 mostReserved = 256 << 20;

bool namesLoopback(const QString& host)
{
    return host.compare("localhost", Qt::CaseInsensitive) == 0 || QHostAddress(host).isLoopback();
}

/// The control API's form of an error; nothing for what another server says.
std::optional<Error> errorInBody(const QByteArray& body)
{
    try {
        const Json answer = parseJson(body);
        const Json* error = JsonFields(answer).find("error");
        if (!error) {
            return std::nullopt;
        }
        JsonFields fields(*error);
        return Error(errorKindNamed(fields.required<QString>("kind")), fields.required<QString>("message"));
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

ControlTransport::ControlTransport(ConnectionString connection)
    : m_connection(std::move(connection)), m_network(new QNetworkAccessManager(this))
{
    m_worker.setMaxThreadCount(1);
    m_network->setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy); // The token goes to this broker only.
    if (namesLoopback(m_connection.host)) {
        m_network->setProxy(QNetworkProxy::NoProxy);
    }
}

void ControlTransport::afterParsing(std::function<void()> function)
{
    runInBackground(m_worker, this, [] {}, std::move(function));
}

QNetworkReply* ControlTransport::open(const Call& request, const QByteArray& body)
{
    const QUrl url = m_connection.httpUrl().resolved(QUrl("/_busbar/" + request.route));
    QNetworkRequest http(url);
    http.setRawHeader("Authorization", m_connection.token(wallTime() + tokenLife).toUtf8());
    http.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    http.setHeader(QNetworkRequest::UserAgentHeader, "Busbar/" + version());
    http.setTransferTimeout(static_cast<int>(std::min(request.patience, tokenLife).count()));
    if (const QString trusted = qEnvironmentVariable("SSL_CERT_FILE"); url.scheme() == "https" && !trusted.isEmpty()) {
        QSslConfiguration tls = http.sslConfiguration();
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + QSslCertificate::fromPath(trusted));
        http.setSslConfiguration(tls);
    }
    return m_network->sendCustomRequest(http, request.method, body);
}

std::optional<Error> ControlTransport::failureOf(QNetworkReply& reply) const
{
    const QString broker = m_connection.httpUrl().authority();
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (reply.error() == QNetworkReply::OperationCanceledError) {
        return Error(ErrorKind::Timeout, QString("The broker at %1 did not answer in time.").arg(broker));
    }
    if (status < 300 && reply.error() != QNetworkReply::NoError) {
        return Error(ErrorKind::Unreachable,
                     QString("Cannot reach the broker at %1: %2.").arg(broker, reply.errorString()));
    }
    const QString type = reply.header(QNetworkRequest::ContentTypeHeader).toString();
    if (status < 300 && QStringList{"application/json", "application/octet-stream", "text/event-stream"}.contains(
                            type.section(';', 0, 0))) {
        return std::nullopt;
    }
    return errorInBody(reply.readAll())
        .value_or(Error(
            ErrorKind::Unreachable,
            QString("The server at %1 does not answer as Busbar does (HTTP status %2).").arg(broker).arg(status)));
}

void ControlTransport::fetch(const Call& request, Reply<QByteArray> reply)
{
    const auto call = std::make_shared<const Call>(request); // Its body may own much, and functions get copied.
    computeInBackground<QByteArray>(m_worker, this,
                                    [call] { return call->body ? printJson(call->body()) : QByteArray(); },
                                    {this, [this, call, reply](const Result<QByteArray>& body) {
                                         if (body.ok()) {
                                             transmit(*call, body.value(), reply);
                                         } else {
                                             reply(body);
                                         }
                                     }});
}

void ControlTransport::transmit(const Call& request, const QByteArray& body, Reply<QByteArray> reply)
{
    QNetworkReply* answer = open(request, body);
    const auto text = std::make_shared<QByteArray>();
    // Piece by piece, since one copy of a large answer would stall a window. An error's body stays for failureOf().
    connect(answer, &QNetworkReply::readyRead, this, [answer, text] {
        if (answer->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt() < 300) {
            text->reserve(std::min(answer->header(QNetworkRequest::ContentLengthHeader).toLongLong(), mostReserved));
            *text += answer->readAll();
        }
    });
    connect(answer, &QNetworkReply::finished, this, [this, answer, text, reply] {
        answer->deleteLater();
        const std::optional<Error> failure = failureOf(*answer);
        reply(failure ? Result<QByteArray>(*failure) : text->append(answer->readAll()));
    });
}

} // namespace busbar::client
