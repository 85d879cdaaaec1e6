#include "http/connection.h"

#include "engine/engine.h"
#include "http/azure_error.h"
#include "http/open_exchange.h"
#include "http/websocket_handshake.h"

namespace busbar::http {
namespace {

using namespace std::chrono_literals;

constexpr Duration idleTime = 5min;
constexpr Duration longestStream = 24h * 20; // A timer counts no further.
constexpr Duration lingerSilence = 2s;
constexpr Duration lingerTime = 30s;
constexpr qint64 strangersBodyLimit = 16 * 1024;

} // namespace

Connection::Connection(Peer peer, const Server& server)
    : QObject(peer.socket), m_peer(std::move(peer)), m_server(server)
{
    m_deadline.setSingleShot(true);
    connect(&m_deadline, &QTimer::timeout, this, &Connection::hangUp);
    connect(&m_writer, &ResponseWriter::finished, this, &Connection::noteSent);
    connect(&m_writer, &ResponseWriter::failed, this, &Connection::hangUp);
    connect(m_peer.socket, &QIODevice::readyRead, this, &Connection::read);
    connect(m_peer.socket, &QIODevice::bytesWritten, this, &Connection::noteWritten);
    connect(m_peer.socket, &QAbstractSocket::disconnected, this, [this] {
        log(nullptr);
        m_state = State::Closed;
        delete m_exchange.data(); // Now, so that no message is taken for a client that has left.
    });
    awaitRequest();
}

void Connection::respond(Response response)
{
    if (m_state == State::Streaming) {
        hangUp();
        return;
    }
    m_state = State::Answering;
    dropExchange();
    m_server.engine.clock().after(std::exchange(m_answerDelay, {}), this, [this, response = std::move(response)] {
        sayWhenDurable([this, response] { send(response); });
    });
}

void Connection::hangUp()
{
    m_state = State::Closed;
    m_deadline.stop();
    dropExchange();
    m_peer.hangUp();
}

void Connection::beginStream(const QByteArray& contentType)
{
    const Headers headers{{"Content-Type", contentType}, {"Cache-Control", "no-store"}, {"Connection", "close"}};
    const Response head;
    log(&head);
    m_state = State::Streaming;
    const Duration untilExpiry = m_request->grant.expiresAt - m_server.engine.clock().wall();
    m_deadline.start(std::clamp(untilExpiry, Duration(), longestStream));
    m_server.gate.whenWithdrawn(m_request->grant, m_exchange, [this] { hangUp(); });
    stream(formatHead(200, headers));
}

void Connection::stream(const QByteArray& bytes)
{
    sayWhenDurable([this, bytes] { m_peer.socket->write(bytes); });
}

void Connection::awaitRequest()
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

Duration Connection::patience() const
{
    return m_hasShownCredentials ? idleTime : m_server.greetingTime;
}

QByteArray Connection::waitingBytes() const
{
    return m_peer.socket->peek(std::min<qint64>(m_peer.socket->bytesAvailable(), headLimit));
}

void Connection::read()
{
    try {
        if (m_state == State::Head && !m_writer.isFull()) {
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

void Connection::readHead()
{
    const QByteArray waiting = waitingBytes();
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

void Connection::upgrade()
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

void Connection::admit()
{
    Request& request = *m_request;
    request.peerIsLoopback = m_peer.isLoopback;
    request.origin = (m_peer.isEncrypted ? "https://" : "http://") + m_server.gate.checkSite(request);
    m_match = m_server.router.match(request);
    request.grant = m_server.gate.checkCredentials(request, m_match.api->credentials);

    qint64 bodyLimit = strangersBodyLimit;
    if (m_match.api->credentials != Credentials::None || m_match.route->bodyLimit) {
        bodyLimit = m_match.route->bodyLimit ? m_match.route->bodyLimit(request) : defaultBodyLimit;
        noteCredentials();
    }
    m_parser->expectBody(bodyLimit);
    if (!m_parser->isDone() && request.header("Expect").value_or("").toLower() == "100-continue") {
        m_peer.socket->write(formatHead(100, {}));
    }
    m_state = State::Body;
}

void Connection::noteCredentials()
{
    if (!m_hasShownCredentials) {
        m_peer.admit();
        m_hasShownCredentials = true;
    }
}

void Connection::readBody()
{
    while (!m_parser->isDone()) {
        const QByteArray waiting = waitingBytes();
        const qsizetype used = waiting.isEmpty() ? 0 : m_parser->readBody(waiting);
        if (used == 0) {
            if (m_hasShownCredentials) { // A stranger gains no time by trickling.
                m_deadline.start(idleTime);
            }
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
void Connection::discardInput()
{
    m_peer.socket->skip(m_peer.socket->bytesAvailable());
    if (m_state == State::Lingering && !m_lingerEnd.hasExpired()) {
        m_deadline.start(lingerSilence);
    }
}

Response Connection::refusal(const Error& error) const
{
    return m_match.api ? m_match.api->refusal(*m_request, error) : azureRefusal(*m_request, error);
}

/// Everything an API says goes through here, so no answer tells of an effect that a crash could undo.
void Connection::sayWhenDurable(std::function<void()> say)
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
                                         send(refusal(durable.error()));
                                     }
                                 }});
}

/// Once for each request that has begun.
void Connection::log(const Response* response)
{
    if (const std::optional<Time> startedAt = std::exchange(m_startedAt, std::nullopt)) {
        m_server.log.add(*m_request, {*startedAt, wallTime() - *startedAt, response});
    }
}

void Connection::send(const Response& response)
{
    log(&response);
    m_state = State::Sending;
    m_writer.start(response, m_request->method != "HEAD", keepsAlive());
    if (m_state == State::Sending) {
        m_deadline.start(patience());
    }
}

void Connection::noteWritten()
{
    if (m_state == State::Head) {
        m_deadline.start(patience());
        read();
    } else if (m_state == State::Sending) {
        m_deadline.start(patience());
        m_writer.proceed();
    } else if (m_state == State::Streaming && m_exchange && !isBehind()) {
        emit m_exchange->caughtUp();
    }
}

void Connection::noteSent()
{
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

void Connection::dropExchange()
{
    if (m_exchange) {
        std::exchange(m_exchange, nullptr)->deleteLater();
    }
}

} // namespace busbar::http
