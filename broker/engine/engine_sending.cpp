#include "engine/engine_parts.h"
#include "engine/errors.h"
#include "engine/forwarding.h"
#include "engine/intake.h"
#include "engine/transaction.h"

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
                entity.deadLetter(sequenceNumbers.back(), message.entryFor(entity), transferFailure(*divertedBy),
                                  SubQueue::TransferDeadLetter);
            } else {
                sequenceNumbers.push_back(admit(entity, message));
            }
        }
    }
};

bool isScheduled(const Queue& queue, qint64 sequenceNumber)
{
    const auto found = queue.entries().find(sequenceNumber);
    return found != queue.entries().end() && found->second.state == MessageState::Scheduled;
}

} // namespace

qint64 Engine::sendLimit(const Address& target) const
{
    const Entity& entity = m_parts->catalog.get(target);
    checkSendable(entity, target.subQueue);
    return maxMessageBytes(entity);
}

std::vector<qint64> Engine::send(const Address& target, std::vector<EncodedMessage> messages, Transaction* transaction,
                                 const std::optional<Address>& via)
{
    Entity& entity = m_parts->use(target);
    if (!via || target.subQueue != SubQueue::Main) {
        checkSendable(entity, target.subQueue);
    }
    const auto batch = std::make_shared<Batch>(Batch{target, via});
    batch->messages.reserve(messages.size());
    for (EncodedMessage& message : messages) {
        if (message.size() > maxMessageBytes(entity)) {
            throw Error(ErrorKind::MessageTooLarge, QString("The message has %1 bytes; the %2 takes at most %3.")
                                                        .arg(message.size())
                                                        .arg(describe(entity.description()))
                                                        .arg(maxMessageBytes(entity)));
        }
        batch->messages.push_back(Incoming::fromSender(std::move(message), m_parts->context));
    }

    const Catalog& catalog = m_parts->catalog;
    Transaction::perform(transaction, via.value_or(target), std::ssize(messages),
                         {[&catalog, batch] { batch->check(catalog); }, [&catalog, batch] { batch->apply(catalog); }});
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
        const Queue& queue = m_parts->useQueue(target);
        for (const qint64 sequenceNumber : sequenceNumbers) {
            if (!isScheduled(queue, sequenceNumber)) {
                throw Error(ErrorKind::MessageNotFound,
                            QString("No scheduled message has the sequence number %1.").arg(sequenceNumber));
            }
        }
    };
    const auto apply = [this, target, sequenceNumbers] {
        Queue& queue = m_parts->useQueue(target);
        for (const qint64 sequenceNumber : sequenceNumbers) {
            if (isScheduled(queue, sequenceNumber)) { // It may be named twice.
                queue.take(sequenceNumber);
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
