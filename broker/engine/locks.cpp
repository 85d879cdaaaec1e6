#include "engine/locks.h"

namespace busbar::engine {

Locks::Locks(Context& context, std::function<void(const QUuid&)> expired)
    : m_context(context), m_expired(std::move(expired)), m_alarm(context.clock, [this] { expireDue(); })
{
}

QUuid Locks::add(qint64 sequenceNumber, std::optional<Time> end)
{
    const QUuid token = m_context.newUuid();
    m_locks.insert(token, {sequenceNumber, end ? watch(token, *end) : m_ends.end()});
    return token;
}

std::optional<qint64> Locks::find(const QUuid& token) const
{
    const auto lock = m_locks.constFind(token);
    return lock == m_locks.cend() ? std::nullopt : std::optional(lock->sequenceNumber);
}

void Locks::extend(const QUuid& token, Time end)
{
    Lock& lock = m_locks[token];
    m_ends.erase(lock.end);
    lock.end = watch(token, end);
}

void Locks::remove(const QUuid& token)
{
    if (const Lock lock = m_locks.take(token); lock.end != m_ends.end()) {
        m_ends.erase(lock.end);
    }
}

std::optional<Time> Locks::endOf(const QUuid& token) const
{
    const auto end = m_locks.constFind(token)->end;
    return end == m_ends.end() ? std::nullopt : std::optional(end->first);
}

QHash<qint64, QUuid> Locks::within(qint64 first, qint64 last) const
{
    QHash<qint64, QUuid> tokens;
    for (auto lock = m_locks.cbegin(); lock != m_locks.cend(); ++lock) {
        if (lock->sequenceNumber >= first && lock->sequenceNumber <= last) {
            tokens.insert(lock->sequenceNumber, lock.key());
        }
    }
    return tokens;
}

Locks::Ends::iterator Locks::watch(const QUuid& token, Time end)
{
    m_alarm.setNoLaterThan(end);
    return m_ends.emplace_hint(m_ends.end(), end, token);
}

void Locks::expireDue()
{
    const Time now = m_context.clock.now();
    while (!m_ends.empty() && m_ends.begin()->first <= now) {
        m_expired(QUuid(m_ends.begin()->second));
    }
    if (!m_ends.empty()) {
        m_alarm.set(m_ends.begin()->first);
    }
}

} // namespace busbar::engine
