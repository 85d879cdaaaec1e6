#include "engine/entity.h"

#include "engine/catalog.h"
#include "engine/errors.h"
#include "engine/forwarding.h"
#include "model/browsing.h"
#include "model/trace.h"

namespace busbar::engine {

Entity::Entity(Catalog& catalog, StoredEntity stored, Entity* parent, qint64 lastSequenceNumber)
    : m_catalog(catalog), m_context(catalog.context()), m_stored(std::move(stored)), m_path(address().path()),
      m_parent(parent), m_lastSequenceNumber(lastSequenceNumber), m_idleSince(m_context.clock.now()),
      m_idleAlarm(m_context.clock, [this] { deleteIfIdle(); }), m_duplicates(*this),
      m_queues{Queue(*this, SubQueue::Main), Queue(*this, SubQueue::DeadLetter),
               Queue(*this, SubQueue::TransferDeadLetter)},
      m_topic(description().kind == EntityKind::Topic ? std::make_unique<Topic>(*this) : nullptr)
{
}

Entity::~Entity() = default;

EntityInfo Entity::info() const
{
    const auto& [main, deadLetters, transferDeadLetters] = m_queues;
    EntityCounts counts = m_counts;
    const StateCounts states = main.stateCounts();
    counts.scheduled = states.scheduled;
    counts.locked = states.locked;
    counts.deferred = states.deferred;
    counts.active = states.total() - states.scheduled;
    counts.deadLetters = deadLetters.entries().size();
    counts.transferDeadLetters = transferDeadLetters.entries().size();
    counts.subscriptions = m_topic ? std::ssize(m_topic->subscriptions()) : 0;
    return {description(), std::move(counts), m_stored.createdAt, m_stored.updatedAt, m_accessedAt};
}

void Entity::redescribe(EntityDescription description)
{
    m_stored.description = std::move(description);
    m_stored.updatedAt = m_context.clock.wall();
    std::erase_if(m_counts.ruleMatches, [this](const auto& counted) {
        return std::ranges::count(m_stored.description.rules, counted.first, &Rule::name) == 0;
    });
    touch();
}

void Entity::applySettings()
{
    m_forwarders.clear();
    for (Queue& queue : m_queues) {
        if (const auto refusal = receiveRefusal(queue.subQueue()); refusal && queue.hasConsumers()) {
            queue.closeConsumers(*refusal);
        }
    }
    if (m_topic) {
        m_forwarders.push_back(publishDueMessages(*this));
    } else if (!receiveDisabled()) {
        if (!settings().forwardTo.isEmpty()) {
            m_forwarders.push_back(forward(m_catalog, queue(SubQueue::Main), Address::parse(settings().forwardTo)));
        }
        if (const QString& target = settings().forwardDeadLetteredMessagesTo; !target.isEmpty()) {
            m_forwarders.push_back(forward(m_catalog, queue(SubQueue::DeadLetter), Address::parse(target)));
        }
    }
    m_duplicates.forgetOld();
    if (settings().autoDeleteOnIdle < never) {
        m_idleAlarm.set(m_idleSince + settings().autoDeleteOnIdle);
    } else {
        m_idleAlarm.cancel();
    }
}

std::optional<Error> Entity::receiveRefusal(SubQueue subQueue) const
{
    if (m_topic) {
        return Error(ErrorKind::NotAllowed,
                     QString("'%1' is a topic. Receive from one of its subscriptions.").arg(address().path()));
    }
    if (receiveDisabled()) {
        return entityDisabled(address());
    }
    if ((subQueue == SubQueue::Main && !settings().forwardTo.isEmpty()) ||
        (subQueue == SubQueue::DeadLetter && !settings().forwardDeadLetteredMessagesTo.isEmpty())) {
        return Error(ErrorKind::NotAllowed,
                     "Cannot create a message receiver on an entity with auto-forwarding enabled.");
    }
    return std::nullopt;
}

void Entity::erase()
{
    m_forwarders.clear();
    for (Queue& queue : m_queues) {
        queue.closeConsumers(entityNotFound(address()));
    }
    for (const Queue& queue : m_queues) {
        for (const auto& [sequenceNumber, entry] : queue.entries()) {
            m_context.storage.remove(entry);
            m_context.claims.remove(entry);
        }
    }
    addBytes(-bytes());
    m_context.storage.removeEntity(id());
}

qint64 Entity::nextSequenceNumber()
{
    m_context.storage.putLastSequenceNumber(id(), ++m_lastSequenceNumber);
    return m_lastSequenceNumber;
}

void Entity::restore(const EntryPlace& place, Entry entry)
{
    m_lastSequenceNumber = std::max(m_lastSequenceNumber, place.sequenceNumber);
    queue(place.subQueue).restore(place.sequenceNumber, std::move(entry));
}

qint64 Entity::enqueue(Entry entry, std::optional<qint64> reservedNumber)
{
    const qint64 sequenceNumber = reservedNumber ? *reservedNumber : nextSequenceNumber();
    if (entry.enqueuedSequenceNumber == 0) {
        entry.enqueuedSequenceNumber = sequenceNumber;
    }
    if (settings().requiresSession && !sessionIdOf(entry)) {
        deadLetter(sequenceNumber, std::move(entry),
                   deadLetterProperties("Session id is null.", "Session enabled entity doesn't allow a message whose "
                                                               "session identifier is null."));
    } else {
        queue(SubQueue::Main).add(sequenceNumber, std::move(entry));
    }
    return sequenceNumber;
}

void Entity::deadLetter(qint64 sequenceNumber, Entry entry, const Properties& reasons, SubQueue target)
{
    entry.state = MessageState::Active;
    amend(entry, reasons);
    constexpr qsizetype maxDetail = 500;
    QStringList why{deadLetterText(entry, deadLetterReasonProperty),
                    deadLetterText(entry, deadLetterDescriptionProperty)};
    why.removeAll(QString());
    queue(target).trace(TraceKind::DeadLettered, sequenceNumber, entry, why.join(". ").left(maxDetail));
    queue(target).add(sequenceNumber, std::move(entry));
}

void Entity::addBytes(qint64 bytes)
{
    m_counts.bytes += bytes;
    markChanged();
    if (m_parent) {
        m_parent->addBytes(bytes);
    }
}

void Entity::countArrival(bool unmatched)
{
    ++m_counts.arrived;
    m_counts.unmatched += unmatched ? 1 : 0;
    markChanged();
}

void Entity::countDelivery()
{
    ++m_counts.delivered;
    markChanged();
}

void Entity::countMatch(std::size_t rule)
{
    ++m_counts.ruleMatches[description().rules[rule].name];
    markChanged();
}

void Entity::touch()
{
    m_accessedAt = m_context.clock.wall();
    m_idleSince = m_context.clock.fromWall(*m_accessedAt);
    if (m_parent) {
        m_parent->touch();
    }
}

bool Entity::isIdleAt(Time time) const
{
    return settings().autoDeleteOnIdle < never && m_idleSince + settings().autoDeleteOnIdle <= time && !isBusy() &&
           !m_catalog.isForwardTarget(address());
}

void Entity::markChanged()
{
    if (!std::exchange(m_changed, true)) {
        m_catalog.noteChanged(address());
    }
}

bool Entity::receiveDisabled() const
{
    return settings().status == EntityStatus::Disabled || settings().status == EntityStatus::ReceiveDisabled ||
           (m_parent && m_parent->receiveDisabled());
}

/// A waiting receiver, a forward and a scheduled message all count as use.
bool Entity::isBusy() const
{
    if (m_queues.front().scheduledCount() > 0) {
        return true;
    }
    if (m_topic) {
        return std::ranges::any_of(m_topic->subscriptions(), [](const auto& named) { return named.second->isBusy(); });
    }
    return std::ranges::any_of(m_queues, &Queue::hasConsumers);
}

void Entity::deleteIfIdle()
{
    const Time now = m_context.clock.now();
    const Duration limit = settings().autoDeleteOnIdle;
    if (isIdleAt(now)) {
        m_catalog.remove(*this);
    } else {
        m_idleAlarm.set(m_idleSince + limit > now ? m_idleSince + limit : now + limit);
    }
}

} // namespace busbar::engine
