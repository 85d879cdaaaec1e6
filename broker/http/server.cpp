#include "http/server.h"

#include "http/connection.h"

#include <QHostAddress>

namespace busbar::http {

QString peerName(const QAbstractSocket& socket)
{
    QUrl peer;
    peer.setHost(socket.peerAddress().toString().remove("::ffff:"));
    peer.setPort(socket.peerPort());
    return peer.authority();
}

void serve(Peer peer, const Server& server)
{
    new Connection(std::move(peer), server);
}

} // namespace busbar::http
