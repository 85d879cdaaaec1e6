#pragma once

#include "amqp/serve.h"
#include "model/amqp_frames.h"
#include "model/error.h"

namespace busbar::amqp {

/// The broker's end of a link.
enum class Role : bool { Sender, Receiver };

/// A connection's outgoing frames. Each turn's frames are held until the engine's changes so far are on disk, so
/// nothing that a peer hears, an acceptance least of all, can be undone by a crash.
class Outbox : public QObject {
    Q_OBJECT

public:
    Outbox(Peer peer, engine::Engine& engine);

    /// `writeFields` is given the writer, inside the performative's list.
    template <typename Fields>
    void frame(quint16 channel, descriptor::Code code, const Fields& writeFields,
               std::initializer_list<QByteArrayView> payload = {})
    {
        beforeFrame();
        writeFrame(m_frames, channel, code, writeFields, payload);
    }

    /// Settles a delivery. Neighbours with the same state share one disposition frame.
    void settle(quint16 channel, Role role, quint32 deliveryId, const QByteArray& state);

    /// From now on, tells a sender any outcome but acceptance once before settling it. .NET's library takes a message
    /// for accepted if it is settled before the sending thread has moved on, which Azure is never quick enough for.
    void announceOutcomes() { m_announcesOutcomes = true; }

    void heartbeat(); ///< Unless earlier bytes have yet to leave.
    void protocolHeader(QByteArrayView header);

    /// The handshake so far says nothing of the engine, so it leaves at once; a failing store can then be reported.
    void startHolding();

    /// Counts input as outstanding until its effects are on disk.
    void noteInput(qint64 bytes);

    /// Whether the peer and the disk keep up well enough to be given more messages, or to be read from.
    bool wantsMessages() const { return backlog() < (2 << 20); }
    bool wantsInput() const { return backlog() < (16 << 20) && m_outstandingInput < (32 << 20); }

    /// Counts the messages that sessions hold until there is room. Each link has at most one, but links may be many:
    /// while it is crowded, none takes another.
    void noteWaiting(qint64 bytes);
    bool isCrowded() const { return m_waitingBytes > (32 << 20); }

    /// Hangs up once the frames so far have left.
    void finish();

    /// The same, but nothing that is written from now on leaves, not even in this turn.
    void cutOff();

signals:
    void madeRoom();
    void crowdingChanged();

    /// The held frames have been dropped. What a slot writes is sent at once, and then it hangs up.
    void storageFailed(const busbar::Error& error);

private:
    struct Settlements {
        quint16 channel;
        Role role;
        quint32 first;
        quint32 last;
        QByteArray state;
    };

    void writeSettlements();
    void writeDisposition(const Settlements& range, bool settled);
    qint64 backlog() const { return m_frames.size() + m_heldBytes + m_peer.stream->bytesToWrite(); }
    void beforeFrame();
    void scheduleFlush();
    void flush();
    void abandon(const Error& error);
    void hangUp();

    Peer m_peer;
    engine::Engine& m_engine;
    Writer m_frames;
    std::optional<Settlements> m_settlements;
    qint64 m_heldBytes = 0;
    qint64 m_waitingBytes = 0;
    qint64 m_newInput = 0;
    qint64 m_outstandingInput = 0;
    bool m_flushScheduled = false;
    bool m_announcesOutcomes = false;
    bool m_holding = false;
    bool m_finishing = false;
    bool m_hungUp = false;
};

} // namespace busbar::amqp
