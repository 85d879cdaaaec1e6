#include "http/response_writer.h"

#include "http/wire.h"

namespace busbar::http {
namespace {

QByteArray headOf(const Response& response, bool keepsAlive)
{
    Headers headers = response.headers;
    if (!response.contentType.isEmpty()) {
        headers.push_back({"Content-Type", response.contentType});
    }
    if (response.status != 204 && !findHeader(headers, "Content-Length")) {
        headers.push_back({"Content-Length", QByteArray::number(response.bodySize())});
    }
    headers.push_back({"Date", httpDate(wallTime())});
    headers.push_back({"Connection", keepsAlive ? "keep-alive" : "close"});
    return formatHead(response.status, headers);
}

} // namespace

void ResponseWriter::start(const Response& response, bool withBody, bool keepsAlive)
{
    m_socket.write(headOf(response, keepsAlive));
    m_unsent = withBody ? response.body : QByteArray();
    m_rest = withBody ? response.rest : BodyRest();
    m_restTaken = 0;
    proceed();
}

void ResponseWriter::proceed()
{
    if (m_isReading || m_socket.state() != QAbstractSocket::ConnectedState) {
        return;
    }
    while (!m_unsent.isEmpty()) {
        if (isFull()) {
            return;
        }
        const qsizetype size = std::min<qsizetype>(m_unsent.size(), unsentLimit);
        m_socket.write(m_unsent.data(), size);
        m_unsent = m_unsent.sliced(size, m_unsent.size() - size);
    }
    m_unsent = {};
    if (m_restTaken < m_rest.size) {
        m_isReading = true;
        m_rest.read(m_restTaken, {this, std::bind_front(&ResponseWriter::take, this)});
    } else {
        emit finished();
    }
}

void ResponseWriter::take(const Result<QByteArray>& part)
{
    m_isReading = false;
    if (!part.ok()) {
        emit failed();
        return;
    }
    m_unsent = part.value();
    m_restTaken += m_unsent.size();
    proceed();
}

} // namespace busbar::http
