#include "http/wire.h"

#include <QUrl>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <boost/beast/http/status.hpp>

namespace busbar::http {
namespace {

namespace beast = boost::beast;

constexpr std::size_t mostHeaders = 10'000;

/// Room for the announced size is set aside only once this much has really come.
constexpr qsizetype provenBodySize = 1024 * 1024;

QByteArray bytesOf(beast::string_view text)
{
    return {text.data(), static_cast<qsizetype>(text.size())};
}

void setTarget(Request& request, const QByteArray& target)
{
    if (!target.startsWith('/')) {
        throw ProtocolError(400, "The request's target must be a path.");
    }
    request.target = target;
    const qsizetype mark = target.indexOf('?');
    for (const QByteArray& segment : (mark < 0 ? target : target.first(mark)).split('/')) {
        if (!segment.isEmpty()) {
            request.segments.append(QUrl::fromPercentEncoding(segment));
        }
    }
    request.path = request.segments.join('/');
    if (mark >= 0) {
        request.query.setQuery(QString::fromUtf8(target.sliced(mark + 1)));
    }
}

} // namespace

class RequestParser::Beast final : public beast::http::basic_parser<true> {
public:
    explicit Beast(Request& request) : m_request(request)
    {
        header_limit(headLimit);
        body_limit(std::numeric_limits<std::uint64_t>::max()); // The route decides, once the head is known.
    }

    qsizetype readHead(QByteArrayView bytes)
    {
        if (!bytes.contains("\r\n\r\n")) { // Beast would take a part of it.
            return waitForMore(bytes);
        }
        const qsizetype used = feed(bytes);
        if (!is_header_done()) {
            throw ProtocolError(400, "The request is not valid HTTP.");
        }
        if (!chunked() && m_request.header("Transfer-Encoding")) {
            throw ProtocolError(501, "The only Transfer-Encoding understood is 'chunked'.");
        }
        return used;
    }

    void expectBody(qint64 limit)
    {
        m_bodyLimit = static_cast<std::uint64_t>(limit);
        checkSize(content_length().value_or(0));
        eager(true);
    }

    qsizetype feed(QByteArrayView bytes)
    {
        beast::error_code error;
        const std::size_t used = put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
        if (error && error != beast::http::error::need_more) {
            throw ProtocolError(400, QString("The request is not valid HTTP: %1.").arg(error.message().c_str()));
        }
        return used == 0 ? waitForMore(bytes) : static_cast<qsizetype>(used);
    }

private:
    static qsizetype waitForMore(QByteArrayView waiting)
    {
        if (waiting.size() >= headLimit) {
            throw ProtocolError(431, QString("The request's headers are over %1 KiB.").arg(headLimit / 1024));
        }
        return 0;
    }

    void checkSize(std::uint64_t size) const
    {
        if (size > m_bodyLimit) {
            throw Error(ErrorKind::MessageTooLarge,
                        QString("The request's body is over the limit of %1 bytes.").arg(m_bodyLimit));
        }
    }

    void on_request_impl(beast::http::verb, beast::string_view method, beast::string_view target, int,
                         beast::error_code&) override
    {
        m_request.method = bytesOf(method);
        setTarget(m_request, bytesOf(target));
    }

    void on_field_impl(beast::http::field, beast::string_view name, beast::string_view value,
                       beast::error_code&) override
    {
        if (is_header_done()) { // Trailers are dropped.
            return;
        }
        if (m_request.headers.size() == mostHeaders) {
            throw ProtocolError(431, QString("The request has more than %1 headers.").arg(mostHeaders));
        }
        m_request.headers.push_back({bytesOf(name), bytesOf(value)});
    }

    std::size_t on_body_impl(beast::string_view part, beast::error_code&) override
    {
        checkSize(m_request.body.size() + part.size());
        if (m_request.body.size() >= provenBodySize && content_length()) {
            m_request.body.reserve(static_cast<qsizetype>(*content_length()));
        }
        m_request.body.append(part.data(), static_cast<qsizetype>(part.size()));
        return part.size();
    }

    std::size_t on_chunk_body_impl(std::uint64_t, beast::string_view part, beast::error_code& error) override
    {
        return on_body_impl(part, error);
    }

    void on_response_impl(int, beast::string_view, int, beast::error_code&) override {}
    void on_header_impl(beast::error_code&) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>&, beast::error_code&) override {}
    void on_chunk_header_impl(std::uint64_t, beast::string_view, beast::error_code&) override {}
    void on_finish_impl(beast::error_code&) override {}

    Request& m_request;
    std::uint64_t m_bodyLimit = 0;
};

RequestParser::RequestParser(Request& request) : m_beast(std::make_unique<Beast>(request)) {}

RequestParser::~RequestParser() = default;

qsizetype RequestParser::readHead(QByteArrayView bytes)
{
    return m_beast->readHead(bytes);
}

void RequestParser::expectBody(qint64 limit)
{
    m_beast->expectBody(limit);
}

qsizetype RequestParser::readBody(QByteArrayView bytes)
{
    return m_beast->feed(bytes);
}

bool RequestParser::isDone() const
{
    return m_beast->is_done();
}

bool RequestParser::keepsAlive() const
{
    return m_beast->keep_alive();
}

QByteArray formatHead(int status, const Headers& headers)
{
    const auto isControl = [](char c) { return static_cast<uchar>(c) < 0x20 || c == 0x7f; };
    QByteArray head = "HTTP/1.1 " + QByteArray::number(status) + ' ' +
                      bytesOf(beast::http::obsolete_reason(beast::http::int_to_status(status))) + "\r\n";
    for (const Header& header : headers) {
        QByteArray line = header.name + ": " + header.value;
        std::ranges::replace_if(line, isControl, ' ');
        head += line + "\r\n";
    }
    return head + "\r\n";
}

} // namespace busbar::http
