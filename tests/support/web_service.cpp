#include "support/web_service.h"

#include <QTest>

namespace busbar::test {

WebService::WebService()
{
    connect(&m_server, &QTcpServer::newConnection, this, [this] {
        while (QTcpSocket* socket = m_server.nextPendingConnection()) {
            connect(socket, &QIODevice::readyRead, this,
                    [this, socket, received = QByteArray()]() mutable { serve(socket, received); });
        }
    });
    if (!m_server.listen(QHostAddress::LocalHost)) {
        throw Error(ErrorKind::InUse, m_server.errorString());
    }
    m_port = m_server.serverPort();
}

QString WebService::host() const
{
    return "127.0.0.1:" + QString::number(m_port);
}

void WebService::stop()
{
    m_server.close();
    if (!m_reservation.bind(QHostAddress::LocalHost, m_port)) {
        throw Error(ErrorKind::InUse, m_reservation.errorString());
    }
}

WebService::Request WebService::waitForRequest(std::size_t count)
{
    if (!QTest::qWaitFor([&] { return requests.size() >= count; }, 60'000)) {
        throw Error(ErrorKind::Timeout, QString("Request %1 never came.").arg(count));
    }
    return requests.at(count - 1);
}

void WebService::serve(QTcpSocket* socket, QByteArray& received)
{
    received += socket->readAll();
    const qsizetype headSize = received.indexOf("\r\n\r\n");
    if (headSize < 0) {
        return;
    }
    QList<QByteArray> lines = received.first(headSize).split('\n');
    const QList<QByteArray> words = lines.takeFirst().split(' ');
    Request request{words.value(0), words.value(1)};
    for (const QByteArray& line : lines) {
        const qsizetype colon = line.indexOf(':');
        request.headers.insert(line.first(colon).toLower(), line.sliced(colon + 1).trimmed());
    }
    if (received.size() < headSize + 4 + request.headers.value("content-length").toLongLong()) {
        return;
    }
    request.body = std::exchange(received, {}).sliced(headSize + 4);
    requests.push_back(request);
    if (const auto [status, body, headers] = answer(request); status != 0) {
        socket->write("HTTP/1.1 " + QByteArray::number(status) + " Status\r\nConnection: close\r\nContent-Length: " +
                      QByteArray::number(body.size()) + "\r\n" + headers + "\r\n" + body);
        socket->disconnectFromHost();
    }
}

} // namespace busbar::test
