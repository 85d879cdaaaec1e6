#pragma once

#include "http/gate.h"
#include "http/request_log.h"
#include "http/router.h"

#include <QAbstractSocket>

namespace busbar::http {

struct Peer {
    QAbstractSocket* socket; ///< Connected, with the first request still unread.
    bool isLoopback;
    bool isEncrypted;
    std::function<void()> hangUp; ///< Closes the socket once what was written has left, and then deletes it.

    /// Takes the socket over for AMQP in a WebSocket, whose handshake is done.
    std::function<void()> upgrade;

    /// Called when it first shows valid credentials. Throws Error if the broker has no room for it.
    std::function<void()> admit = [] {};
};

/// What every HTTP connection shares. It must outlive them.
struct Server {
    engine::Engine& engine;
    Gate gate;
    Router router;
    RequestLog& log;
    Duration greetingTime; ///< For each whole request, until the connection has shown credentials.
};

/// `127.0.0.1:50312`, `[::1]:50312`
QString peerName(const QAbstractSocket& socket);

/// Speaks HTTP/1.1 on the socket for as long as it lives: the connection becomes the socket's child.
void serve(Peer peer, const Server& server);

} // namespace busbar::http
