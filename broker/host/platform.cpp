#include "host/platform.h"

#ifdef Q_OS_WIN
#include <winsock2.h>
#else
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#endif

namespace busbar::host {

std::optional<char> peekByte(qintptr socket)
{
#ifdef Q_OS_WIN
    const auto native = static_cast<SOCKET>(socket);
#else
    const auto native = static_cast<int>(socket);
#endif
    char byte = 0;
    return recv(native, &byte, 1, MSG_PEEK) == 1 ? std::optional(byte) : std::nullopt;
}

void raiseOpenFileLimit()
{
#ifndef Q_OS_WIN
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
#endif
}

void acknowledgeAtOnce([[maybe_unused]] qintptr socket)
{
#ifdef Q_OS_LINUX
    const int on = 1;
    setsockopt(static_cast<int>(socket), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
#endif
}

} // namespace busbar::host
