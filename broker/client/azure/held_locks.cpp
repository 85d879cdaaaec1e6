#include "client/azure/held_locks.h"

namespace busbar::client::azure {

Task<std::vector<ReceivedMessage>> HeldLocks::receive(Address source, int count, Duration wait)
{
    co_return co_await m_route.persistently([&] { return receiveOnce(source, count, wait); });
}

Task<std::vector<ReceivedMessage>> HeldLocks::receiveFromSession(Address source, std::optional<QString> sessionId,
                                                                 int count, Duration wait)
{
    co_return co_await m_route.persistently([&] { return receiveOnce(source, sessionId, count, wait); });
}

Task<std::vector<ReceivedMessage>>
HeldLocks::receiveOnce(const Address& source, const std::optional<QString>& sessionId, int count, Duration wait)
{
    const std::shared_ptr<Receiver> receiver = co_await m_messaging.sessionReceiver(source, sessionId, wait);
    std::vector<LockedMessage> messages;
    if (receiver) {
        messages = co_await m_messaging.take(source, receiver, count, wait);
    }
    co_return hold(messages);
}

Task<> HeldLocks::settle(Address source, std::vector<QUuid> tokens, Settlement settlement)
{
    std::vector<Task<>> settling;
    for (const QUuid& token : tokens) {
        settling.push_back(m_messaging.settle(lockFor(source, token), settlement));
        m_held.erase(token);
    }
    co_await allOf(std::move(settling));
}

Task<Time> HeldLocks::renew(Address source, QUuid token)
{
    const std::vector<Lock> locks(1, lockFor(source, token));
    const Time until = co_await m_messaging.renew(locks);
    if (const auto held = m_held.find(token); held != m_held.end()) {
        held->second.until = until;
    }
    co_return until;
}

Task<std::vector<ReceivedMessage>> HeldLocks::receiveOnce(const Address& source, int count, Duration wait)
{
    const std::shared_ptr<Receiver> receiver = co_await m_messaging.receiver(source);
    const std::vector<LockedMessage> messages = co_await m_messaging.take(source, receiver, count, wait);
    co_return hold(messages);
}

std::vector<ReceivedMessage> HeldLocks::hold(const std::vector<LockedMessage>& messages)
{
    // A lock that is never settled would keep its link open for ever. The margin allows for clocks that differ.
    constexpr Duration margin = std::chrono::minutes(15);
    if (m_nextPruning.hasExpired()) {
        m_nextPruning.setRemainingTime(std::chrono::minutes(1));
        std::erase_if(m_held, [&](const auto& held) { return held.second.until + margin < wallTime(); });
    }
    std::vector<ReceivedMessage> received;
    for (const LockedMessage& message : messages) {
        m_held.insert_or_assign(message.lock.token, Held{message.lock, message.received.stamp.lock->until});
        received.push_back(message.received);
    }
    return received;
}

Lock HeldLocks::lockFor(const Address& source, const QUuid& token) const
{
    const auto held = m_held.find(token);
    return held != m_held.end() && held->second.lock.source == source ? held->second.lock : Lock{source, token};
}

} // namespace busbar::client::azure
