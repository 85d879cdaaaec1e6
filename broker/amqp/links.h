#pragma once

#include "amqp/budget.h"
#include "amqp/session.h"
#include "model/clients.h"

/// AMQP's links, without what Service Bus does with them.
namespace busbar::amqp {

/// A peer's attach frame. The items view its own copy of the bytes.
struct Attach {
    explicit Attach(const Item& performative);

    QString sourceAddress() const;
    QString targetAddress() const;
    Item sourceFilter() const;

    QByteArray bytes;
    Item name;
    quint32 handle = 0;
    Role role = Role::Sender;
    Item senderSettleMode;
    Item receiverSettleMode;
    Item source;
    Item target;
    quint32 initialDeliveryCount = 0;
    Item properties;
};

struct Flow {
    quint32 deliveryCount;
    quint32 credit;
    bool drain;
    bool echo;
};

class Link : public QObject {
public:
    Link(Session& session, Attach attach);
    ~Link() override;
    Q_DISABLE_COPY_MOVE(Link)

    Session& session() const { return m_session; }
    const Attach& attach() const { return m_attach; }
    quint32 handle() const { return m_attach.handle; }

    /// Calls accept(), at once or later, or throws Error to refuse the link.
    virtual void open() = 0;

    /// Throws Error (Unauthorized) unless the client's tokens allow the link.
    virtual void authorize() const {}

    /// Empty unless it is attached to an entity.
    std::optional<LinkInfo> describe() const;

    /// Refuses or ends the link. It lingers, ignoring frames, until the peer detaches too.
    void fail(const Error& error) { detach(true, error); }
    void detach(bool closed, const std::optional<Error>& error);

    virtual void onFlow(const Flow& flow) = 0;

    /// `fields` are the transfer's, after the handle.
    virtual void onTransfer(Reader fields, const Bytes& payload);

protected:
    struct Terms {
        qint64 maxMessageSize = 0;
        QByteArray sourceFilter; ///< An encoded map to replace the peer's.
        QByteArray properties;   ///< An encoded map.
    };

    Client& client() const { return m_session.client(); }
    Budget& budget() const;
    bool isAttached() const { return m_state == State::Attached; }
    bool isDetached() const { return m_state == State::Detached; }
    void accept(const Terms& terms);

    /// All but the name; empty for a link that has no entity.
    virtual std::optional<LinkInfo> details() const { return std::nullopt; }

    /// Lets go of what the link holds.
    virtual void stop() {}

private:
    enum class State { Opening, Attached, Detached };

    void sendAttach(const Terms* terms);

    Session& m_session;
    Attach m_attach;
    Charge m_charge;
    State m_state = State::Opening;
};

/// A link on which the peer sends: reassembles its messages and keeps it in credit.
class InboundLink : public Link {
public:
    using Link::Link;

    void onFlow(const Flow& flow) final;
    void onTransfer(Reader fields, const Bytes& payload) final;

protected:
    struct Transfer {
        quint32 deliveryId = 0;
        quint32 format = 0;
        bool settled = false;
        std::optional<QByteArray> transactionId;
        Bytes message;
    };

    void acceptWithCredit(const Terms& terms);

    qint64 transferCount() const { return m_deliveryCount - attach().initialDeliveryCount; }

    /// Calls settle() once, or throws Error before that to reject the message.
    virtual void onMessage(const Transfer& transfer) = 0;

    /// Tells the peer the encoded outcome, if it is waiting for one.
    void settle(const Transfer& transfer, const QByteArray& outcome, Duration delay = {});

private:
    void keepPart(const Bytes& payload);
    void dropParts();
    void finish(const Transfer& transfer, qint64 size);
    void stop() final { dropParts(); }
    void grantCredit();

    qint64 m_maxMessageSize = 0;
    quint32 m_deliveryCount = 0;
    quint32 m_countAtGrant = 0;
    std::optional<Transfer> m_partial;
    QByteArray m_partialBytes;
    Charge m_partialCharge{budget()};
    qint64 m_partialSize = 0; ///< Counts on past the limit, where the bytes are no longer kept.
};

/// A link on which the peer receives: tracks its credit.
class OutboundLink : public Link {
public:
    using Link::Link;
    ~OutboundLink() override;
    Q_DISABLE_COPY_MOVE(OutboundLink)

    void onFlow(const Flow& flow) final;

    struct Answer {
        QByteArray state; ///< Encoded.
        Duration delay{};
    };

    /// Applies the peer's state for a delivery.
    virtual Answer onSettled(const QUuid& tag, const Item& deliveryState) = 0;

    /// A message that send() left waiting has gone.
    virtual void onSent() = 0;

protected:
    quint32 credit() const { return m_credit; }
    qint64 transferCount() const { return m_transferCount; }
    bool isDraining() const { return m_draining; }

    /// The credit, or the wish to drain it, has changed.
    virtual void onCredit(bool hasGrown) = 0;

    /// Uses one credit. False if the message has to wait for the peer.
    bool send(const QUuid& tag, bool settled, Bytes head, Bytes body);
    void finishDrain();
    void stop() override;

private:
    quint32 m_deliveryCount = 0;
    quint32 m_credit = 0;
    qint64 m_transferCount = 0;
    bool m_draining = false;
};

} // namespace busbar::amqp
