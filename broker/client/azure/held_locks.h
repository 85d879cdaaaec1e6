#pragma once

#include "client/azure/messaging.h"

namespace busbar::client::azure {

/// Receiving for callers who know a locked message by its token alone.
class HeldLocks {
public:
    HeldLocks(Route& route, Messaging& messaging) : m_route(route), m_messaging(messaging) {}

    Task<std::vector<ReceivedMessage>> receive(Address source, int count, Duration wait);
    Task<std::vector<ReceivedMessage>> receiveFromSession(Address source, std::optional<QString> sessionId, int count,
                                                          Duration wait);

    /// Tries every one, and then throws the first failure.
    Task<> settle(Address source, std::vector<QUuid> tokens, Settlement settlement);
    Task<Time> renew(Address source, QUuid token);

private:
    struct Held {
        Lock lock;
        Time until;
    };

    Task<std::vector<ReceivedMessage>> receiveOnce(const Address& source, int count, Duration wait);
    Task<std::vector<ReceivedMessage>> receiveOnce(const Address& source, const std::optional<QString>& sessionId,
                                                   int count, Duration wait);
    std::vector<ReceivedMessage> hold(const std::vector<LockedMessage>& messages);
    Lock lockFor(const Address& source, const QUuid& token) const;

    Route& m_route;
    Messaging& m_messaging;
    std::map<QUuid, Held> m_held;
    QDeadlineTimer m_nextPruning;
};

} // namespace busbar::client::azure
