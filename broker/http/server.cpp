#include "http/server.h"

#include "engine/engine.h"
#include "http/azure_error.h"
#include "http/websocket_handshake.h"
#include "http/wire.h"

#include <QDeadlineTimer>
#include <QHostAddress>

namespace busbar::http {
namespace {

using namespace std::chrono_literals;

constexpr Duration idleTime = 5min;
constexpr Duration longestStream = 24h * 20; // A timer counts no further.
constexpr Duration lingerSilence = 2s;
constexpr Duration lingerTime = 30s;
constexpr qint64 unsentLimit = 256 * 1024; // No further request is read while this much waits to leave.

class Connection;

/// Passes one answer to its connection, and nothing after that.
class OpenExchange final : public Exchange {
public:
    OpenExchange(Connection& connection, std::shared_ptr<const Request> request);

    const Request& request() const override { return *m_request; }
    void respond(Response response) override;
    void fail(const Error& error) override;
    void drop() override;
    void delayAnswer(Duration delay) override;
    void beginStream(const QByteArray& contentType) override;
    void stream(const QByteArray& bytes) override;
    bool isBehind() const override;

private:
    bool isOpen() const;

    Connection& m_connection;
    std::shared_ptr<const Request> m_request;
};

/// Takes one request at a time, so answers leave in the order asked.
class Connection final : public QObject {
public:
    Connection(Peer peer, const Server& server) : QObject(peer.socket), m_peer(std::move(peer)), m_server(server)
    {
        m_deadline.setSingleShot(true);
        connect(&m_deadline, &QTimer::timeout, this, &Connection::hangUp);
        connect(m_peer.socket, &QIODevice::readyRead, this, &Connection::read);
        connect(m_peer.socket, &QIODevice::bytesWritten, this, &Connection::noteWritten);
        connect(m_peer.socket, &QAbstractSocket::disconnected, this, [this] {
            log(nullptr);
            m_state = State::Closed;
            delete m_exchange.data(); // Now, so that no message is taken for a client that has left.
        });
        awaitRequest();
    }

    bool isServing(const Exchange* exchange) const { return m_exchange == exchange; }
    bool isBehind() const { return m_held > 0 || m_peer.socket->bytesToWrite() > 0; }

    void respond(Response response)
    {
        if (m_state == State::Streaming) {
            hangUp();
            return;
        }
        m_state = State::Answering;
        dropExchange();
        m_server.engine.clock().after(std::exchange(m_answerDelay, {}), this, [this, response = std::move(response)] {
            sayWhenDurable([this, response] { finish(response); });
        });
    }

    void delayAnswer(Duration delay) { m_answerDelay = delay; }

    void hangUp()
    {
        m_state = State::Closed;
        m_deadline.stop();
        dropExchange();
        m_peer.hangUp();
    }

    void fail(const Error& error) { respond(refusal(error)); }

    void beginStream(const QByteArray& contentType)
    {
        const Headers headers{{"Content-Type", contentType}, {"Cache-Control", "no-store"}, {"Connection", "close"}};
        const Response head;
        log(&head);
        m_state = State::Streaming;
        const Duration untilExpiry = m_request->grant.expiresAt - m_server.engine.clock().wall();
        m_deadline.start(std::clamp(untilExpiry, Duration(), longestStream));
        stream(formatHead(200, headers));
    }

    void stream(const QByteArray& bytes)
    {
        sayWhenDurable([this, bytes] { m_peer.socket->write(bytes); });
    }

private:
    enum class State { Head, Body, Answering, Sending, Streaming, Lingering, Closed };

    void awaitRequest()
    {
        m_request = std::make_shared<Request>();
        m_parser.emplace(*m_request);
        m_request->peer = m_peerName;
        m_match = {};
        m_startedAt.reset();
        m_state = State::Head;
        m_deadline.start(patience());
        if (m_peer.socket->bytesAvailable() > 0) {
            QMetaObject::invokeMethod(this, &Connection::read, Qt::QueuedConnection);
        }
    }

    Duration patience() const { return m_hasShownCredentials ? idleTime : m_server.greetingTime; }

