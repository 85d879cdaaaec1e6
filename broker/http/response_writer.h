#pragma once

#include "http/message.h"

#include <QAbstractSocket>

namespace busbar::http {

/// Writes one response after another to a socket, only as fast as the client reads. It writes in parts, so that TLS
/// neither copies a large body whole nor stalls the thread over it.
class ResponseWriter : public QObject {
    Q_OBJECT

public:
    explicit ResponseWriter(QAbstractSocket& socket) : m_socket(socket) {}

    /// Whether so much waits to leave that nothing should be added.
    bool isFull() const { return m_socket.bytesToWrite() >= unsentLimit; }

    /// One of the signals follows, perhaps at once.
    void start(const Response& response, bool withBody, bool keepsAlive);

    /// Until then, call it whenever bytes have left.
    void proceed();

signals:
    void finished();
    void failed(); ///< The rest of the body could not be read, and the head has promised it.

private:
    static constexpr qint64 unsentLimit = 256 * 1024;

    void take(const Result<QByteArray>& part);

    QAbstractSocket& m_socket;
    Bytes m_unsent;
    BodyRest m_rest;
    qint64 m_restTaken = 0;
    bool m_isReading = false;
};

} // namespace busbar::http
