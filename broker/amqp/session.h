#pragma once

#include "amqp/outbox.h"
#include "model/bytes.h"

#include <QUuid>

#include <deque>
#include <map>
#include <memory>

namespace busbar::amqp {

class Client;
class Link;
class OutboundLink;

/// A message on its way to the peer.
struct Outgoing {
    OutboundLink* link = nullptr;
    QUuid tag;
    bool settled = false;
    Bytes head;
    Bytes body;

    qsizetype size() const { return head.size() + body.size(); }
};

/// An AMQP session, not to be confused with a Service Bus one: its links, transfer windows and delivery ids.
class Session : public QObject {
public:
    /// Answers the peer's begin.
    Session(Outbox& outbox, Client& client, quint16 channel, quint32 maxFrameSize, const Item& begin);
    ~Session() override;
    Q_DISABLE_COPY_MOVE(Session)

    Outbox& outbox() const { return m_outbox; }
    Client& client() const { return m_client; }
    quint16 channel() const { return m_channel; }

    /// Throws Error if the peer broke the protocol.
    void onFrame(quint64 code, const Item& performative, const Bytes& payload);

    struct LinkFlow {
        quint32 handle;
        quint32 deliveryCount;
        quint32 credit;
        bool drain;
    };
    void sendFlow(const std::optional<LinkFlow>& link);

    void settle(Role role, quint32 deliveryId, const QByteArray& state, Duration delay = {});

    /// False if some of it has to wait for the peer; its link then hears when it has gone.
    bool send(Outgoing message);

    /// Drops a link's waiting messages and unsettled deliveries.
    void forget(const OutboundLink& link);

private:
    struct Unsettled {
        OutboundLink* link;
        QUuid tag;
    };

    void onAttach(const Item& attach);
    void onFlow(const Item& flow);
    void onDisposition(const Item& disposition);
    void settleAtCommit(quint64 deliveryId, const QByteArray& transactionalState);
    void onDetach(const Item& detach);
    Link& linkAt(const Item& handle);

    void sendWaiting();
    bool sendFrames(const Outgoing& message);

    Outbox& m_outbox;
    Client& m_client;
    quint16 m_channel;
    quint32 m_maxFrameSize;
    quint32 m_nextIncomingId = 0;
    quint32 m_nextOutgoingId = 0;
    quint32 m_peerWindow = 0;
    quint64 m_nextDeliveryId = 0; ///< The wire has its low half.
    std::map<quint64, Unsettled> m_unsettled;
    std::deque<Outgoing> m_waiting;
    qsizetype m_sentOfFirst = 0;
    QMetaObject::Connection m_waitForRoom;
    std::map<quint32, std::unique_ptr<Link>> m_links; ///< Each uses the handle that the peer chose.
};

} // namespace busbar::amqp
