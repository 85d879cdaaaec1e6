#include "engine/intake.h"

#include "engine/entity.h"
#include "engine/errors.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

/// A catch-all that is missing or disabled refuses too: its topic was set not to lose unmatched messages.
void checkMatched(Entity& topic, std::span<const Incoming> messages)
{
    const EntitySettings& settings = topic.settings();
    const bool hasCatchAll = settings.unmatchedMessages == UnmatchedPolicy::CatchAll;
    if (hasCatchAll) {
        const EntityMap& subscriptions = topic.topic()->subscriptions();
        const auto found = subscriptions.find(settings.catchAllSubscription);
        if (found != subscriptions.end() && found->second->settings().status != EntityStatus::Disabled) {
            return;
        }
    }
    for (qint64 sequenceNumber = topic.lastSequenceNumber(); const Incoming& message : messages) {
        const rules::Arrival arrival = arrivalAt(topic, message, ++sequenceNumber);
        if (!isDuplicate(topic, message) && topic.topic()->route(message.message(), arrival).unmatched) {
            topic.topic()->record(message.message(), arrival);
            topic.countArrival(true);
            QString cause = QString("No subscription of the topic '%1' matches the message").arg(topic.address().name);
            if (hasCatchAll) {
                cause += QString(", and its catch-all '%1' is missing or disabled").arg(settings.catchAllSubscription);
            }
            throw Error(ErrorKind::NoMatchingSubscription, cause + '.');
        }
    }
}

} // namespace

void checkSendable(const Entity& target, SubQueue subQueue)
{
    if (target.parent() || subQueue != SubQueue::Main) {
        throw Error(ErrorKind::NotAllowed, subQueue == SubQueue::Main
                                               ? "Cannot create a message sender for a subscription. Send to its topic."
                                               : "Cannot create a message sender for a dead-letter queue.");
    }
    if (target.settings().status == EntityStatus::Disabled || target.settings().status == EntityStatus::SendDisabled) {
        throw entityDisabled(target.address());
    }
}

qint64 maxMessageBytes(const Entity& entity)
{
    return (entity.parent() ? *entity.parent() : entity).settings().maxMessageSizeInKilobytes * 1024;
}

void checkRoom(const Entity& entity, qint64 bytes)
{
    const Entity& owner = entity.parent() ? *entity.parent() : entity;
    if (const qint64 limit = owner.settings().maxSizeInMegabytes; owner.bytes() + bytes > limit << 20) {
        throw Error(
            ErrorKind::QuotaExceeded,
            QString("The %1 has reached its maximum size of %2 MB.").arg(describe(owner.description())).arg(limit));
    }
}

void checkSessionState(const Entity& entity, const std::optional<QByteArray>& state)
{
    if (const qint64 limit = maxMessageBytes(entity); state && state->size() > limit) {
        throw Error(ErrorKind::MessageTooLarge, QString("A session's state has at most %1 bytes here.").arg(limit));
    }
}

rules::Arrival arrivalAt(const Entity& topic, const Incoming& message, qint64 sequenceNumber)
{
    return {sequenceNumber, topic.context().clock.wall(), message.message().size(),
            topic.settings().defaultMessageTimeToLive};
}

bool isDuplicate(Entity& target, const Incoming& message)
{
    return target.settings().requiresDuplicateDetection &&
           target.duplicates().contains(message.duplicateKey(target.settings().enablePartitioning));
}

void checkIntake(Entity& target, std::span<const Incoming> messages)
{
    checkSendable(target, SubQueue::Main);
    const EntitySettings& settings = target.settings();
    qint64 bytes = 0;
    for (const Incoming& message : messages) {
        if (settings.requiresSession && !message.hasSessionId()) {
            throw Error(ErrorKind::NotAllowed,
                        "The SessionId was not set on a message, and it cannot be sent to the entity. Entities that "
                        "have session support enabled can only receive messages that have the SessionId set to a "
                        "valid value.");
        }
        bytes += message.message().size();
    }
    checkRoom(target, bytes);
    if (target.topic() && settings.unmatchedMessages != UnmatchedPolicy::Drop) {
        checkMatched(target, messages);
    }
}

