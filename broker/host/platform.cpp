#include "host/platform.h"

#include <algorithm>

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

qint64 raiseOpenFileLimit()
{
    constexpr qint64 plenty = 1 << 20;
#ifndef Q_OS_WIN
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        const rlimit raised{limit.rlim_max, limit.rlim_max};
        const rlim_t inForce = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
        return static_cast<qint64>(std::min<rlim_t>(inForce, plenty));
    }
#endif
    return plenty;
}

void acknowledgeAtOnce([[maybe_unused]] qintptr socket)
{
#ifdef Q_OS_LINUX
    const int on = 1;
    setsockopt(static_cast<int>(socket), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
#endif
}

} // namespace busbar::host
