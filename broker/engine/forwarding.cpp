#include "engine/forwarding.h"

#include "engine/intake.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

constexpr int maxHops = 4;

/// Settles each of the queue's messages as `pass` says.
std::unique_ptr<Receiver> consumeAll(Queue& source, std::function<Settlement(Incoming&, qint64 sequenceNumber)> pass)
{
    const auto delivered = [&source, pass = std::move(pass)](const Delivery& delivery) {
        const qint64 sequenceNumber = delivery.stamp.sequenceNumber;
        Incoming message = Incoming::fromEntry(delivery.encoded, source.entries().at(sequenceNumber));
        const QUuid& token = delivery.stamp.lock->token;
        if (const Settlement settlement = pass(message, sequenceNumber);
            settlement.outcome == Settlement::Outcome::Complete) {
            source.take(source.unlock(token));
        } else {
            source.settle(token, settlement);
        }
    };
    std::unique_ptr<Receiver> receiver = source.open({.isForwarder = true}, {delivered});
    receiver->setCredit(Receiver::unlimitedCredit);
    return receiver;
}

Settlement forwardOne(Catalog& catalog, const Queue& source, const Address& target, Incoming& message)
{
    // A message that ran out of hops may still follow the dead-letter forward, but not round a circle for ever.
    const bool isDeadLetter = source.subQueue() == SubQueue::DeadLetter;
    if (message.hops++ >= (isDeadLetter ? 2 * maxHops : maxHops)) {
        return {Settlement::Outcome::DeadLetter, deadLetterProperties("Maximum transfer hop count is exceeded.", {})};
    }
    if (isDeadLetter) {
        message.deadLetterSource = source.entity().address().path();
    }
    message.cameBy = TraceKind::Forwarded;
    message.from = isDeadLetter ? source.address().path() : source.entity().path();
    try {
        Entity& entity = catalog.get(target);
        checkIntake(entity, {&message, 1});
        admit(entity, message);
        return {Settlement::Outcome::Complete};
    } catch (const Error& error) {
        return {Settlement::Outcome::DeadLetter, transferFailure(error)};
    }
}

} // namespace

std::unique_ptr<Receiver> forward(Catalog& catalog, Queue& source, const Address& target)
{
    return consumeAll(source, [&catalog, &source, target](Incoming& message, qint64) {
        return forwardOne(catalog, source, target, message);
    });
}

std::unique_ptr<Receiver> publishDueMessages(Entity& topic)
{
    return consumeAll(topic.queue(SubQueue::Main), [&topic](Incoming& message, qint64 sequenceNumber) {
        publish(topic, message, sequenceNumber, false);
        return Settlement{Settlement::Outcome::Complete};
    });
}

Properties transferFailure(const Error& error)
{
    return deadLetterProperties(errorKindName(error.kind()), "It could not be forwarded. " + error.message());
}

} // namespace busbar::engine
