#pragma once

#include <QAbstractSocket>

#include <array>
#include <functional>

namespace busbar::host {

/// The server's side of a WebSocket (RFC 6455): its binary messages as one stream of bytes, whatever their boundaries.
/// It takes from the socket only as fast as it is read, so a message's size costs no memory.
class WebSocketStream : public QIODevice {
    Q_OBJECT

public:
    /// Becomes the child of a socket whose handshake is done. `hangUp` closes that once what was written has left.
    WebSocketStream(QAbstractSocket& socket, std::function<void()> hangUp);

    /// Sends the closing frame, after what was written, and hangs up.
    void sayGoodbye();

    bool isSequential() const override { return true; }
    qint64 bytesAvailable() const override;
    qint64 bytesToWrite() const override;

protected:
    qint64 readData(char* data, qint64 maxSize) override;
    qint64 writeData(const char* data, qint64 size) override;

private:
    enum class Opcode : quint8 { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };
    enum class CloseCode : quint16 { Normal = 1000, ProtocolError = 1002, UnsupportedData = 1003 };

    void receive();
    void decode();
    bool beginFrame(); ///< False if the next frame must wait.
    void answerControlFrame(Opcode opcode);
    QByteArray takePayload(qint64 most);
    void send(Opcode opcode, QByteArrayView payload);
    void closeWith(CloseCode code, QByteArrayView reason = {});

    QAbstractSocket& m_socket;
    std::function<void()> m_hangUp;
    QByteArray m_unread;
    qint64 m_payloadLeft = 0;     ///< Of the frame being read.
    std::array<char, 4> m_mask{}; ///< Turned so that it starts at the payload's next byte.
    bool m_isInsideMessage = false;
    bool m_isClosed = false;
};

} // namespace busbar::host
