#include "engine/queue.h"

#include "engine/consumer.h"
#include "engine/entity.h"
#include "engine/errors.h"

namespace busbar::engine {

using Outcome = Settlement::Outcome;

Queue::Queue(Entity& entity, SubQueue subQueue)
    : m_entity(entity), m_context(entity.context()), m_subQueue(subQueue), m_lane(*this),
      m_locks(m_context, [this](const QUuid& token) { settle(token, {Outcome::Abandon}); }),
      m_deadlines(m_context.clock, [this](qint64 sequenceNumber) { deadlineReached(sequenceNumber); })
{
    if (subQueue == SubQueue::Main && entity.settings().requiresSession) {
        m_sessions.emplace(*this);
    }
}

Sessions& Queue::sessions()
{
    if (!m_sessions) {
        throw Error(ErrorKind::NotAllowed,
                    "A sessionful message receiver cannot be created on an entity that does not require sessions.");
    }
    return *m_sessions;
}

void Queue::forEachFrom(qint64 sequenceNumber, const std::optional<QString>& sessionId,
                        const std::function<bool(qint64, const Entry&)>& visit) const
{
    if (!sessionId || !m_sessions) {
        auto next = m_entries.lower_bound(sequenceNumber);
        while (next != m_entries.end() && visit(next->first, next->second)) {
            ++next;
        }
    } else if (const Session* session = m_sessions->find(*sessionId)) {
        auto next = session->messages.firstFrom(sequenceNumber);
        while (next && visit(*next, m_entries.at(*next))) {
            next = session->messages.firstFrom(*next + 1);
        }
    }
}

void Queue::restore(qint64 sequenceNumber, Entry entry)
{
    const Entry& added = m_entries.emplace_hint(m_entries.end(), sequenceNumber, std::move(entry))->second;
    m_entity.addBytes(sizeOf(added));
    m_scheduledCount += added.state == MessageState::Scheduled ? 1 : 0;
    if (Session* session = sessionOf(added)) {
        session->messages.insert(sequenceNumber);
    }
    updateAvailability(sequenceNumber, added);
    if (const auto deadline = deadlineOf(added)) {
        m_deadlines.add(*deadline, sequenceNumber);
    }
}

void Queue::add(qint64 sequenceNumber, Entry entry)
{
    m_context.storage.add(placeOf(sequenceNumber), entry);
    restore(sequenceNumber, std::move(entry));
}

Entry Queue::take(qint64 sequenceNumber)
{
    Entry entry = std::move(m_entries.extract(sequenceNumber).mapped());
    m_context.storage.remove(entry);
    m_entity.addBytes(-sizeOf(entry));
    m_scheduledCount -= entry.state == MessageState::Scheduled ? 1 : 0;
    if (Session* session = sessionOf(entry)) {
        session->messages.erase(sequenceNumber);
        session->lane.withdraw(sequenceNumber);
        m_sessions->review(*session);
    } else {
        m_lane.withdraw(sequenceNumber);
    }
    if (m_deadlines.size() > 2 * m_entries.size() + 1000) {
        m_deadlines.keepOnly([this](qint64 number) { return m_entries.contains(number); });
    }
    return entry;
}

bool Queue::expireIfDue(qint64 sequenceNumber)
{
    const auto deadline = deadlineOf(m_entries.at(sequenceNumber));
    if (!deadline || *deadline > m_context.clock.now()) {
        return false;
    }
    Entry entry = take(sequenceNumber);
    if (m_entity.settings().deadLetteringOnMessageExpiration) {
        static const Properties expired =
            deadLetterProperties("TTLExpiredException", "The message expired and was dead lettered.");
        m_entity.deadLetter(sequenceNumber, std::move(entry), expired);
    }
    return true;
}

Stamp Queue::stampOf(qint64 sequenceNumber, const Entry& entry) const
{
    return {sequenceNumber,
            entry.enqueuedSequenceNumber,
            m_context.clock.toWall(entry.enqueuedTime),
            entry.timeToLive,
            entry.deliveryCount,
            entry.state,
            entry.details ? entry.details->deadLetterSource : QString()};
}

Stamp Queue::handOut(qint64 sequenceNumber, ReceiveMode mode)
{
    Entry& entry = m_entries.at(sequenceNumber);
    Stamp stamp = stampOf(sequenceNumber, entry);
    if (mode == ReceiveMode::ReceiveAndDelete) {
        take(sequenceNumber);
        return stamp;
    }
    entry.locked = true;
    updateAvailability(sequenceNumber, entry);
    if (Session* session = sessionOf(entry)) {
        stamp.lock = {m_locks.add(sequenceNumber, std::nullopt), m_context.clock.toWall(session->lockedUntil)};
        session->messageLocks.insert(stamp.lock->token);
    } else {
        const Time end = m_context.clock.now() + m_entity.settings().lockDuration;
        stamp.lock = {m_locks.add(sequenceNumber, end), m_context.clock.toWall(end)};
    }
    return stamp;
}

void Queue::checkSettlement(const QUuid& token, const Settlement& settlement) const
{
    lockedNumber(token);
    if (settlement.outcome == Outcome::DeadLetter && m_subQueue != SubQueue::Main) {
        throw Error(ErrorKind::NotAllowed, "A message in a dead-letter queue cannot be dead-lettered again.");
    }
}

void Queue::settle(const QUuid& token, const Settlement& settlement)
{
    const qint64 sequenceNumber = lockedNumber(token);
    m_locks.remove(token);
    Entry& entry = m_entries.at(sequenceNumber);
    entry.locked = false;
    if (Session* session = sessionOf(entry)) {
        session->messageLocks.remove(token);
    }

    if (settlement.outcome == Outcome::Complete) {
        take(sequenceNumber);
    } else if (settlement.outcome == Outcome::DeadLetter) {
        const SubQueue target = m_subQueue == SubQueue::Main ? SubQueue::DeadLetter : SubQueue::TransferDeadLetter;
        m_entity.deadLetter(sequenceNumber, take(sequenceNumber), settlement.properties, target);
    } else {
        amend(entry, settlement.properties);
        putBack(sequenceNumber, entry, settlement.outcome);
    }
}

Time Queue::renewLock(const QUuid& token)
{
    lockedNumber(token);
    if (m_sessions) {
        throw Error(ErrorKind::NotAllowed,
                    "A session's messages have no locks of their own. Renew the session's lock.");
    }
    const Time end = m_context.clock.now() + m_entity.settings().lockDuration;
    m_locks.extend(token, end);
    return m_context.clock.toWall(end);
}

std::unique_ptr<Receiver> Queue::open(ReceiverOptions options, ReceiverEvents events)
{
    const bool wantsSession = options.session != ReceiverOptions::Session::None;
    if (m_sessions && !wantsSession) {
        throw Error(ErrorKind::NotAllowed, "It is not possible for an entity that requires sessions to create a "
                                           "non-sessionful message receiver.");
    }
    auto consumer = std::make_unique<Consumer>(*this, std::move(options), std::move(events));
    if (wantsSession) {
        sessions().attach(*consumer);
    } else {
        consumer->join(m_lane);
    }
    m_consumers.insert(consumer.get());
    return consumer;
}

void Queue::detach(Consumer& consumer)
{
    if (m_consumers.erase(&consumer) > 0 && m_sessions) {
        m_sessions->detach(consumer);
    }
    m_entity.touch();
}

void Queue::closeConsumers(const Error& error)
{
    while (!m_consumers.empty()) {
        (*m_consumers.begin())->close(error);
    }
}

EntryPlace Queue::placeOf(qint64 sequenceNumber) const
{
    return {m_entity.id(), m_subQueue, sequenceNumber};
}

Session* Queue::sessionOf(const Entry& entry)
{
    return m_sessions ? &m_sessions->obtain(sessionIdOf(entry).value_or(QString())) : nullptr;
}

void Queue::updateAvailability(qint64 sequenceNumber, const Entry& entry)
{
    Session* session = sessionOf(entry);
    Lane& lane = session ? session->lane : m_lane;
    if (isAvailable(entry)) {
        lane.offer(sequenceNumber);
    } else {
        lane.withdraw(sequenceNumber);
    }
    if (session) {
        m_sessions->review(*session);
    }
}

std::optional<Time> Queue::deadlineOf(const Entry& entry) const
{
    if (entry.state == MessageState::Scheduled) {
        return entry.enqueuedTime;
    }
    const bool expires = m_subQueue == SubQueue::Main && entry.timeToLive < never;
    return expires ? std::optional(entry.enqueuedTime + entry.timeToLive) : std::nullopt;
}

void Queue::deadlineReached(qint64 sequenceNumber)
{
    const auto found = m_entries.find(sequenceNumber);
    if (found == m_entries.end()) {
        return;
    }
    if (found->second.state == MessageState::Scheduled) {
        Entry entry = take(sequenceNumber);
        entry.state = MessageState::Active;
        entry.enqueuedTime = m_context.clock.now();
        entry.enqueuedSequenceNumber = 0;
        m_entity.enqueue(std::move(entry));
    } else if (isAvailable(found->second)) { // A locked message expires when it returns; a deferred one when asked for.
        expireIfDue(sequenceNumber);
    }
}

qint64 Queue::lockedNumber(const QUuid& token) const
{
    const auto sequenceNumber = m_locks.find(token);
    if (!sequenceNumber) {
        throw m_sessions ? sessionLockLost() : messageLockLost();
    }
    return *sequenceNumber;
}

void Queue::putBack(qint64 sequenceNumber, Entry& entry, Outcome outcome)
{
    const bool counts = outcome != Outcome::Release && m_subQueue == SubQueue::Main;
    if (counts && entry.deliveryCount < std::numeric_limits<qint32>::max()) {
        ++entry.deliveryCount;
    }
    const qint64 limit = m_entity.settings().maxDeliveryCount;
    if (outcome == Outcome::Defer) {
        entry.state = MessageState::Deferred;
    } else if (counts && entry.deliveryCount >= limit) {
        const QString description = QString("Message could not be consumed after %1 delivery attempts.").arg(limit);
        m_entity.deadLetter(sequenceNumber, take(sequenceNumber),
                            deadLetterProperties("MaxDeliveryCountExceeded", description));
        return;
    }
    if (isAvailable(entry) && expireIfDue(sequenceNumber)) {
        return;
    }
    m_context.storage.update(placeOf(sequenceNumber), entry);
    m_entity.markChanged();
    updateAvailability(sequenceNumber, entry);
}

} // namespace busbar::engine
