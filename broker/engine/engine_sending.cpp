#include "engine/engine_parts.h"
#include "engine/errors.h"
#include "engine/forwarding.h"
#include "engine/intake.h"
#include "engine/transaction.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

/// One call's messages, between being checked and being admitted.
struct Batch {
    Address target;
    std::optional<Address> via;
    std::vector<Incoming> messages;
    std::optional<Error> divertedBy; ///< Why they go to the via entity's transfer dead letters instead.
    std::vector<qint64> sequenceNumbers;

    void check(const Catalog& catalog)
    {
        divertedBy.reset();
        try {
            checkIntake(catalog.get(target), messages);
        } catch (const Error& error) {
            const bool unavailable =
                error.kind() == ErrorKind::EntityDisabled || error.kind() == ErrorKind::QuotaExceeded;
            if (!unavailable || !via || *via == target || catalog.get(*via).topic()) {
                throw;
            }
            divertedBy = error;
        }
    }

    void apply(const Catalog& catalog)
    {
        Entity& entity = catalog.get(divertedBy ? *via : target);
        for (Incoming& message : messages) {
            if (divertedBy) {
                sequenceNumbers.push_back(entity.nextSequenceNumber());
                Entry entry = message.entryFor(entity);
                message.traceArrival(entity, sequenceNumbers.back());
                entity.deadLetter(sequenceNumbers.back(), std::move(entry), transferFailure(*divertedBy),
                                  SubQueue::TransferDeadLetter);
            } else {
                sequenceNumbers.push_back(admit(entity, message));
            }
        }
    }
};

bool isScheduled(const Queue& queue, qint64 sequenceNumber)
{
    const Entry* entry = queue.entries().find(sequenceNumber);
    return entry && entry->state == MessageState::Scheduled;
}

std::shared_ptr<Batch> makeBatch(Entity& entity, const Address& target, const std::vector<EncodedMessage>& messages,
                                 const std::optional<Address>& via, const QString& sender)
{
    if (!via || target.subQueue != SubQueue::Main) {
        checkSendable(entity, target.subQueue);
    }
    auto batch = std::make_shared<Batch>(Batch{target, via});
    batch->messages.reserve(messages.size());
    for (const EncodedMessage& message : messages) {
        if (message.size() > maxMessageBytes(entity)) {
            throw Error(ErrorKind::MessageTooLarge, QString("The message has %1 bytes; the %2 takes at most %3.")
                                                        .arg(message.size())
                                                        .arg(describe(entity.description()))
                                                        .arg(maxMessageBytes(entity)));
        }
        batch->messages.emplace_back(Incoming::fromSender(message, entity.context())).from = sender;
    }
    return batch;
}

void traceRefusal(Entity& entity, const std::vector<EncodedMessage>& messages, const QString& sender,
                  const Error& error)
{
    constexpr qsizetype maxHeadBytes = 64 * 1024;
    Trace& trace = entity.context().trace;
    const QString cause = error.message();
    for (const EncodedMessage& message : messages) {
        const JourneyId journey = trace.newUnstoredJourney();
        const QByteArrayView head = message.head.size() <= maxHeadBytes ? message.head.view() : QByteArrayView();
        trace.record({TraceKind::Sent, journey, &entity.path(), SubQueue::Main, 0, &sender, 0, head});
        trace.record({TraceKind::Refused, journey, &entity.path(), SubQueue::Main, 0, &cause});
    }
    entity.markChanged();
}

} // namespace

qint64 Engine::sendLimit(const Address& target) const
{
    const Entity& entity = m_parts->catalog.get(target);
    checkSendable(entity, target.subQueue);
    return maxMessageBytes(entity);
}

std::vector<qint64> Engine::send(const Address& target, const std::vector<EncodedMessage>& messages,
                                 Transaction* transaction, const std::optional<Address>& via, const QString& sender)
{
    const Catalog& catalog = m_parts->catalog;
    Entity& entity = catalog.use(target);
    std::shared_ptr<Batch> batch;
    try {
        batch = makeBatch(entity, target, messages, via, sender);
        Transaction::perform(
            transaction, via.value_or(target), std::ssize(messages),
            {[&catalog, batch] { batch->check(catalog); }, [&catalog, batch] { batch->apply(catalog); }});
    } catch (const Error& error) {
        traceRefusal(entity, messages, sender, error);
        throw;
    }
    if (!transaction) {
        return std::move(batch->sequenceNumbers);
    }
    // A scheduled message's number is promised before the commit, so that it can be cancelled by it afterwards.
    std::vector<qint64> promised;
    for (Incoming& message : batch->messages) {
        if (message.dueAfter(clock().wall())) {
            message.reservedNumber = entity.nextSequenceNumber();
        }
        promised.push_back(message.reservedNumber.value_or(0));
    }
    return promised;
}

void Engine::cancelScheduled(const Address& target, const std::vector<qint64>& sequenceNumbers,
                             Transaction* transaction)
{
    const auto check = [this, target, sequenceNumbers] {
        const Queue& queue = m_parts->catalog.useQueue(target);
        for (const qint64 sequenceNumber : sequenceNumbers) {
            if (!isScheduled(queue, sequenceNumber)) {
                throw Error(ErrorKind::MessageNotFound,
                            QString("No scheduled message has the sequence number %1.").arg(sequenceNumber));
            }
        }
    };
    const auto apply = [this, target, sequenceNumbers] {
        Queue& queue = m_parts->catalog.useQueue(target);
        for (const qint64 sequenceNumber : sequenceNumbers) {
            if (isScheduled(queue, sequenceNumber)) { // It may be named twice.
                queue.trace(TraceKind::Cancelled, sequenceNumber, queue.take(sequenceNumber));
            }
        }
    };
    Transaction::perform(transaction, target, 0, {check, apply});
}

std::vector<TrafficRecord> Engine::traffic(const Address& topic) const
{
    const Topic* found = m_parts->catalog.get(topic).topic();
    if (!found) {
        throw Error(ErrorKind::NotAllowed, QString("'%1' is not a topic.").arg(topic.path()));
    }
    return found->traffic();
}

} // namespace busbar::engine
