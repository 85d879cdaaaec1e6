#include "engine/relocation.h"

#include "engine/entity.h"
#include "engine/intake.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

std::vector<Address> subscriptionsReached(Entity& topic, const Incoming& message)
{
    const rules::Routing routing =
        topic.topic()->route(message.message(), arrivalAt(topic, message, topic.lastSequenceNumber() + 1));
    std::vector<Address> reached;
    for (const rules::Copy& copy : routing.copies) {
        const Entity& subscription = topic.topic()->subscriptionAt(copy.subscription);
        const bool lacksSession = subscription.settings().requiresSession &&
                                  !(copy.changed ? copy.changed->sessionId.has_value() : message.hasSessionId());
        reached.push_back(copy.failure || lacksSession ? subscription.address().deadLetters() : subscription.address());
    }
    if (std::ranges::count(reached, SubQueue::Main, &Address::subQueue) == 0) {
        throw Error(ErrorKind::NoMatchingSubscription,
                    QString("It would reach nobody: no subscription of '%1' takes it.").arg(topic.path()));
    }
    return reached;
}

} // namespace

void resubmitUnchanged(Queue& deadLetters, qint64 sequenceNumber)
{
    Entry entry = deadLetters.take(sequenceNumber);
    entry.state = MessageState::Active;
    entry.enqueuedTime = deadLetters.context().clock.now();
    entry.enqueuedSequenceNumber = 0;
    entry.deliveryCount = 0;
    entry.hops = 0;
    EntryDetails& details = editDetails(entry);
    std::erase_if(details.amendments, [](const Property& property) { return isDeadLetterProperty(property.name); });
    details.deadLetterSource.clear();
    details.resubmitted = true;

    Entity& entity = deadLetters.entity();
    const qint64 newNumber = entity.nextSequenceNumber();
    entity.queue(SubQueue::Main).trace(TraceKind::Resubmitted, newNumber, entry, deadLetters.address().path());
    entity.enqueue(std::move(entry), newNumber);
}

std::vector<Address> checkRelocation(Entity& target, const Incoming& message, bool isDirect)
{
    if (message.message().size() > maxMessageBytes(target)) {
        throw Error(
            ErrorKind::MessageTooLarge,
            QString("It is larger than the %1 bytes that '%2' takes.").arg(maxMessageBytes(target)).arg(target.path()));
    }
    if (target.settings().requiresSession && !message.hasSessionId()) {
        throw Error(ErrorKind::NotAllowed, QString("It has no session id, which '%1' requires.").arg(target.path()));
    }
    if (isDirect || target.parent()) {
        return {target.address()};
    }
    if (isDuplicate(target, message)) {
        throw Error(ErrorKind::NotAllowed,
                    QString("'%1' would drop it as a duplicate. Give it a new MessageId.").arg(target.path()));
    }
    std::vector<Address> reached =
        target.topic() ? subscriptionsReached(target, message) : std::vector{target.address()};
    checkIntake(target, {&message, 1});
    return reached;
}

void relocate(Entity& target, Incoming& message, bool isDirect)
{
    if (isDirect || target.parent()) {
        enqueue(target, message, target.nextSequenceNumber());
    } else {
        admit(target, message);
    }
}

} // namespace busbar::engine