qint64 admit(Entity& target, Incoming& message)
{
    const EntitySettings& settings = target.settings();
    const Clock& clock = target.context().clock;
    const std::optional<Time> due = message.dueAfter(clock.wall());
    const auto number = [&] { return message.reservedNumber ? *message.reservedNumber : target.nextSequenceNumber(); };

    if (settings.requiresDuplicateDetection &&
        !target.duplicates().admit(message.duplicateKey(settings.enablePartitioning))) {
        message.traceArrival(target, 0);
        target.context().trace.record({TraceKind::Duplicate, message.journey(), &target.path()});
        target.markChanged();
        return due ? number() : 0;
    }
    const qint64 sequenceNumber = number();
    if (target.topic() && !due) {
        publish(target, message, sequenceNumber, true);
    } else {
        enqueue(target, message, sequenceNumber);
    }
    return sequenceNumber;
}

void enqueue(Entity& target, Incoming& message, qint64 sequenceNumber)
{
    const Clock& clock = target.context().clock;
    Entry entry = message.entryFor(target);
    message.traceArrival(target, sequenceNumber);
    if (const std::optional<Time> due = message.dueAfter(clock.wall())) {
        entry.state = MessageState::Scheduled;
        entry.enqueuedTime = clock.fromWall(*due);
        target.queue(SubQueue::Main).trace(TraceKind::Scheduled, sequenceNumber, entry, isoTime(*due));
    }
    if (!target.topic()) {
        target.countArrival();
    }
    target.enqueue(std::move(entry), sequenceNumber);
}

void publish(Entity& topic, Incoming& message, qint64 sequenceNumber, bool justArrived)
{
    const rules::Arrival arrival = arrivalAt(topic, message, sequenceNumber);
    const rules::Routing routing = topic.topic()->route(message.message(), arrival);
    if (!routing.copies.empty()) {
        message.store(topic.context().storage);
    }
    if (justArrived) {
        message.traceArrival(topic, sequenceNumber);
    }
    Trace& trace = topic.context().trace;
    const Trace::Routing routedBy{topic.topic()->rules(), arrival};
    trace.record({.kind = TraceKind::Routed,
                  .journey = message.journey(),
                  .entity = &topic.path(),
                  .sequenceNumber = sequenceNumber,
                  .head = justArrived ? QByteArrayView() : message.message().head.view(),
                  .routing = &routedBy});
    if (routing.copies.empty()) {
        trace.record({TraceKind::Unmatched, message.journey(), &topic.path(), SubQueue::Main, sequenceNumber});
    }
    topic.topic()->record(message.message(), arrival);
    topic.countArrival(routing.unmatched);
    for (const rules::Match& match : routing.matches) {
        topic.topic()->subscriptionAt(match.subscription).countMatch(match.rule);
    }
    for (const rules::Copy& copy : routing.copies) {
        Entity& subscription = topic.topic()->subscriptionAt(copy.subscription);
        subscription.countArrival();
        Entry entry = message.entryFor(subscription, copy.changed ? &*copy.changed : nullptr);
        entry.enqueuedSequenceNumber = sequenceNumber;
        if (copy.failure) {
            const QString source = "FilteringEngine";
            editDetails(entry).deadLetterSource = source;
            Properties reasons = deadLetterProperties(copy.failure->reason, copy.failure->description);
            reasons.push_back({deadLetterSourceProperty.toString(), source});
            subscription.deadLetter(subscription.nextSequenceNumber(), std::move(entry), reasons);
        } else {
            const qint64 ownNumber = subscription.nextSequenceNumber();
            subscription.queue(SubQueue::Main).trace(TraceKind::Enqueued, ownNumber, entry);
            subscription.enqueue(std::move(entry), ownNumber);
        }
    }
}

} // namespace busbar::engine
