#include "host/connection.h"

#include "amqp/serve.h"
#include "host/certificate.h"
#include "host/platform.h"
#include "host/websocket_stream.h"

#include <QSslSocket>

namespace busbar::host {
namespace {

constexpr char tlsHandshakeRecord = 0x16;
constexpr QByteArrayView amqpGreeting = "AMQP";
constexpr qint64 smallRequestBytes = 8 * 1024;     // Its answer acknowledges it soon enough.
constexpr qint64 strangersBufferSize = 144 * 1024; // Enough to see that a request's head is too long.
constexpr qint64 readBufferSize = 1024 * 1024;
constexpr Duration farewellTime = std::chrono::seconds(30); // For a peer to take the next of our last bytes.

/// Counts bytes that are encrypted but unsent as unwritten, so that protocols notice a slow reader.
class TlsSocket final : public QSslSocket {
public:
    TlsSocket()
    {
        connect(this, &QSslSocket::encryptedBytesWritten, this, [this] { emit bytesWritten(0); });
    }

    qint64 bytesToWrite() const override { return QSslSocket::bytesToWrite() + encryptedBytesToWrite(); }
};

} // namespace

Connection::Connection(qintptr descriptor, const Services& services, std::function<void()> admit, QObject* parent)
    : QObject(parent), m_services(services), m_admit(std::move(admit)), m_firstByte(descriptor, QSocketNotifier::Read)
{
    connect(&m_firstByte, &QSocketNotifier::activated, this, &Connection::openSocket);
    connect(&m_deadline, &QTimer::timeout, this, &QObject::deleteLater);
    m_deadline.start(services.greetingTime);
}

Connection::~Connection()
{
    abandonDescriptor();
    if (m_socket) {
        m_socket->disconnect(this);
        m_socket->abort(); // While the protocol above it is still whole.
    }
}

void Connection::abandonDescriptor()
{
    if (m_firstByte.isEnabled()) {
        m_firstByte.setEnabled(false);
        QTcpSocket().setSocketDescriptor(m_firstByte.socket());
    }
}

void Connection::openSocket()
{
    // Qt cannot move a socket that it has read from into TLS without making every connection pay for that layer.
    m_isEncrypted = peekByte(m_firstByte.socket()) == tlsHandshakeRecord;
    if (!m_isEncrypted) {
        adopt(std::make_unique<QTcpSocket>());
        return;
    }
    try {
        auto socket = std::make_unique<TlsSocket>();
        TlsSocket& tls = *socket;
        tls.setSslConfiguration(m_services.certificate.configuration());
        adopt(std::move(socket));
        tls.startServerEncryption();
    } catch (const Error& error) {
        qWarning("A TLS connection was refused. %s", error.what());
        abandonDescriptor();
        deleteLater();
    }
}

void Connection::adopt(std::unique_ptr<QTcpSocket> socket)
{
    m_firstByte.setEnabled(false);
    m_socket = socket.release();
    m_socket->setParent(this);
    m_socket->setSocketDescriptor(m_firstByte.socket());
    m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    m_socket->setReadBufferSize(strangersBufferSize);
    m_isLoopback = m_socket->peerAddress().isLoopback();
    m_choosing = connect(m_socket, &QIODevice::readyRead, this, &Connection::chooseProtocol);
    connect(m_socket, &QAbstractSocket::disconnected, this, &QObject::deleteLater);
}

void Connection::chooseProtocol()
{
    if (m_socket->bytesAvailable() < amqpGreeting.size()) {
        return;
    }
    disconnect(m_choosing);
    if (m_socket->peek(amqpGreeting.size()) == amqpGreeting) {
        serveAmqp(m_socket, [this] { hangUp(); });
        return;
    }
    m_deadline.stop();
    connect(m_socket, &QIODevice::readyRead, this, [this] {
        if (m_socket->bytesAvailable() > smallRequestBytes) {
            acknowledgeAtOnce(m_socket->socketDescriptor());
        }
    });
    http::serve({m_socket, m_isLoopback, m_isEncrypted, [this] { hangUp(); }, [this] { upgradeToWebSocket(); },
                 [this] { admit(); }},
                m_services.http);
}

void Connection::upgradeToWebSocket()
{
    auto* stream = new WebSocketStream(*m_socket, [this] { hangUp(); });
    serveAmqp(stream, [stream] { stream->sayGoodbye(); });
}

void Connection::serveAmqp(QIODevice* stream, std::function<void()> close)
{
    m_deadline.stop();
    const QString transport =
        QString("AMQP") + (stream == m_socket ? "" : " over WebSocket") + (m_isEncrypted ? " over TLS" : "");
    amqp::serve({stream, m_isLoopback, std::move(close), http::peerName(*m_socket), transport, [this] { admit(); },
                 m_services.greetingTime},
                m_services.engine, m_services.access);
}

void Connection::admit()
{
    if (m_admit) { // A WebSocket may follow a request that had credentials.
        m_admit();
        m_admit = {};
        m_socket->setReadBufferSize(readBufferSize);
    }
}

void Connection::hangUp()
{
    m_deadline.start(farewellTime);
    if (m_socket) {
        connect(m_socket, &QIODevice::bytesWritten, &m_deadline, qOverload<>(&QTimer::start));
        m_socket->disconnectFromHost();
    }
}

} // namespace busbar::host
