#include "host/websocket_stream.h"

#include <QWebSocket>

#include <cstring>

namespace busbar::host {
namespace {

// QWebSocket cannot be told to stop reading, so a peer that sends without taking its answers is dropped instead.
constexpr qint64 unreadLimit = 4 * WebSocketStream::messageLimit;

} // namespace

WebSocketStream::WebSocketStream(QWebSocket* socket, QObject* parent) : QIODevice(parent), m_socket(socket)
{
    m_socket->setParent(this);
    m_socket->setMaxAllowedIncomingFrameSize(messageLimit);
    m_socket->setMaxAllowedIncomingMessageSize(messageLimit);
    connect(m_socket, &QWebSocket::binaryMessageReceived, this, &WebSocketStream::receive);
    connect(m_socket, &QWebSocket::bytesWritten, this, &QIODevice::bytesWritten);
    connect(m_socket, &QWebSocket::textMessageReceived, this, [this] {
        m_socket->close(QWebSocketProtocol::CloseCodeDatatypeNotSupported, "AMQP travels in binary messages.");
    });
    QIODevice::open(ReadWrite | Unbuffered);
}

void WebSocketStream::sayGoodbye()
{
    m_socket->close();
}

qint64 WebSocketStream::bytesAvailable() const
{
    return m_unread.size() + QIODevice::bytesAvailable();
}

qint64 WebSocketStream::bytesToWrite() const
{
    return m_socket->bytesToWrite();
}

qint64 WebSocketStream::readData(char* data, qint64 maxSize)
{
    const qint64 size = std::min<qint64>(maxSize, m_unread.size());
    std::memcpy(data, m_unread.constData(), size);
    m_unread.remove(0, size);
    return size;
}

qint64 WebSocketStream::writeData(const char* data, qint64 size)
{
    return size == 0 ? 0 : m_socket->sendBinaryMessage(QByteArray::fromRawData(data, size));
}

void WebSocketStream::receive(const QByteArray& bytes)
{
    if (bytesAvailable() + bytes.size() > unreadLimit) {
        m_socket->close(QWebSocketProtocol::CloseCodeTooMuchData, "The client sends but does not read.");
        return;
    }
    m_unread += bytes;
    emit readyRead();
}

} // namespace busbar::host
