#include "client/azure/wire/connection.h"

#include "client/azure/wire/session.h"
#include "model/amqp_errors.h"
#include "model/version.h"

namespace busbar::client::azure {
namespace {

constexpr quint32 ourMaxFrameSize = 64 * 1024;
constexpr quint16 highestChannel = 4999;
constexpr Duration idleTimeout = std::chrono::minutes(1);

} // namespace

using namespace amqp;

Connection::Connection(Route& route) : m_route(route)
{
    connect(&m_socket, &QSslSocket::readyRead, this, &Connection::readInput);
    connect(&m_socket, &QSslSocket::errorOccurred, this, &Connection::onSocketError);
    connect(&m_socket, &QSslSocket::bytesWritten, this, &Connection::changed);
    connect(&m_socket, &QSslSocket::encryptedBytesWritten, this, &Connection::changed);
    connect(&m_socket, &QSslSocket::connected, this,
            [this] { m_socket.setSocketOption(QAbstractSocket::LowDelayOption, 1); });
    connect(&m_silence, &QTimer::timeout, this, [this] { fail(m_route.unreachable("it has gone silent")); });
    connect(&m_heartbeat, &QTimer::timeout, this, [this] {
        Writer writer;
        writeEmptyFrame(writer);
        write(writer.view());
    });

    const RemoteTarget& target = route.target();
    m_socket.setProxy(route.proxy());
    if (target.connection.useDevelopmentEmulator) {
        m_socket.connectToHost(target.connection.host, target.amqpPort());
    } else {
        m_socket.setSslConfiguration(route.tls());
        m_socket.connectToHostEncrypted(target.connection.host, target.amqpPort());
    }
    write(saslHeader);
}

Connection::~Connection()
{
    m_socket.disconnect(this);
    if (m_phase == Phase::Open) {
        frame(0, descriptor::Close, [](Writer& writer) { writer.null(); });
        m_socket.flush();
    }
}

Task<> Connection::opened()
{
    return expect([this] { return m_phase == Phase::Open; });
}

Task<bool> Connection::waitFor(std::function<bool()> condition, Duration limit)
{
    const QDeadlineTimer deadline(std::min<Duration>(limit, std::chrono::years(1)));
    while (!condition()) {
        if (m_failure) {
            throw Error(*m_failure);
        }
        if (deadline.hasExpired()) {
            co_return false;
        }
        co_await Pause(Duration(deadline.remainingTime()), this, &Connection::changed);
    }
    co_return true;
}

Task<> Connection::expect(std::function<bool()> condition, Duration extraTime)
{
    const bool came = co_await waitFor(std::move(condition), m_route.timing().patience + extraTime);
    if (!came) {
        fail(m_route.timeout());
        throw m_route.timeout();
    }
}

quint16 Connection::add(Session& session)
{
    for (quint16 channel = 0; channel <= highestChannel; ++channel) {
        if (m_sessions.try_emplace(channel, &session).second) {
            return channel;
        }
    }
    throw Error(ErrorKind::QuotaExceeded, "Too many receivers and senders are open on this connection.");
}

void Connection::remove(quint16 channel)
{
    frame(channel, descriptor::End, [](Writer& writer) { writer.null(); });
    m_sessions[channel] = nullptr;
}

void Connection::readInput()
{
    m_silence.start(2 * idleTimeout);
    const Bytes input = std::exchange(m_input, {}) + m_socket.readAll();
    try {
        m_input = input.view().sliced(consume(input)).toByteArray();
    } catch (const Error& error) {
        fail(error);
    }
    emit changed();
}

/// Handles the whole headers and frames at the start of the input, and returns their size.
qsizetype Connection::consume(const Bytes& input)
{
    qsizetype used = 0;
    while (input.size() - used >= headerSize) {
        if (m_phase == Phase::SaslHeader || m_phase == Phase::Header) {
            const bool isFirst = m_phase == Phase::SaslHeader;
            if (input.view().sliced(used, headerSize) != (isFirst ? saslHeader : amqpHeader)) {
                throw m_route.unreachable(QString("port %1 does not speak AMQP").arg(m_route.target().amqpPort()));
            }
            m_phase = isFirst ? Phase::Sasl : Phase::Opening;
            used += headerSize;
            continue;
        }
        const std::optional<Frame> frame = Frame::read(input.sliced(used, input.size() - used), ourMaxFrameSize);
        if (!frame) {
            break;
        }
        onFrame(*frame);
        used += frame->bytes.size();
    }
    return used;
}

void Connection::onFrame(const Frame& frame)
{
    if (frame.code == descriptor::Close) {
        const Item error = frame.performative.elements().next();
        throw error.isNull() ? m_route.unreachable("it closed the connection") : readError(error);
    }
    if (m_phase == Phase::Sasl) {
        onSaslFrame(frame);
    } else if (frame.code == descriptor::Open) {
        onOpen(frame.performative);
    } else if (frame.code != 0) {
        onSessionFrame(frame);
    }
}

/// Credentials go to `$cbs` later, as with every Azure SDK.
void Connection::onSaslFrame(const Frame& received)
{
    const QString host = m_route.target().connection.host;
    if (received.code == descriptor::SaslMechanisms) {
        frame(0, descriptor::SaslInit, [&](Writer& writer) { writer.symbol("ANONYMOUS").binary("").string(host); });
        return;
    }
    if (received.code != descriptor::SaslOutcome || received.performative.elements().next().toInteger() != 0) {
        throw Error(ErrorKind::Unauthorized, m_route.target().name() + " refused the SASL handshake.");
    }
    m_phase = Phase::Header;
    write(amqpHeader);
    frame(0, descriptor::Open, [&](Writer& writer) {
        writer.string("busbar-" + QUuid::createUuid().toString(QUuid::Id128)).string(host);
        writer.uint32(ourMaxFrameSize).uint16(highestChannel).uint32(static_cast<quint32>(idleTimeout.count())).null(4);
        writer.map([&] { writer.symbol("product").utf8("Busbar").symbol("version").string(version()); });
    });
}

void Connection::onOpen(const Item& open)
{
    const auto [container, hostname, frameSize, channelMax, peerIdleTimeout] = open.elements().take<5>();
    m_peerMaxFrameSize = std::clamp<qint64>(frameSize.toInteger(ourMaxFrameSize), minFrameSize, ourMaxFrameSize);
    if (const qint64 timeout = peerIdleTimeout.toInteger(0); timeout > 0) {
        m_heartbeat.start(Duration(std::clamp<qint64>(timeout / 3, 100, 60'000)));
    }
    m_phase = Phase::Open;
}

void Connection::onSessionFrame(const Frame& frame)
{
    if (frame.code == descriptor::Begin) {
        m_ourChannel[frame.channel] = static_cast<quint16>(frame.performative.elements().next().toInteger());
    }
    const auto channel = m_ourChannel.find(frame.channel);
    const auto session = channel == m_ourChannel.end() ? m_sessions.end() : m_sessions.find(channel->second);
    if (session == m_sessions.end()) {
        failProtocol(QString("no session has begun on channel %1").arg(frame.channel));
    }
    if (session->second) {
        session->second->onFrame(frame);
    }
    if (frame.code == descriptor::End) {
        if (session->second) {
            this->frame(session->first, descriptor::End, [](Writer& writer) { writer.null(); });
        }
        m_sessions.erase(session);
        m_ourChannel.erase(channel);
    }
}

void Connection::onSocketError()
{
    const QList<QSslError> errors = m_socket.sslHandshakeErrors();
    fail(errors.isEmpty() ? m_route.unreachable(m_socket.errorString())
                          : m_route.untrusted(errors.first().errorString()));
}

void Connection::write(QByteArrayView bytes)
{
    if (!m_failure) {
        m_socket.write(bytes.data(), bytes.size());
    }
}

void Connection::fail(const Error& error)
{
    if (m_failure) {
        return;
    }
    m_failure = error;
    m_heartbeat.stop();
    m_silence.stop();
    QMetaObject::invokeMethod(&m_socket, &QSslSocket::abort, Qt::QueuedConnection);
    emit changed();
}

} // namespace busbar::client::azure
