#include "engine/entity.h"
#include "engine/errors.h"
#include "model/trace.h"

namespace busbar::engine {

using Outcome = Settlement::Outcome;

namespace {

TraceKind traceKindOf(Outcome outcome)
{
    switch (outcome) {
    case Outcome::Abandon:
        return TraceKind::Abandoned;
    case Outcome::Defer:
        return TraceKind::Deferred;
    case Outcome::Activate:
        return TraceKind::Activated;
    default:
        return TraceKind::Released;
    }
}

} // namespace

Stamp Queue::handOut(qint64 sequenceNumber, ReceiveMode mode)
{
    Entry& entry = m_entries.at(sequenceNumber);
    Stamp stamp = stampOf(sequenceNumber, entry);
    m_entity.countDelivery();
    if (mode == ReceiveMode::ReceiveAndDelete) {
        take(sequenceNumber);
        return stamp;
    }
    count(entry, -1);
    entry.locked = true;
    count(entry, 1);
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

Stamp Queue::handOver(qint64 sequenceNumber, const EncodedMessage& message)
{
    auto takeBack = [this, sequenceNumber, message, taken = m_entries.at(sequenceNumber)](const Result<>& durable) {
        if (!durable.ok()) {
            Entry entry = taken;
            entry.payload = m_context.storage.addPayload(message.head, message.body); // The old bytes go with it.
            if (hasOwnHead(entry)) {
                editDetails(entry).head = {};
            }
            add(sequenceNumber, std::move(entry));
        }
    };
    Stamp stamp = handOut(sequenceNumber, ReceiveMode::ReceiveAndDelete);
    m_context.storage.whenDurable({&m_lane, std::move(takeBack)});
    return stamp;
}

void Queue::checkSettlement(const QUuid& token, const Settlement& settlement) const
{
    if (const qint64 sequenceNumber = lockedNumber(token); !settlement.properties.empty()) {
        checkAmendment(m_entries.at(sequenceNumber), settlement.properties);
    }
    if (settlement.outcome == Outcome::DeadLetter && m_subQueue != SubQueue::Main) {
        throw deadLetteredTwice();
    }
}

void Queue::settle(const QUuid& token, const Settlement& settlement)
{
    conclude(unlock(token), settlement);
}

void Queue::conclude(qint64 sequenceNumber, const Settlement& settlement)
{
    if (settlement.outcome == Outcome::Complete) {
        trace(TraceKind::Completed, sequenceNumber, take(sequenceNumber));
    } else if (settlement.outcome == Outcome::DeadLetter) {
        const SubQueue target = m_subQueue == SubQueue::Main ? SubQueue::DeadLetter : SubQueue::TransferDeadLetter;
        m_entity.deadLetter(sequenceNumber, take(sequenceNumber), settlement.properties, target);
    } else {
        Entry& entry = m_entries.at(sequenceNumber);
        amend(entry, settlement.properties);
        trace(traceKindOf(settlement.outcome), sequenceNumber, entry);
        putBack(sequenceNumber, entry, settlement.outcome);
    }
}

void Queue::deadLetterAsUndeliverable(qint64 sequenceNumber)
{
    const QString description =
        QString("Message could not be consumed after %1 delivery attempts.").arg(m_entity.settings().maxDeliveryCount);
    m_entity.deadLetter(sequenceNumber, take(sequenceNumber),
                        deadLetterProperties("MaxDeliveryCountExceeded", description));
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

void Queue::expireLock(const QUuid& token)
{
    const qint64 sequenceNumber = unlock(token);
    Entry& entry = m_entries.at(sequenceNumber);
    trace(TraceKind::LockExpired, sequenceNumber, entry);
    putBack(sequenceNumber, entry, Outcome::Abandon);
}

Time Queue::lockEnd(const QUuid& token) const
{
    return m_sessions ? m_sessions->find(sessionIdOfLock(token))->lockedUntil : *m_locks.endOf(token);
}

QString Queue::sessionIdOfLock(const QUuid& token) const
{
    return sessionIdOf(m_entries.at(lockedNumber(token))).value_or(QString());
}

qint64 Queue::unlock(const QUuid& token)
{
    const qint64 sequenceNumber = lockedNumber(token);
    m_locks.remove(token);
    Entry& entry = m_entries.at(sequenceNumber);
    count(entry, -1);
    entry.locked = false;
    count(entry, 1);
    if (Session* session = sessionOf(entry)) {
        session->messageLocks.remove(token);
    }
    return sequenceNumber;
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
    const bool counts = (outcome == Outcome::Abandon || outcome == Outcome::Defer) && m_subQueue == SubQueue::Main;
    if (counts && entry.deliveryCount < std::numeric_limits<qint32>::max()) {
        ++entry.deliveryCount;
    }
    if (outcome == Outcome::Defer || outcome == Outcome::Activate) {
        count(entry, -1);
        entry.state = outcome == Outcome::Defer ? MessageState::Deferred : MessageState::Active;
        count(entry, 1);
    } else if (counts && entry.deliveryCount >= m_entity.settings().maxDeliveryCount) {
        deadLetterAsUndeliverable(sequenceNumber);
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
