#include "engine/engine_parts.h"
#include "engine/errors.h"
#include "engine/intake.h"
#include "engine/transaction.h"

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
    const auto found = queue.entries().find(sequenceNumber);
    if (found == queue.entries().end() || found->second.state != MessageState::Deferred || found->second.locked ||
        (queue.hasSessions() && sessionIdOf(found->second) != sessionId) || queue.expireIfDue(sequenceNumber)) {
        throw Error(ErrorKind::MessageNotFound,
                    QString("No deferred message with the sequence number %1 is available.").arg(sequenceNumber));
    }
}

} // namespace

void Engine::checkReceivable(const Address& source) const
{
    receivable(m_parts->catalog.get(source).queue(source.subQueue));
}

std::unique_ptr<Receiver> Engine::openReceiver(const Address& source, ReceiverOptions options, ReceiverEvents events)
{
    return receivable(m_parts->useQueue(source)).open(std::move(options), std::move(events));
}

void Engine::settle(const Address& source, const QUuid& lockToken, const Settlement& settlement,
                    Transaction* transaction)
{
    if (!transaction) {
        Queue& queue = m_parts->useQueue(source);
        queue.checkSettlement(lockToken, settlement);
        queue.settle(lockToken, settlement);
        return;
    }
    if (transaction->m_settledLocks.contains(lockToken)) {
        throw messageLockLost();
    }
    Transaction::perform(transaction, source, 0,
                         {[=, this] { m_parts->useQueue(source).checkSettlement(lockToken, settlement); },
                          [=, this] { settle(source, lockToken, settlement); }});
    transaction->m_settledLocks.insert(lockToken);
}

Time Engine::renewLock(const Address& source, const QUuid& lockToken)
{
    return m_parts->useQueue(source).renewLock(lockToken);
}

void Engine::receiveDeferred(const Address& source, const std::vector<qint64>& sequenceNumbers, ReceiveMode mode,
                             const std::optional<QString>& sessionId, Reply<std::vector<Delivery>> reply)
{
    Queue& queue = receivable(m_parts->useQueue(source));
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
            entries.push_back({std::move(entry), queue.handOut(sequenceNumber, mode)});
        }
    }
    readMessages(m_parts->context.storage, this, std::move(entries), std::move(reply));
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
    Queue& queue = m_parts->useQueue(source);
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
        queue.take(sequenceNumber);
    }
    return std::ssize(doomed);
}

Time Engine::renewSessionLock(const Address& source, const QString& sessionId)
{
    Sessions& sessions = m_parts->useQueue(source).sessions();
    return sessions.renew(sessions.locked(sessionId));
}

std::optional<QByteArray> Engine::sessionState(const Address& source, const QString& sessionId)
{
    const std::optional<SessionState>& state = m_parts->useQueue(source).sessions().locked(sessionId).state;
    return state ? std::optional(state->bytes) : std::nullopt;
}

void Engine::setSessionState(const Address& source, const QString& sessionId, std::optional<QByteArray> state,
                             Transaction* transaction)
{
    if (const qint64 limit = maxMessageBytes(m_parts->use(source)); state && state->size() > limit) {
        throw Error(ErrorKind::MessageTooLarge, QString("A session's state has at most %1 bytes here.").arg(limit));
    }
    const auto apply = [=, this] {
        Sessions& sessions = m_parts->useQueue(source).sessions();
        sessions.setState(sessions.locked(sessionId), state);
    };
    Transaction::perform(transaction, source, 0, {[=, this] { sessionState(source, sessionId); }, apply});
}

QStringList Engine::sessionIds(const Address& source, std::optional<Time> stateChangedAfter, qint64 skip, qint64 count)
{
    if (stateChangedAfter) {
        stateChangedAfter = clock().fromWall(*stateChangedAfter);
    }
    return m_parts->useQueue(source).sessions().ids(stateChangedAfter, skip, count);
}

} // namespace busbar::engine
