#pragma once

#include "client/azure/wire/links.h"

namespace busbar::client::azure {

/// A message's lock. It keeps the link that delivered the message, and with that its session, if it has one.
struct Lock {
    Address source;
    QUuid token;
    std::shared_ptr<Receiver> receiver;
    std::optional<quint32> deliveryId; ///< Without one it is settled through `$management`.
};

struct LockedMessage {
    ReceivedMessage received;
    Lock lock;
};

struct Settlement {
    enum Outcome : quint8 { Complete, Release, Abandon, Defer, DeadLetter };

    Outcome outcome = Complete;
    QString reason;
    QString description;
};

/// Service Bus's operations on messages. Each waits out throttling, and reconnects where that can do no harm.
/// Sending and locking are refused while the connection is read-only; what finishes work that has begun is not.
class Messaging {
public:
    explicit Messaging(Route& route) : m_route(route), m_links(route) {}

    Task<> connect();

    /// In order, in as few batches as the entity's size limit allows. `accepted` tells how far it came, should it fail.
    Task<> send(Address target, std::vector<Message> messages, std::size_t& accepted);

    Task<std::vector<ReceivedMessage>> peek(Address source, qint64 fromSequenceNumber, qint64 count);
    Task<> cancelScheduled(Address entity, qint64 sequenceNumber);

    // A receiver that fails is gone, so these three leave it to their caller to try again.

    Task<std::shared_ptr<Receiver>> receiver(Address source);

    /// Null if no session became available in time.
    Task<std::shared_ptr<Receiver>> sessionReceiver(Address source, std::optional<QString> sessionId, Duration wait);

    Task<std::vector<LockedMessage>> take(Address source, std::shared_ptr<Receiver> receiver, int count, Duration wait);

    /// `session` holds the message's session, or is null.
    Task<LockedMessage> takeDeferred(Address source, std::shared_ptr<Receiver> session, qint64 sequenceNumber);

    Task<> settle(Lock lock, Settlement settlement);

    /// Answers when the locks, which share a receiver, now end.
    Task<Time> renew(std::vector<Lock> locks);

private:
    Task<Response> manage(Address entity, Request request);
    Task<Response> manageOnce(const Address& entity, const Request& request);
    Task<> transferOnce(const Address& target, const QByteArray& bytes, quint32 format);
    Task<> sendBatch(const Address& target, std::span<const QByteArray> batch);
    Task<> settleOnce(Lock& lock, const Settlement& settlement);

    Route& m_route;
    Links m_links;
};

} // namespace busbar::client::azure
