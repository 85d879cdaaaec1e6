#include "host/websocket_stream.h"

#include <QtEndian>

#include <algorithm>
#include <optional>
#include <utility>

namespace busbar::host {
namespace {

constexpr qint64 decodeAhead = 256 * 1024;
constexpr qint64 pongBacklog = 1024 * 1024; // A peer that leaves this much unread gets no more pongs.

// A frame's first byte.
constexpr quint8 finalBit = 0x80;
constexpr quint8 reservedBits = 0x70;
constexpr quint8 opcodeBits = 0x0f;
// Its second.
constexpr quint8 maskedBit = 0x80;
constexpr quint8 lengthBits = 0x7f;
constexpr qint64 lengthInTwoBytes = 126;
constexpr qint64 lengthInEightBytes = 127;

constexpr qsizetype maskSize = 4;
constexpr qsizetype longestFrameHead = 2 + 8 + maskSize;

struct FrameHead {
    quint8 first;
    bool isMasked;
    qint64 payloadSize; ///< Negative if its top bit is set, which is not allowed.
    qsizetype size;     ///< With the mask.
};

/// Nothing until all of it has arrived.
std::optional<FrameHead> parseFrameHead(QByteArrayView bytes)
{
    if (bytes.size() < 2) {
        return std::nullopt;
    }
    const bool isMasked = bytes[1] & maskedBit;
    FrameHead head{static_cast<quint8>(bytes[0]), isMasked, bytes[1] & lengthBits, isMasked ? 2 + maskSize : 2};
    const auto readLength = [&]<typename T>(T) {
        head.size += qsizetype(sizeof(T));
        head.payloadSize = bytes.size() < head.size ? 0 : qFromBigEndian<T>(bytes.data() + 2);
    };
    if (head.payloadSize == lengthInTwoBytes) {
        readLength(quint16());
    } else if (head.payloadSize == lengthInEightBytes) {
        readLength(qint64());
    }
    return bytes.size() < head.size ? std::nullopt : std::optional(head);
}

template <typename T>
QByteArray inNetworkOrder(T number)
{
    QByteArray bytes(sizeof number, Qt::Uninitialized);
    qToBigEndian(number, bytes.data());
    return bytes;
}

} // namespace

WebSocketStream::WebSocketStream(QAbstractSocket& socket, std::function<void()> hangUp)
    : QIODevice(&socket), m_socket(socket), m_hangUp(std::move(hangUp))
{
    QIODevice::open(ReadWrite | Unbuffered);
    connect(&m_socket, &QIODevice::readyRead, this, &WebSocketStream::receive);
    connect(&m_socket, &QIODevice::bytesWritten, this, &QIODevice::bytesWritten);
    QMetaObject::invokeMethod(this, &WebSocketStream::receive, Qt::QueuedConnection); // What came with the handshake.
}

void WebSocketStream::sayGoodbye()
{
    closeWith(CloseCode::Normal);
}

qint64 WebSocketStream::bytesAvailable() const
{
    return m_unread.size() + QIODevice::bytesAvailable();
}

qint64 WebSocketStream::bytesToWrite() const
{
    return m_socket.bytesToWrite();
}

qint64 WebSocketStream::readData(char* data, qint64 maxSize)
{
    const qint64 size = std::min<qint64>(maxSize, m_unread.size());
    std::copy_n(m_unread.constData(), size, data);
    m_unread.remove(0, size);
    decode();
    return size;
}

qint64 WebSocketStream::writeData(const char* data, qint64 size)
{
    if (size > 0) {
        send(Opcode::Binary, {data, size});
    }
    return size;
}

void WebSocketStream::receive()
{
    decode();
    if (!m_unread.isEmpty()) {
        emit readyRead();
    }
}

void WebSocketStream::decode()
{
    while (!m_isClosed && m_unread.size() < decodeAhead && m_socket.bytesAvailable() > 0) {
        if (m_payloadLeft > 0) {
            m_unread += takePayload(std::min(decodeAhead, m_socket.bytesAvailable()));
        } else if (!beginFrame()) {
            return;
        }
    }
}

bool WebSocketStream::beginFrame()
{
    const std::optional<FrameHead> head = parseFrameHead(m_socket.peek(longestFrameHead));
    if (!head) {
        return false;
    }
    const auto opcode = static_cast<Opcode>(head->first & opcodeBits);
    const bool isFinal = head->first & finalBit;
    const bool isSound = head->isMasked && !(head->first & reservedBits) && head->payloadSize >= 0;
    const bool isData = isSound && opcode == (m_isInsideMessage ? Opcode::Continuation : Opcode::Binary);
    const bool isControl =
        isSound && isFinal && opcode >= Opcode::Close && opcode <= Opcode::Pong && head->payloadSize < lengthInTwoBytes;
    if (!isData && !m_unread.isEmpty()) {
        return false; // What was sent before the end is read before the end.
    }
    if (!isData && !isControl) {
        if (opcode == Opcode::Text) {
            closeWith(CloseCode::UnsupportedData, "AMQP travels in binary messages.");
        } else {
            closeWith(CloseCode::ProtocolError);
        }
        return false;
    }
    if (isControl && m_socket.bytesAvailable() < head->size + head->payloadSize) {
        return false;
    }

    m_socket.skip(head->size - maskSize);
    m_socket.read(m_mask.data(), maskSize);
    m_payloadLeft = head->payloadSize;
    if (isData) {
        m_isInsideMessage = !isFinal;
    } else {
        answerControlFrame(opcode);
    }
    return true;
}

void WebSocketStream::answerControlFrame(Opcode opcode)
{
    const QByteArray payload = takePayload(m_payloadLeft);
    if (opcode == Opcode::Close) {
        sayGoodbye();
    } else if (opcode == Opcode::Ping && bytesToWrite() < pongBacklog) {
        send(Opcode::Pong, payload);
    }
}

QByteArray WebSocketStream::takePayload(qint64 most)
{
    QByteArray payload = m_socket.read(std::min(most, m_payloadLeft));
    std::size_t index = 0;
    for (char& byte : payload) {
        byte = static_cast<char>(byte ^ m_mask[index++ % maskSize]);
    }
    std::ranges::rotate(m_mask, m_mask.begin() + payload.size() % maskSize);
    m_payloadLeft -= payload.size();
    return payload;
}

void WebSocketStream::send(Opcode opcode, QByteArrayView payload)
{
    if (m_isClosed || m_socket.state() != QAbstractSocket::ConnectedState) {
        return;
    }
    QByteArray head = inNetworkOrder<quint8>(finalBit | static_cast<quint8>(opcode));
    if (payload.size() < lengthInTwoBytes) {
        head += inNetworkOrder<quint8>(payload.size());
    } else if (std::in_range<quint16>(payload.size())) {
        head += inNetworkOrder<quint8>(lengthInTwoBytes) + inNetworkOrder<quint16>(payload.size());
    } else {
        head += inNetworkOrder<quint8>(lengthInEightBytes) + inNetworkOrder<qint64>(payload.size());
    }
    m_socket.write(head.append(payload));
}

void WebSocketStream::closeWith(CloseCode code, QByteArrayView reason)
{
    send(Opcode::Close, inNetworkOrder(static_cast<quint16>(code)).append(reason));
    if (!std::exchange(m_isClosed, true)) {
        m_hangUp();
    }
}

} // namespace busbar::host
