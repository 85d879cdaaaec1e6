#include "fuzz/socket.h"
#include "fuzz/subject.h"
#include "host/websocket_stream.h"

namespace busbar::fuzz {
namespace {

/// What the broker reads, and what it answers.
std::pair<QByteArray, QByteArray> throughWebSocket(QByteArrayView bytes, qsizetype piece)
{
    Socket socket;
    host::WebSocketStream stream(socket, [] {});
    QByteArray read;
    for (qsizetype start = 0; start < bytes.size(); start += piece) {
        socket.arrive(bytes.sliced(start, std::min(piece, bytes.size() - start)));
        while (stream.bytesAvailable() > 0) {
            read += stream.read(stream.bytesAvailable());
        }
    }
    return {read, socket.output()};
}

void checkWebSocket(const QByteArray& input)
{
    require(throughWebSocket(input, input.size()) == throughWebSocket(input, 3), "Packets' boundaries do not matter.");
}

} // namespace

Check webSocketCheck()
{
    const QByteArray fragmentsAroundPing =
        QByteArray::fromHex("0281 01020304 41 8981 01020304 42 80fe0002 01020304 4344");
    const QByteArray longFormThenClose = QByteArray::fromHex("82ff0000000000000001 01020304 41 8880 01020304");
    return {checkWebSocket, {fragmentsAroundPing + longFormThenClose}};
}

} // namespace busbar::fuzz