    void read()
    {
        try {
            if (m_state == State::Head && m_peer.socket->bytesToWrite() < unsentLimit) {
                readHead();
            }
            if (m_state == State::Body) {
                readBody();
            } else if (m_state == State::Streaming || m_state == State::Lingering) {
                discardInput();
            }
        } catch (const ProtocolError& error) {
            respond(azureError(error.status(), *m_request, error.message()));
        } catch (const Error& error) {
            fail(error);
        } catch (const std::exception& error) {
            fail(Error(ErrorKind::Internal, QString::fromUtf8(error.what())));
        }
    }

    void readHead()
    {
        const QByteArray waiting = m_peer.socket->peek(std::min<qint64>(m_peer.socket->bytesAvailable(), headLimit));
        if (waiting.isEmpty()) {
            return;
        }
        m_startedAt = m_startedAt.value_or(wallTime());
        const qsizetype size = m_parser->readHead(waiting);
        if (size == 0) {
            return;
        }
        m_peer.socket->skip(size);
        if (m_request->path.compare("$servicebus/websocket", Qt::CaseInsensitive) == 0) {
            upgrade();
        } else {
            admit();
        }
    }

    void upgrade()
    {
        m_server.gate.checkSite(*m_request);
        const Response switching = acceptWebSocket(*m_request);
        log(&switching);
        m_peer.socket->write(formatHead(switching.status, switching.headers));
        m_state = State::Closed;
        m_deadline.stop();
        deleteLater();
        m_peer.upgrade();
    }

    void admit()
    {
        Request& request = *m_request;
        request.peerIsLoopback = m_peer.isLoopback;
        request.origin = (m_peer.isEncrypted ? "https://" : "http://") + m_server.gate.checkSite(request);
        m_match = m_server.router.match(request);
        request.grant = m_server.gate.checkCredentials(request, m_match.api->credentials);
        m_hasShownCredentials = m_hasShownCredentials || m_match.api->credentials != Credentials::None;

        m_parser->expectBody(m_match.route->bodyLimit ? m_match.route->bodyLimit(request) : defaultBodyLimit);
        if (!m_parser->isDone() && request.header("Expect").value_or("").toLower() == "100-continue") {
            m_peer.socket->write(formatHead(100, {}));
        }
        m_state = State::Body;
    }

    void readBody()
    {
        while (!m_parser->isDone()) {
            const QByteArray waiting =
                m_peer.socket->peek(std::min<qint64>(m_peer.socket->bytesAvailable(), headLimit));
            const qsizetype used = waiting.isEmpty() ? 0 : m_parser->readBody(waiting);
            if (used == 0) {
                m_deadline.start(patience());
                return;
            }
            m_peer.socket->skip(used);
        }
        m_state = State::Answering;
        m_deadline.stop();
        m_exchange = new OpenExchange(*this, m_request);
        m_match.route->handle(*m_exchange);
    }

    /// Closing with unread input resets the connection, and a client that is still sending would miss its answer.
    void discardInput()
    {
        m_peer.socket->skip(m_peer.socket->bytesAvailable());
        if (m_state == State::Lingering && !m_lingerEnd.hasExpired()) {
            m_deadline.start(lingerSilence);
        }
    }

    Response refusal(const Error& error) const
    {
        return m_match.api ? m_match.api->refusal(*m_request, error) : azureRefusal(*m_request, error);
    }

    /// Everything an API says goes through here, so no answer tells of an effect that a crash could undo.
    void sayWhenDurable(std::function<void()> say)
    {
        ++m_held;
        m_server.engine.whenDurable({this, [this, say = std::move(say)](const Result<>& durable) {
                                         --m_held;
                                         if (m_state == State::Closed) {
                                             return;
                                         }
                                         if (durable.ok()) {
                                             say();
                                         } else if (m_state == State::Streaming) {
                                             hangUp();
                                         } else {
                                             finish(refusal(durable.error()));
                                         }
                                     }});
    }

    bool keepsAlive() const { return m_parser->isDone() && m_parser->keepsAlive(); }

