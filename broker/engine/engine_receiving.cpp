#include "engine/engine_parts.h"
#include "engine/errors.h"
#include "engine/intake.h"
#include "engine/transaction.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

Queue& receivable(Queue& queue)
{
    if (auto refusal = queue.entity().receiveRefusal(queue.subQueue())) {
        throw std::move(*refusal);
    }
    return queue;
}

void checkDeferred(Queue& queue, qint64 sequenceNumber, const std::optional<QString>& sessionId)
{
    const Entry* entry = queue.entries().find(sequenceNumber);
    if (!entry || entry->state != MessageState::Deferred || entry->locked ||
        (queue.hasSessions() && sessionIdOf(*entry) != sessionId) || queue.expireIfDue(sequenceNumber)) {
        throw Error(ErrorKind::MessageNotFound,
                    QString("No deferred message with the sequence number %1 is available.").arg(sequenceNumber));
    }
}

} // namespace

void Engine::checkReceivable(const Address& source) const
{
    receivable(m_parts->catalog.queue(source));
}

std::unique_ptr<Receiver> Engine::openReceiver(const Address& source, ReceiverOptions options, ReceiverEvents events)
{
    return receivable(m_parts->catalog.useQueue(source)).open(std::move(options), std::move(events));
}

void Engine::settle(const Address& source, const QUuid& lockToken, const Settlement& settlement,
                    Transaction* transaction)
{
    if (!transaction) {
        Queue& queue = m_parts->catalog.useQueue(source);
        queue.checkSettlement(lockToken, settlement);
        queue.settle(lockToken, settlement);
        return;
    }
    if (transaction->m_settledLocks.contains(lockToken)) {
        throw messageLockLost();
    }
    Transaction::perform(transaction, source, 0,
                         {[=, this] { m_parts->catalog.useQueue(source).checkSettlement(lockToken, settlement); },
                          [=, this] { settle(source, lockToken, settlement); }});
    transaction->m_settledLocks.insert(lockToken);
}

Time Engine::renewLock(const Address& source, const QUuid& lockToken)
{
    return m_parts->catalog.useQueue(source).renewLock(lockToken);
}

void Engine::receiveDeferred(const Address& source, const std::vector<qint64>& sequenceNumbers, ReceiveMode mode,
                             const std::optional<QString>& sessionId, Reply<std::vector<Delivery>> reply,
                             const QString& receiver)
{
    Queue& queue = receivable(m_parts->catalog.useQueue(source));
    if (queue.hasSessions()) {
        queue.sessions().locked(sessionId.value_or(QString()));
    }
    for (const qint64 sequenceNumber : sequenceNumbers) {
        checkDeferred(queue, sequenceNumber, sessionId);
    }
    std::vector<StampedEntry> entries;
    std::set<qint64> taken;
    for (const qint64 sequenceNumber : sequenceNumbers) {
        if (taken.insert(sequenceNumber).second) {
            Entry entry = queue.entries().at(sequenceNumber);
            queue.traceDelivery(sequenceNumber, mode, receiver, {});
            entries.push_back({std::move(entry), queue.handOut(sequenceNumber, mode)});
        }
    }
    readMessages(m_parts->context.storage, this, std::move(entries), std::move(reply));
}

void Engine::settleDeferred(const Address& source, qint64 sequenceNumber, const Settlement& settlement)
{
    using enum Settlement::Outcome;
    Queue& queue = m_parts->catalog.useQueue(source);
    checkDeferred(queue, sequenceNumber, {});
    checkAmendment(queue.entries().at(sequenceNumber), settlement.properties);
    if (settlement.outcome == DeadLetter && source.subQueue != SubQueue::Main) {
        throw deadLetteredTwice();
    }
    const bool isSpent = source.subQueue == SubQueue::Main &&
                         queue.entries().at(sequenceNumber).deliveryCount >= queue.entity().settings().maxDeliveryCount;
    if (settlement.outcome == Abandon && isSpent) {
        queue.deadLetterAsUndeliverable(sequenceNumber);
    } else if (settlement.outcome != Defer) {
        queue.conclude(sequenceNumber,
                       {settlement.outcome == Abandon ? Activate : settlement.outcome, settlement.properties});
    }
}

