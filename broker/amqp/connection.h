#pragma once

#include "amqp/client.h"
#include "amqp/outbox.h"
#include "amqp/session.h"

#include <QTimer>

namespace busbar::amqp {

/// One AMQP 1.0 connection: protocol headers, SASL, framing, open and close, and its sessions.
class Connection : public QObject {
public:
    Connection(const Peer& peer, engine::Engine& engine, const access::Access& access);

private:
    enum class Phase { FirstHeader, Sasl, HeaderAfterSasl, Open, Running, Closed };

    bool wantsInput() const;
    void readInput();
    void limitStranger(qint64 moreBytes) const;
    qsizetype consume(const Bytes& input);
    void onHeader(QByteArrayView header);
    void onFrame(const Frame& frame);
    void onSaslInit(const Item& init);
    void onOpen(const Item& open);
    void onBegin(quint16 channel, const Item& begin);
    void onEnd(quint16 channel);

    void sendOpen();
    void close(const std::optional<Error>& error);
    void drop();
    void resume();

    QIODevice& m_stream;
    Phase m_phase = Phase::FirstHeader;
    QByteArray m_unhandled; ///< Part of a frame; or whole ones too, if it is interrupted.
    bool m_isInterrupted = false;
    qint64 m_bytesBeforeLogIn = 0;
    std::optional<Error> m_refusal; ///< Of a log-in by SASL, which has no place for a cause.
    bool m_readScheduled = false;
    quint32 m_peerMaxFrameSize = 512;
    Outbox m_outbox;
    QTimer m_heartbeat;
    Client m_client;
    std::map<quint16, Session> m_sessions; ///< Each uses the channel number that the peer chose.
};

} // namespace busbar::amqp
