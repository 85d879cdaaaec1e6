#include "amqp/connection.h"

#include "model/amqp_errors.h"
#include "model/version.h"

namespace busbar::amqp {
namespace {

constexpr quint32 maxFrameSize = 256 * 1024;
constexpr qint64 readSlice = 512 * 1024;

/// Room for a few of the largest tokens. It bounds the answers too, since each frame counts as at least so much.
constexpr qint64 maxBytesBeforeLogIn = 128 * 1024;
constexpr qint64 leastFrameCost = 128;

} // namespace

void serve(const Peer& peer, engine::Engine& engine, const access::Access& access)
{
    new Connection(peer, engine, access);
}

Connection::Connection(const Peer& peer, engine::Engine& engine, const access::Access& access)
    : QObject(peer.stream), m_stream(*peer.stream), m_outbox(peer, engine),
      m_client(engine, access, peer, [this](const std::optional<Error>& error) { error ? close(error) : drop(); })
{
    connect(&m_stream, &QIODevice::readyRead, this, &Connection::readInput);
    connect(&m_outbox, &Outbox::madeRoom, this, &Connection::resume);
    connect(&m_outbox, &Outbox::storageFailed, this, &Connection::close);
    connect(&m_heartbeat, &QTimer::timeout, &m_outbox, &Outbox::heartbeat);
    connect(&m_client, &Client::ceasedToBeBusy, this, &Connection::resume);
    resume();
}

bool Connection::wantsInput() const
{
    return m_phase != Phase::Closed && m_outbox.wantsInput() && !m_client.isBusy();
}

void Connection::readInput()
{
    m_readScheduled = false;
    if (!wantsInput()) {
        return;
    }
    if (!m_isInterrupted) {
        const QByteArray arrived = m_stream.read(std::min(m_stream.bytesAvailable(), readSlice));
        m_outbox.noteInput(arrived.size());
        m_unhandled += arrived;
    }
    try {
        if (const qsizetype used = consume(m_unhandled); used > 0) {
            m_unhandled = m_unhandled.sliced(used);
        }
        m_isInterrupted = m_client.isBusy();
        limitStranger(m_unhandled.size());
        resume();
    } catch (const Error& error) {
        close(error);
    }
}

void Connection::limitStranger(qint64 moreBytes) const
{
    if (!m_client.tokens().hasLoggedIn() && m_bytesBeforeLogIn + moreBytes > maxBytesBeforeLogIn) {
        throw Error(ErrorKind::Unauthorized,
                    QString("A connection sends at most %1 KiB, or %2 frames, before it has put a valid token.")
                        .arg(maxBytesBeforeLogIn / 1024)
                        .arg(maxBytesBeforeLogIn / leastFrameCost));
    }
}

/// Handles the whole headers and frames at the start of the input, and returns their size.
qsizetype Connection::consume(const Bytes& input)
{
    qsizetype used = 0;
    while (m_phase != Phase::Closed && !m_client.isBusy() && input.size() - used >= headerSize) {
        if (m_phase == Phase::FirstHeader || m_phase == Phase::HeaderAfterSasl) {
            onHeader(input.view().sliced(used, headerSize));
            used += headerSize;
            continue;
        }
        const std::optional<Frame> frame = Frame::read(input.sliced(used, input.size() - used), maxFrameSize);
        if (!frame) {
            break;
        }
        if (!m_client.tokens().hasLoggedIn()) {
            m_bytesBeforeLogIn += std::max<qint64>(frame->bytes.size(), leastFrameCost);
            limitStranger(0);
        }
        onFrame(*frame);
        used += frame->bytes.size();
    }
    return used;
}

void Connection::onHeader(QByteArrayView header)
{
    if (header == saslHeader && m_phase == Phase::FirstHeader) {
        m_outbox.protocolHeader(saslHeader);
        m_outbox.frame(0, descriptor::SaslMechanisms,
                       [](Writer& writer) { writer.symbolArray({"MSSBCBS", "PLAIN", "ANONYMOUS", "EXTERNAL"}); });
        m_phase = Phase::Sasl;
        return;
    }
    // Also the answer that the standard asks for to a version that is not spoken.
    m_outbox.protocolHeader(amqpHeader);
    if (header == amqpHeader) {
        m_phase = Phase::Open;
    } else {
        close({});
    }
}

void Connection::onFrame(const Frame& frame)
{
    const auto& [bytes, channel, performative, code, payload] = frame;
    if (performative.encoded().isEmpty()) {
        return;
    }
    if (m_phase == Phase::Sasl && code == descriptor::SaslInit) {
        onSaslInit(performative);
    } else if (m_phase == Phase::Open && code == descriptor::Open) {
        onOpen(performative);
    } else if (m_phase != Phase::Running) {
        failProtocol("a frame came before the connection was open");
    } else if (code == descriptor::Begin) {
        onBegin(channel, performative);
    } else if (code == descriptor::End) {
        onEnd(channel);
    } else if (code == descriptor::Close) {
        close({});
    } else if (const auto session = m_sessions.find(channel); session != m_sessions.end()) {
        session->second.onFrame(code, performative, payload);
    } else if (code != descriptor::Detach) { // Python's SDK may detach after it has ended the session.
        failProtocol(QString("no session has begun on channel %1").arg(channel));
    }
}

void Connection::onSaslInit(const Item& init)
{
    const auto [mechanism, response] = init.elements().take<2>();
    if (mechanism.bytes() == QByteArrayView("MSSBCBS")) { // .NET's choice.
        m_outbox.announceOutcomes();
    }
    bool succeeded = true;
    if (mechanism.bytes() == QByteArrayView("PLAIN")) {
        const QStringList parts = response.toText().split(QChar(0));
        try {
            m_client.tokens().logIn(parts.value(1), parts.value(2));
        } catch (const Error& error) {
            succeeded = error.kind() != ErrorKind::Unauthorized;
            m_refusal = error;
        }
    }
    m_outbox.frame(0, descriptor::SaslOutcome, [&](Writer& writer) { writer.uint8(succeeded ? 0 : 1).null(); });
    m_phase = Phase::HeaderAfterSasl;
    if (!succeeded) {
        close({});
    }
}

void Connection::onOpen(const Item& open)
{
    if (m_refusal) {
        throw Error(*m_refusal);
    }
    Reader fields = open.elements();
    const auto [container, hostname, frameSize, channelMax, idleTimeout] = fields.take<5>();
    m_client.introduce(fields.take<5>().back());
    m_peerMaxFrameSize =
        static_cast<quint32>(std::clamp<qint64>(frameSize.toInteger(maxFrameSize), minFrameSize, maxFrameSize));
    if (const qint64 timeout = idleTimeout.toInteger(0); timeout > 0) {
        m_heartbeat.start(Duration(std::clamp<qint64>(timeout / 3, 100, 60'000)));
    }
    sendOpen();
}

void Connection::onBegin(quint16 channel, const Item& begin)
{
    m_client.checkRoomForEndpoint(m_sessions.size());
    if (!m_sessions.try_emplace(channel, m_outbox, m_client, channel, m_peerMaxFrameSize, begin).second) {
        failProtocol(QString("channel %1 is in use").arg(channel));
    }
}

void Connection::onEnd(quint16 channel)
{
    if (const auto session = m_sessions.find(channel); session != m_sessions.end()) {
        m_sessions.erase(session);
        m_outbox.frame(channel, descriptor::End, [](Writer& writer) { writer.null(); });
    }
}

void Connection::sendOpen()
{
    m_phase = Phase::Running;
    m_outbox.frame(0, descriptor::Open, [this](Writer& writer) {
        // No idle timeout: a client stopped in a debugger keeps its connection.
        // No larger frames than the peer's own, or Python's uamqp makes ones that it cannot write.
        writer.utf8("busbar").null().uint32(m_peerMaxFrameSize).uint16(0xffff).null(5);
        writer.map([&] { writer.symbol("product").utf8("Busbar").symbol("version").string(version()); });
    });
    m_outbox.startHolding();
}

void Connection::close(const std::optional<Error>& error)
{
    if (m_phase == Phase::Open) {
        sendOpen();
    }
    if (m_phase == Phase::Running) {
        m_outbox.frame(0, descriptor::Close, [&](Writer& writer) { writeError(writer, error); });
    }
    m_phase = Phase::Closed;
    m_heartbeat.stop();
    m_sessions.clear();
    m_outbox.finish();
}

/// The sessions stay until the stream goes, since one of them is at work.
void Connection::drop()
{
    m_phase = Phase::Closed;
    m_heartbeat.stop();
    m_outbox.cutOff();
}

void Connection::resume()
{
    if ((m_isInterrupted || m_stream.bytesAvailable() > 0) && wantsInput() && !std::exchange(m_readScheduled, true)) {
        QMetaObject::invokeMethod(this, &Connection::readInput, Qt::QueuedConnection);
    }
}

} // namespace busbar::amqp
