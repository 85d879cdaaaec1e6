#pragma once

#include "http/message.h"

#include <memory>

/// HTTP/1.1 as bytes. The only part that uses Boost.Beast, which is slow to compile.
namespace busbar::http {

/// Room for the 64 KiB of properties that a message may carry as headers.
inline constexpr qsizetype headLimit = 128 * 1024;

/// A request that no API gets to judge: it is not sound HTTP, has no route, or comes from a web page.
class ProtocolError : public Error {
public:
    ProtocolError(int status, const QString& message) : Error(ErrorKind::InvalidArgument, message), m_status(status) {}
    int status() const { return m_status; }

private:
    int m_status;
};

/// Fills in one request. Each read takes up to headLimit waiting bytes, returns how many it used, and throws Error.
class RequestParser {
public:
    explicit RequestParser(Request& request);
    ~RequestParser();
    Q_DISABLE_COPY_MOVE(RequestParser)

    qsizetype readHead(QByteArrayView bytes); ///< The whole head, or nothing.
    void expectBody(qint64 limit);            ///< Throws Error at once if the head announced more.
    qsizetype readBody(QByteArrayView bytes);

    bool isDone() const;
    bool keepsAlive() const; ///< Once it is done.

private:
    class Beast;
    std::unique_ptr<Beast> m_beast;
};

/// The status line and headers. No value can break out of its line.
QByteArray formatHead(int status, const Headers& headers);

} // namespace busbar::http
