#pragma once

#include "engine/context.h"
#include "engine/lane.h"

#include <QSet>

#include <set>

namespace busbar::engine {

struct Session {
    Session(Queue& queue, QString sessionId, std::function<void()> lockExpired);

    bool isUnused() const { return !holder && !state && messages.isEmpty(); }
    QString holderName() const;

    QString id;
    Lane lane;
    SequenceSet messages; ///< In any state.
    std::optional<SessionState> state;

    Consumer* holder = nullptr;
    Time lockedUntil{};
    Alarm lockAlarm;
    QSet<QUuid> messageLocks;
    std::optional<qint64> rank; ///< Its oldest available message, while it is on offer to the next receiver.
};

/// The sessions of a queue that requires them: who holds each, who waits for one, and their states.
class Sessions {
public:
    explicit Sessions(Queue& queue);

    const std::map<QString, Session>& all() const { return m_sessions; }
    Session& obtain(const QString& id);
    const Session* find(const QString& id) const;
    Session& locked(const QString& id); ///< Throws Error (SessionLockLost).

    /// Call after a session's messages changed.
    void review(Session& session);

    void attach(Consumer& consumer); ///< Throws Error (SessionCannotBeLocked).
    void detach(Consumer& consumer);
    Time renew(Session& session);

    // Both close the holder. Only losing the lock counts a delivery of the messages that it has.
    void loseLock(Session& session);
    void release(Session& session);

    /// Releases every session and forgets its state.
    void clear();

    void restoreState(const QString& id, SessionState state);
    void setState(Session& session, std::optional<QByteArray> bytes);
    QStringList ids(std::optional<Time> stateChangedAfter, qint64 skip, qint64 count) const;

private:
    void grant(Session& session, Consumer& consumer);
    void tidy();

    Queue& m_queue;
    std::map<QString, Session> m_sessions;
    std::set<std::pair<qint64, Session*>> m_onOffer;
    std::list<Consumer*> m_waiting;
    QSet<QString> m_possiblyUnused;
    Task m_tidy; ///< Later rather than at once: a session's lane may be in the middle of a delivery.
};

} // namespace busbar::engine
