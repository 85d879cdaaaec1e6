#pragma once

#include "engine/context.h"

#include <QHash>

namespace busbar::engine {

/// One queue's message locks.
class Locks {
public:
    /// `expired` must remove the lock.
    Locks(Context& context, std::function<void(const QUuid&)> expired);

    /// Without an end, the lock lasts until it is removed: a session's lock stands in for it.
    QUuid add(qint64 sequenceNumber, std::optional<Time> end);
    std::optional<qint64> find(const QUuid& token) const;
    void extend(const QUuid& token, Time end);
    void remove(const QUuid& token);

    std::optional<Time> endOf(const QUuid& token) const;
    qint64 countEndingBy(Time time) const { return std::distance(m_ends.begin(), m_ends.upper_bound(time)); }

    /// The tokens of the messages numbered so, by number. It looks at every lock, so ask once for many.
    QHash<qint64, QUuid> within(qint64 first, qint64 last) const;

private:
    using Ends = std::multimap<Time, QUuid>;

    struct Lock {
        qint64 sequenceNumber = 0;
        Ends::iterator end;
    };

    Ends::iterator watch(const QUuid& token, Time end);
    void expireDue();

    Context& m_context;
    std::function<void(const QUuid&)> m_expired;
    QHash<QUuid, Lock> m_locks;
    Ends m_ends;
    Alarm m_alarm;
};

} // namespace busbar::engine
