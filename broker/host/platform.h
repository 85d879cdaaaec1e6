#pragma once

#include <QtGlobal>

#include <optional>

/// What Qt has no call for.
namespace busbar::host {

/// The next byte of a readable socket, left unread. Empty if the peer has left.
std::optional<char> peekByte(qintptr socket);

/// Lets the process open as many sockets as the system allows it; the usual default is 1,024.
void raiseOpenFileLimit();

} // namespace busbar::host
