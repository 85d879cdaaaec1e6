#include "client/azure/tools/sweep.h"

namespace busbar::client::azure {
namespace {

constexpr std::size_t sweepBatch = 100;

/// A partition's number is in the top 16 bits, and partitions take turns in no order.
bool isFromPartition(qint64 sequenceNumber)
{
    return (sequenceNumber >> 48) != 0;
}

} // namespace

QString takenByAnother()
{
    return "A receiver has locked it, or took it meanwhile.";
}

Sweep::Sweep(Route& route, Messaging& messaging, Address source, std::optional<QString> sessionId,
             std::set<qint64> wanted, Duration lockDuration)
    : m_route(route), m_messaging(messaging), m_source(std::move(source)), m_sessionId(std::move(sessionId)),
      m_wanted(std::move(wanted)), m_lockDuration(lockDuration), m_renewal(lockDuration / 3),
      m_isPartitioned(!m_wanted.empty() && isFromPartition(*m_wanted.rbegin()))
{
}

Task<> Sweep::begin()
{
    return m_route.persistently([this] { return openReceiver(); });
}

Task<> Sweep::openReceiver()
{
    if (m_sessionId) {
        m_held.clear(); // They went back with the session's last lock.
        m_receiver = co_await m_messaging.sessionReceiver(m_source, m_sessionId, Duration());
    } else if (!m_wanted.empty()) {
        m_receiver = co_await m_messaging.receiver(m_source);
    }
}

Task<std::vector<LockedMessage>> Sweep::next()
{
    std::vector<LockedMessage> chosen;
    while (chosen.empty() && !m_wanted.empty() && !m_isOver && m_held.size() < mostHeld) {
        co_await renewHeld();
        const qint64 lastWanted = *m_wanted.rbegin();
        std::vector<LockedMessage> taken = co_await m_route.persistently([&] { return takeOnce(); });
        m_isOver = taken.empty();
        for (LockedMessage& message : taken) {
            m_lastSeen = message.received.stamp.sequenceNumber;
            m_isPartitioned = m_isPartitioned || isFromPartition(m_lastSeen);
            m_isOver = !m_isPartitioned && m_lastSeen >= lastWanted;
            if (m_wanted.erase(m_lastSeen) > 0) {
                chosen.push_back(std::move(message));
            } else {
                hold(message);
            }
        }
    }
    co_return chosen;
}

Task<LockedMessage> Sweep::takeDeferred(qint64 sequenceNumber)
{
    co_await renewHeld();
    co_return co_await m_messaging.takeDeferred(m_source, m_receiver, sequenceNumber);
}

Task<> Sweep::releaseHeld()
{
    const std::map<qint64, Lock> held = std::exchange(m_held, {});
    co_await forEach(held, [this](const auto& entry) { return release(entry.second); }, sweepBatch);
}

Task<> Sweep::release(const Lock& lock)
{
    const Settlement settlement{Settlement::Release};
    std::ignore = co_await attempt(m_messaging.settle(lock, settlement)); // Else it is unlocked, or soon will be.
}

QString Sweep::whyUnreached() const
{
    if (m_held.size() >= mostHeld) {
        return QString("Reaching it would lock more than %1 other messages.").arg(mostHeld);
    }
    return takenByAnother();
}

Task<std::vector<LockedMessage>> Sweep::takeOnce()
{
    if (m_receiver->failure()) {
        co_await openReceiver();
    }
    co_return co_await m_messaging.take(m_source, m_receiver, nextCount(), Duration());
}

/// Starts with no more than are wanted and grows with those in the way, so that few are locked beyond the last.
int Sweep::nextCount() const
{
    auto count = static_cast<qint64>(std::min(sweepBatch, m_wanted.size() + m_held.size()));
    if (!m_isPartitioned) {
        count = std::min(count, std::max<qint64>(*m_wanted.rbegin() - m_lastSeen, 1));
    }
    return static_cast<int>(count);
}

/// A lock that ran out would count a delivery of a message that nobody chose.
Task<> Sweep::renewHeld()
{
    if (!m_renewal.hasExpired()) {
        co_return;
    }
    m_renewal.setRemainingTime(m_lockDuration / 3);
    std::vector<std::vector<Lock>> groups;
    if (m_sessionId) {
        groups.emplace_back(1, Lock{m_source, {}, m_receiver});
    } else {
        for (const auto& held : m_held) {
            if (groups.empty() || groups.back().size() == sweepBatch) {
                groups.emplace_back();
            }
            groups.back().push_back(held.second);
        }
    }
    std::vector<Task<Time>> renewing;
    renewing.reserve(groups.size());
    for (const std::vector<Lock>& group : groups) {
        renewing.push_back(m_messaging.renew(group));
    }
    for (const Task<Time>& task : renewing) {
        co_await task;
    }
}

} // namespace busbar::client::azure
