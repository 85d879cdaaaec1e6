#include "engine/engine_parts.h"
#include "model/test_controls.h"

namespace busbar::engine {
namespace {

Expiries expiriesOf(Entity& entity, Time until)
{
    Expiries expiries{entity.address()};
    for (const SubQueue subQueue : {SubQueue::Main, SubQueue::DeadLetter, SubQueue::TransferDeadLetter}) {
        expiries.locks += entity.queue(subQueue).locks().countEndingBy(until);
    }
    Queue& queue = entity.queue(SubQueue::Main);
    if (queue.hasSessions()) {
        for (const auto& [id, session] : queue.sessions().all()) {
            expiries.sessionLocks += session.holder && session.lockedUntil <= until ? 1 : 0;
        }
    }
    const QHash<qint64, QUuid> tokens = queue.locks().within(0, entity.lastSequenceNumber());
    qint64& expired = entity.settings().deadLetteringOnMessageExpiration ? expiries.expiredAndDeadLettered
                                                                         : expiries.expiredAndDropped;
    for (const auto& [number, entry] : queue.entries()) {
        if (queue.deadlineOf(entry).value_or(Time::max()) > until || entry.state == MessageState::Deferred ||
            (entry.locked && queue.lockEnd(tokens.value(number)) > until)) {
            continue;
        }
        ++(entry.state == MessageState::Scheduled ? expiries.scheduledDue : expired);
    }
    expiries.deletedAsIdle = entity.isIdleAt(until);
    return expiries;
}

} // namespace

qint64 Engine::reset()
{
    m_parts->catalog.requireWritable();
    qint64 messages = 0;
    m_parts->catalog.forEach([&](Entity& entity) {
        for (const SubQueue subQueue : {SubQueue::Main, SubQueue::DeadLetter, SubQueue::TransferDeadLetter}) {
            messages += entity.queue(subQueue).entries().size();
            entity.queue(subQueue).clear();
        }
        entity.duplicates().clear();
    });
    m_parts->context.trace.clear();
    emit wasReset();
    return messages;
}

std::vector<Expiries> Engine::expiriesWithin(Duration amount) const
{
    std::vector<Expiries> all;
    m_parts->catalog.forEach([&, until = clock().now() + amount](Entity& entity) {
        if (Expiries expiries = expiriesOf(entity, until); expiries != Expiries{entity.address()}) {
            all.push_back(std::move(expiries));
        }
    });
    return all;
}

} // namespace busbar::engine
