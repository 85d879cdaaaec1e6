#include "engine/sessions.h"

#include "engine/consumer.h"
#include "engine/entity.h"
#include "engine/errors.h"

namespace busbar::engine {

Session::Session(Queue& queue, QString sessionId, std::function<void()> lockExpired)
    : id(std::move(sessionId)), lane(queue), lockAlarm(queue.context().clock, std::move(lockExpired))
{
}

QString Session::holderName() const
{
    return holder->options().name;
}

Sessions::Sessions(Queue& queue) : m_queue(queue), m_tidy(queue.context().tasks, [this] { tidy(); }) {}

Session& Sessions::obtain(const QString& id)
{
    auto found = m_sessions.lower_bound(id);
    if (found == m_sessions.end() || found->first != id) {
        found = m_sessions.try_emplace(found, id, m_queue, id, [this, id] { loseLock(m_sessions.at(id)); });
    }
    return found->second;
}

const Session* Sessions::find(const QString& id) const
{
    const auto found = m_sessions.find(id);
    return found == m_sessions.end() ? nullptr : &found->second;
}

Session& Sessions::locked(const QString& id)
{
    const auto found = m_sessions.find(id);
    if (found == m_sessions.end() || !found->second.holder) {
        throw sessionLockLost();
    }
    return found->second;
}

void Sessions::review(Session& session)
{
    const SequenceSet& available = session.lane.available();
    const auto rank = session.holder || available.isEmpty() ? std::nullopt : std::optional(available.first());
    if (rank != session.rank) {
        m_onOffer.erase({session.rank.value_or(0), &session});
        session.rank = rank;
        if (rank) {
            m_onOffer.emplace(*rank, &session);
        }
    }
    if (!session.holder && session.messages.isEmpty()) {
        m_possiblyUnused.insert(session.id);
    }
    if (!m_possiblyUnused.isEmpty() || (rank && !m_waiting.empty())) {
        m_tidy.schedule();
    }
}

void Sessions::attach(Consumer& consumer)
{
    const ReceiverOptions& options = consumer.options();
    if (options.session == ReceiverOptions::Session::Named) {
        Session& session = obtain(options.sessionId);
        if (session.holder) {
            throw Error(ErrorKind::SessionCannotBeLocked,
                        QString("The requested session '%1' cannot be accepted. It may be locked by another receiver.")
                            .arg(session.id));
        }
        grant(session, consumer);
        return;
    }
    m_waiting.push_back(&consumer);
    consumer.closeAt(
        m_queue.context().clock.now() + options.sessionWait,
        {ErrorKind::Timeout, "No session became available within " + formatDuration(options.sessionWait) + '.'});
    m_tidy.schedule();
}

void Sessions::detach(Consumer& consumer)
{
    if (consumer.options().session == ReceiverOptions::Session::NextAvailable) {
        m_waiting.remove(&consumer);
        return;
    }
    Session& session = obtain(consumer.options().sessionId);
    if (session.holder == &consumer) {
        session.holder = nullptr;
        m_queue.entity().markChanged();
        session.lockAlarm.cancel();
        for (const QUuid& token : std::exchange(session.messageLocks, {})) {
            m_queue.settle(token, {Settlement::Outcome::Release});
        }
        review(session);
    }
}

Time Sessions::renew(Session& session)
{
    Clock& clock = m_queue.context().clock;
    session.lockedUntil = clock.now() + m_queue.entity().settings().lockDuration;
    session.lockAlarm.set(session.lockedUntil);
    return clock.toWall(session.lockedUntil);
}

void Sessions::restoreState(const QString& id, SessionState state)
{
    m_queue.entity().addBytes(state.bytes.size());
    obtain(id).state = std::move(state);
}

void Sessions::setState(Session& session, std::optional<QByteArray> bytes)
{
    Entity& entity = m_queue.entity();
    entity.addBytes(bytes.value_or(QByteArray()).size() - (session.state ? session.state->bytes.size() : 0));
    session.state = bytes ? std::optional(SessionState{*bytes, m_queue.context().clock.now()}) : std::nullopt;
    m_queue.context().storage.putSessionState(entity.id(), session.id, session.state);
    review(session);
}

QStringList Sessions::ids(std::optional<Time> stateChangedAfter, qint64 skip, qint64 count) const
{
    QStringList ids;
    for (auto next = m_sessions.begin(); next != m_sessions.end() && ids.size() < count; ++next) {
        const Session& session = next->second;
        const bool wanted = stateChangedAfter ? session.state && session.state->updatedAt > *stateChangedAfter
                                              : session.state || !session.messages.isEmpty();
        if (wanted && skip-- <= 0) {
            ids << session.id;
        }
    }
    return ids;
}

void Sessions::grant(Session& session, Consumer& consumer)
{
    session.holder = &consumer;
    m_queue.entity().markChanged();
    review(session);
    consumer.joinSession(session.lane, session.id, renew(session));
}

void Sessions::loseLock(Session& session)
{
    for (const QUuid& token : std::exchange(session.messageLocks, {})) {
        m_queue.expireLock(token);
    }
    release(session);
}

void Sessions::release(Session& session)
{
    session.holder->close(sessionLockLost());
}

void Sessions::clear()
{
    for (auto& [id, session] : m_sessions) {
        if (session.holder) {
            release(session);
        }
        if (session.state) {
            setState(session, std::nullopt);
        }
    }
}

void Sessions::tidy()
{
    while (!m_waiting.empty() && !m_onOffer.empty()) {
        Consumer& consumer = *m_waiting.front();
        m_waiting.pop_front();
        grant(*m_onOffer.begin()->second, consumer);
    }
    for (const QString& id : std::exchange(m_possiblyUnused, {})) {
        const Session* session = find(id);
        if (session && session->isUnused()) {
            m_sessions.erase(id);
        }
    }
}

} // namespace busbar::engine