void Engine::traceRun(const Address& source, qint64 sequenceNumber, const QString& runId)
{
    const Queue& queue = m_parts->catalog.queue(source);
    if (const Entry* entry = queue.entries().find(sequenceNumber)) {
        queue.trace(TraceKind::Run, sequenceNumber, *entry, runId);
    }
}

void Engine::peek(const Address& source, qint64 fromSequenceNumber, qint64 count,
                  const std::optional<QString>& sessionId, Reply<std::vector<Delivery>> reply)
{
    constexpr qint64 maxCount = 250;
    constexpr qint64 maxBytes = 4 << 20;
    Entity& entity = m_parts->catalog.get(source);
    entity.touch();
    const Queue& queue = entity.queue(source.subQueue);
    std::vector<StampedEntry> entries;
    qint64 bytes = 0;
    queue.forEachFrom(fromSequenceNumber, sessionId, [&](qint64 sequenceNumber, const Entry& entry) {
        bytes += sizeOf(entry);
        if (std::ssize(entries) >= std::min(count, maxCount) || (bytes > maxBytes && !entries.empty())) {
            return false;
        }
        entries.push_back({entry, queue.stampOf(sequenceNumber, entry)});
        return true;
    });
    readMessages(m_parts->context.storage, this, std::move(entries), std::move(reply));
}

qint64 Engine::deleteMessages(const Address& source, qint64 count, Time enqueuedBefore,
                              const std::optional<QString>& sessionId)
{
    Queue& queue = m_parts->catalog.useQueue(source);
    const Time cutOff = clock().fromWall(enqueuedBefore);
    std::vector<qint64> doomed;
    queue.forEachFrom(0, sessionId, [&](qint64 sequenceNumber, const Entry& entry) {
        // Not strictly before: times are in milliseconds, and a purge must take what was sent just ahead of it.
        if (std::ssize(doomed) < count && isAvailable(entry) && entry.enqueuedTime <= cutOff) {
            doomed.push_back(sequenceNumber);
        }
        return std::ssize(doomed) < count;
    });
    for (const qint64 sequenceNumber : doomed) {
        queue.trace(TraceKind::Deleted, sequenceNumber, queue.take(sequenceNumber));
    }
    return std::ssize(doomed);
}

Time Engine::renewSessionLock(const Address& source, const QString& sessionId)
{
    Sessions& sessions = m_parts->catalog.useQueue(source).sessions();
    return sessions.renew(sessions.locked(sessionId));
}

std::optional<QByteArray> Engine::sessionState(const Address& source, const QString& sessionId)
{
    const std::optional<SessionState>& state = m_parts->catalog.useQueue(source).sessions().locked(sessionId).state;
    return state ? std::optional(state->bytes) : std::nullopt;
}

void Engine::setSessionState(const Address& source, const QString& sessionId, std::optional<QByteArray> state,
                             Transaction* transaction)
{
    checkSessionState(m_parts->catalog.use(source), state);
    const auto apply = [this, source, sessionId, state = std::move(state)] {
        Sessions& sessions = m_parts->catalog.useQueue(source).sessions();
        sessions.setState(sessions.locked(sessionId), state);
    };
    Transaction::perform(transaction, source, 0, {[=, this] { sessionState(source, sessionId); }, apply});
}

QStringList Engine::sessionIds(const Address& source, std::optional<Time> stateChangedAfter, qint64 skip, qint64 count)
{
    if (stateChangedAfter) {
        stateChangedAfter = clock().fromWall(*stateChangedAfter);
    }
    return m_parts->catalog.useQueue(source).sessions().ids(stateChangedAfter, skip, count);
}

} // namespace busbar::engine
