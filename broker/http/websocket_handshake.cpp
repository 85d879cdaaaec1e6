#include "http/websocket_handshake.h"

#include "http/wire.h"

#include <QCryptographicHash>

namespace busbar::http {

Response acceptWebSocket(const Request& request)
{
    if (request.method != "GET" || request.header("Upgrade").value_or("").toLower() != "websocket") {
        throw ProtocolError(426, "This path takes only a WebSocket handshake.");
    }
    const QByteArray key = request.header("Sec-WebSocket-Key").value_or("");
    if (request.header("Sec-WebSocket-Version") != "13" || QByteArray::fromBase64(key).size() != 16) {
        throw ProtocolError(400, "A WebSocket handshake needs Sec-WebSocket-Version 13 and a Sec-WebSocket-Key.");
    }

    const QByteArray proof =
        QCryptographicHash::hash(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", QCryptographicHash::Sha1);
    Response response{
        .status = 101,
        .headers = {{"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Accept", proof.toBase64()}}};
    for (const QByteArray& offer : request.header("Sec-WebSocket-Protocol").value_or("").split(',')) {
        if (const QByteArray name = offer.trimmed(); name == "AMQPWSB10" || name == "amqp") {
            response.headers.push_back({"Sec-WebSocket-Protocol", name});
            break;
        }
    }
    return response;
}

} // namespace busbar::http
