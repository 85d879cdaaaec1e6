#include "support/http_client.h"

#include "model/error.h"

#include <QSslConfiguration>

namespace busbar::test {
namespace {

constexpr int httpPatience = 60'000;

} // namespace

QByteArray HttpResponse::header(QByteArrayView name) const
{
    for (const auto& [key, value] : headers) {
        if (key.compare(name, Qt::CaseInsensitive) == 0) {
            return value;
        }
    }
    return {};
}

HttpClient::HttpClient(quint16 port, const QString& trustedCertificate)
    : defaultHeaders{{"Host", "localhost:" + QByteArray::number(port)},
                     {"Authorization", sasToken(emulatorKey.toString())}},
      m_port(port), m_usesTls(!trustedCertificate.isEmpty())
{
    if (m_usesTls) {
        QSslConfiguration configuration = m_socket.sslConfiguration();
        configuration.setCaCertificates(QSslCertificate::fromPath(trustedCertificate));
        m_socket.setSslConfiguration(configuration);
    }
}

HttpResponse HttpClient::request(const QByteArray& method, const QByteArray& target, const QByteArray& body,
                                 const Headers& headers)
{
    write(format(method, target, body, headers));
    HttpResponse response = readResponse();
    if (response.header("Connection") == "close" && !response.header("Content-Length").isNull()) {
        hangUp();
    }
    return response;
}

QByteArray HttpClient::format(const QByteArray& method, const QByteArray& target, const QByteArray& body,
                              const Headers& headers) const
{
    Headers all = defaultHeaders;
    all["Content-Length"] = QByteArray::number(body.size());
    all.insert(headers);

    QByteArray text = method + ' ' + target + " HTTP/1.1\r\n";
    for (const auto& [name, value] : all.asKeyValueRange()) {
        if (!value.isEmpty()) {
            text += name + ": " + value + "\r\n";
        }
    }
    return text + "\r\n" + body;
}

void HttpClient::write(const QByteArray& bytes)
{
    if (m_socket.state() == QAbstractSocket::UnconnectedState) {
        connect();
    }
    m_socket.write(bytes);
    m_socket.flush();
}

HttpResponse HttpClient::readResponse()
{
    QByteArrayList lines = readUntil("\r\n\r\n").trimmed().split('\n');
    HttpResponse response;
    response.status = lines.takeFirst().split(' ').value(1).toInt();
    for (const QByteArray& line : lines) {
        const qsizetype colon = line.indexOf(':');
        response.headers.emplaceBack(line.left(colon), line.mid(colon + 1).trimmed());
    }
    response.body = read(response.header("Content-Length").toLongLong());
    return response;
}

QByteArray HttpClient::readUntil(const QByteArray& delimiter)
{
    while (!m_unread.contains(delimiter)) {
        readMore();
    }
    return read(m_unread.indexOf(delimiter) + delimiter.size());
}

QByteArray HttpClient::read(qsizetype size)
{
    while (m_unread.size() < size) {
        readMore();
    }
    const QByteArray bytes = m_unread.left(size);
    m_unread.remove(0, size);
    return bytes;
}

bool HttpClient::waitForHangUp()
{
    return m_socket.state() == QAbstractSocket::UnconnectedState || m_socket.waitForDisconnected(httpPatience);
}

void HttpClient::connect()
{
    m_unread.clear();
    if (m_usesTls) {
        m_socket.connectToHostEncrypted("127.0.0.1", m_port, "localhost");
    } else {
        m_socket.connectToHost("127.0.0.1", m_port);
    }
    if (!(m_usesTls ? m_socket.waitForEncrypted(httpPatience) : m_socket.waitForConnected(httpPatience))) {
        throw Error(ErrorKind::Unreachable, m_socket.errorString());
    }
}

void HttpClient::readMore()
{
    if (m_socket.bytesAvailable() == 0 && !m_socket.waitForReadyRead(httpPatience)) {
        throw Error(ErrorKind::Unreachable, "The broker did not answer: " + m_socket.errorString());
    }
    m_unread += m_socket.readAll();
}

QByteArray sasToken(const QString& key, const QString& path, const QString& policy)
{
    return SasToken::sign("sb://localhost/" + path, policy, key, wallTime() + std::chrono::hours(1))
        .toString()
        .toUtf8();
}

QByteArray entraToken(Time expiresAt)
{
    const auto part = [](const QByteArray& json) {
        return json.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
    };
    const QByteArray expiry = QByteArray::number(expiresAt.time_since_epoch() / std::chrono::seconds(1));
    return part(R"({"alg":"RS256"})") + '.' + part(R"({"exp":)" + expiry + '}') + '.' + part("unchecked");
}

} // namespace busbar::test
