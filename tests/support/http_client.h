#pragma once

#include "model/connection_string.h"

#include <QMap>
#include <QSslSocket>

namespace busbar::test {

struct HttpResponse {
    int status = 0;
    QList<std::pair<QByteArray, QByteArray>> headers;
    QByteArray body;

    QByteArray header(QByteArrayView name) const; ///< In any letter case; null if absent.
};

/// A blocking HTTP/1.1 client on one connection to this machine, for a broker on another thread or in another process.
/// It sends exactly what it is given. Whatever waits throws Error after a generous time, or if the broker hangs up.
class HttpClient {
public:
    using Headers = QMap<QByteArray, QByteArray>;

    /// Speaks TLS if it is given a certificate file to trust.
    explicit HttpClient(quint16 port, const QString& trustedCertificate = {});

    /// Sent with every request: Host, and Authorization with a token made from the emulator's key.
    Headers defaultHeaders;

    /// `headers` replace the default ones, and an empty value leaves one out. Connects again if need be.
    HttpResponse request(const QByteArray& method, const QByteArray& target, const QByteArray& body = {},
                         const Headers& headers = {});
    HttpResponse get(const QByteArray& target, const Headers& headers = {})
    {
        return request("GET", target, {}, headers);
    }

    // The steps of request(), for long polls, pipelining and bytes that are not HTTP.
    QByteArray format(const QByteArray& method, const QByteArray& target, const QByteArray& body = {},
                      const Headers& headers = {}) const;
    void write(const QByteArray& bytes);

    /// A streamed answer comes without its body: read that with readUntil().
    HttpResponse readResponse();

    /// Up to and including the delimiter: `"\n\n"` gives one server-sent event.
    QByteArray readUntil(const QByteArray& delimiter);
    QByteArray read(qsizetype size);

    /// Whether the broker hangs up, within the same generous time.
    bool waitForHangUp();
    void hangUp() { m_socket.abort(); }

private:
    void connect();
    void readMore();

    quint16 m_port;
    bool m_usesTls;
    QSslSocket m_socket;
    QByteArray m_unread;
};

/// A SAS token for a path of the namespace, good for an hour.
QByteArray sasToken(const QString& key, const QString& path = {}, const QString& policy = rootPolicyName.toString());

/// Has the form of an Entra token, which is all that a broker can check offline.
QByteArray entraToken(Time expiresAt);

} // namespace busbar::test