    /// Once for each request that has begun.
    void log(const Response* response)
    {
        if (const std::optional<Time> startedAt = std::exchange(m_startedAt, std::nullopt)) {
            m_server.log.add(*m_request, {*startedAt, wallTime() - *startedAt, response});
        }
    }

    void finish(const Response& response)
    {
        log(&response);
        m_peer.socket->write(headOf(response));
        m_unsent = m_request->method == "HEAD" ? QByteArray() : response.body;
        m_state = State::Sending;
        sendBody();
    }

    /// In parts, so that TLS neither copies a large body whole nor stalls the thread over it.
    void sendBody()
    {
        while (!m_unsent.isEmpty()) {
            if (m_peer.socket->bytesToWrite() >= unsentLimit) {
                m_deadline.start(idleTime);
                return;
            }
            const qsizetype size = std::min<qsizetype>(m_unsent.size(), unsentLimit);
            m_peer.socket->write(m_unsent.data(), size);
            m_unsent = m_unsent.sliced(size, m_unsent.size() - size);
        }
        m_unsent = {};
        if (keepsAlive()) {
            awaitRequest();
        } else if (m_parser->isDone()) {
            hangUp();
        } else {
            m_state = State::Lingering;
            m_lingerEnd.setRemainingTime(lingerTime);
            discardInput();
        }
    }

    QByteArray headOf(const Response& response) const
    {
        Headers headers = response.headers;
        if (!response.contentType.isEmpty()) {
            headers.push_back({"Content-Type", response.contentType});
        }
        if (response.status != 204 && !findHeader(headers, "Content-Length")) {
            headers.push_back({"Content-Length", QByteArray::number(response.body.size())});
        }
        headers.push_back({"Date", httpDate(wallTime())});
        headers.push_back({"Connection", keepsAlive() ? "keep-alive" : "close"});
        return formatHead(response.status, headers);
    }

    void noteWritten()
    {
        if (m_state == State::Head) {
            m_deadline.start(patience());
            read();
        } else if (m_state == State::Sending) {
            sendBody();
        } else if (m_state == State::Streaming && m_exchange && !isBehind()) {
            emit m_exchange->caughtUp();
        }
    }

    void dropExchange()
    {
        if (m_exchange) {
            std::exchange(m_exchange, nullptr)->deleteLater();
        }
    }

    Peer m_peer;
    const Server& m_server;
    QString m_peerName = peerName(*m_peer.socket);
    State m_state = State::Head;
    bool m_hasShownCredentials = false;
    int m_held = 0;
    QTimer m_deadline;
    QDeadlineTimer m_lingerEnd;

    std::shared_ptr<Request> m_request;
    std::optional<RequestParser> m_parser;
    Router::Match m_match{};
    QPointer<Exchange> m_exchange;
    std::optional<Time> m_startedAt; ///< Until the request is logged.
    Duration m_answerDelay{};
    Bytes m_unsent;
};

OpenExchange::OpenExchange(Connection& connection, std::shared_ptr<const Request> request)
    : Exchange(&connection), m_connection(connection), m_request(std::move(request))
{
}

void OpenExchange::respond(Response response)
{
    if (isOpen()) {
        m_connection.respond(std::move(response));
    }
}

void OpenExchange::fail(const Error& error)
{
    if (isOpen()) {
        m_connection.fail(error);
    }
}

void OpenExchange::drop()
{
    if (isOpen()) {
        m_connection.hangUp();
    }
}

void OpenExchange::delayAnswer(Duration delay)
{
    if (isOpen()) {
        m_connection.delayAnswer(delay);
    }
}

void OpenExchange::beginStream(const QByteArray& contentType)
{
    if (isOpen()) {
        m_connection.beginStream(contentType);
    }
}

void OpenExchange::stream(const QByteArray& bytes)
{
    if (isOpen()) {
        m_connection.stream(bytes);
    }
}

bool OpenExchange::isBehind() const
{
    return !isOpen() || m_connection.isBehind();
}

bool OpenExchange::isOpen() const
{
    return m_connection.isServing(this);
}

} // namespace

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
