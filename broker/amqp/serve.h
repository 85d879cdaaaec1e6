#pragma once

#include "model/time.h"

#include <QIODevice>

#include <functional>

namespace busbar::engine {
class Engine;
}
namespace busbar::access {
class Access;
}

namespace busbar::amqp {

struct Peer {
    QIODevice* stream; ///< Open, with the protocol header still unread. Reports bytesToWrite() and bytesWritten().
    bool isLoopback;
    std::function<void()> hangUp; ///< Closes the stream once what was written has left, and then deletes it.
    QString address;              ///< `127.0.0.1:50312`
    QString transport;            ///< `AMQP over TLS`

    /// Called when it first shows valid credentials. Throws Error if the broker has no room for it.
    std::function<void()> admit = [] {};
    Duration logInTime = std::chrono::seconds(20);
};

/// Speaks AMQP 1.0 on the stream for as long as it lives: the connection becomes the stream's child.
void serve(const Peer& peer, engine::Engine& engine, const access::Access& access);

} // namespace busbar::amqp
