#include "engine/queue.h"

#include "engine/consumer.h"
#include "engine/entity.h"
#include "engine/errors.h"
#include "model/browsing.h"
#include "model/trace.h"

namespace busbar::engine {

Queue::Queue(Entity& entity, SubQueue subQueue)
    : m_entity(entity), m_context(entity.context()), m_subQueue(subQueue), m_lane(*this),
      m_locks(m_context, [this](const QUuid& token) { expireLock(token); }),
      m_deadlines(m_context, [this](qint64 sequenceNumber) { deadlineReached(sequenceNumber); })
{
    if (subQueue == SubQueue::Main && entity.settings().requiresSession) {
        m_sessions.emplace(*this);
    }
}

Address Queue::address() const
{
    return {m_entity.address().name, m_entity.address().subscription, m_subQueue};
}

StateCounts Queue::stateCounts() const
{
    return {m_entries.size() - m_lockedCount - m_deferredCount - m_scheduledCount, m_lockedCount, m_deferredCount,
            m_scheduledCount};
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
        auto next = m_entries.from(sequenceNumber);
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
    const Entry& added = m_entries.insert(sequenceNumber, std::move(entry));
    m_entity.addBytes(sizeOf(added));
    count(added, 1);
    m_context.claims.add(added);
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
    Entry entry = m_entries.take(sequenceNumber);
    m_context.storage.remove(entry);
    m_context.claims.remove(entry);
    m_entity.addBytes(-sizeOf(entry));
    count(entry, -1);
    if (Session* session = sessionOf(entry)) {
        session->messages.erase(sequenceNumber);
        session->lane.withdraw(sequenceNumber);
        m_sessions->review(*session);
    } else {
        m_lane.withdraw(sequenceNumber);
    }
    if (std::ssize(m_deadlines) > 2 * m_entries.size() + 1000) {
        m_deadlines.keepOnly([this](qint64 number) { return m_entries.find(number) != nullptr; });
    }
    return entry;
}

void Queue::clear()
{
    for (const QUuid& token : m_locks.within(0, m_entity.lastSequenceNumber())) {
        unlock(token);
    }
    while (m_entries.size() > 0) {
        take(m_entries.begin()->first);
    }
    if (m_sessions) {
        m_sessions->clear();
    }
}

void Queue::activate(qint64 sequenceNumber)
{
    if (m_entries.at(sequenceNumber).state != MessageState::Scheduled) {
        conclude(sequenceNumber, {Settlement::Outcome::Activate});
        return;
    }
    Entry due = take(sequenceNumber);
    due.state = MessageState::Active;
    due.enqueuedTime = m_context.clock.now();
    due.enqueuedSequenceNumber = 0;
    const qint64 newNumber = m_entity.nextSequenceNumber();
    trace(TraceKind::Activated, newNumber, due);
    m_entity.enqueue(std::move(due), newNumber);
}

bool Queue::expireIfDue(qint64 sequenceNumber)
{
    const auto deadline = deadlineOf(m_entries.at(sequenceNumber));
    if (!deadline || *deadline > m_context.clock.now()) {
        return false;
    }
    Entry entry = take(sequenceNumber);
    trace(TraceKind::Expired, sequenceNumber, entry);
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

void Queue::trace(TraceKind kind, qint64 sequenceNumber, const Entry& entry, const QString& detail) const
{
    m_context.trace.record(
        {kind, journeyOf(entry.payload), &m_entity.path(), m_subQueue, sequenceNumber, &detail, entry.deliveryCount});
}

void Queue::traceDelivery(qint64 sequenceNumber, ReceiveMode mode, const QString& receiver, const Bytes& head) const
{
    const Entry& entry = m_entries.at(sequenceNumber);
    const JourneyId journey = journeyOf(entry.payload);
    m_context.trace.record({mode == ReceiveMode::PeekLock ? TraceKind::Delivered : TraceKind::Taken, journey,
                            &m_entity.path(), m_subQueue, sequenceNumber, &receiver, entry.deliveryCount,
                            m_context.trace.knows(journey) ? QByteArrayView() : head.view()});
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

void Queue::count(const Entry& entry, qint64 change)
{
    if (entry.locked) {
        m_lockedCount += change;
    } else if (entry.state != MessageState::Active) {
        (entry.state == MessageState::Deferred ? m_deferredCount : m_scheduledCount) += change;
    }
}

void Queue::deadlineReached(qint64 sequenceNumber)
{
    const Entry* entry = m_entries.find(sequenceNumber);
    if (!entry) {
        return;
    }
    if (entry->state == MessageState::Scheduled) {
        activate(sequenceNumber);
    } else if (isAvailable(*entry)) { // A locked message expires when it returns; a deferred one when asked for.
        expireIfDue(sequenceNumber);
    }
}

} // namespace busbar::engine
