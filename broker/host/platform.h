#pragma once

#include <QtGlobal>

#include <optional>

/// What Qt has no call for.
namespace busbar::host {

/// The next byte of a readable socket, left unread. Empty if the peer has left.
std::optional<char> peekByte(qintptr socket);

/// Lets the process open as many sockets as the system allows it; the usual default is 1,024. Returns how many.
qint64 raiseOpenFileLimit();

/// Acknowledges received bytes now. A client that keeps Nagle's algorithm on, as Qt's does, would otherwise wait 40 ms
/// for each 64 KiB of an upload. Only Linux needs and offers this.
void acknowledgeAtOnce(qintptr socket);

} // namespace busbar::host
