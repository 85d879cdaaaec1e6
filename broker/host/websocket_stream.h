#pragma once

#include <QIODevice>

class QWebSocket;

namespace busbar::host {

/// A WebSocket's binary messages as one stream of bytes, whatever their boundaries.
class WebSocketStream : public QIODevice {
    Q_OBJECT

public:
    static constexpr qint64 messageLimit = 4 * 1024 * 1024;

    /// Becomes the socket's parent.
    WebSocketStream(QWebSocket* socket, QObject* parent);

    /// Sends the WebSocket's closing frame, after what was written.
    void sayGoodbye();

    bool isSequential() const override { return true; }
    qint64 bytesAvailable() const override;
    qint64 bytesToWrite() const override;

protected:
    qint64 readData(char* data, qint64 maxSize) override;
    qint64 writeData(const char* data, qint64 size) override;

private:
    void receive(const QByteArray& bytes);

    QWebSocket* m_socket;
    QByteArray m_unread;
};

} // namespace busbar::host
