#include "engine/engine_parts.h"

namespace busbar::engine {
namespace {

Address deadLettersOf(const Address& source)
{
    if (source.subQueue == SubQueue::TransferDeadLetter) {
        throw Error(ErrorKind::NotAllowed, "Transfer dead letters were meant for another entity, so they cannot be "
                                           "resubmitted here. Receive them and send them on.");
    }
    return source.deadLetters();
}

std::optional<Error> resubmitRefusal(const Queue& deadLetters, qint64 sequenceNumber, const Entry& entry)
{
    if (entry.locked) {
        return Error(ErrorKind::NotAllowed, QString("Dead letter %1 is locked by a receiver.").arg(sequenceNumber));
    }
    if (deadLetters.entity().settings().requiresSession && !sessionIdOf(entry)) {
        return Error(ErrorKind::NotAllowed,
                     QString("Dead letter %1 has no session id, which this entity requires.").arg(sequenceNumber));
    }
    return std::nullopt;
}

void resubmitOne(Queue& deadLetters, qint64 sequenceNumber)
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
    deadLetters.entity().enqueue(std::move(entry));
}

} // namespace

void Engine::resubmit(const Address& source, const std::vector<qint64>& sequenceNumbers)
{
    Queue& deadLetters = m_parts->useQueue(deadLettersOf(source));
    const std::set<qint64> inOrder(sequenceNumbers.begin(), sequenceNumbers.end());
    for (const qint64 sequenceNumber : inOrder) {
        const auto found = deadLetters.entries().find(sequenceNumber);
        if (found == deadLetters.entries().end()) {
            throw Error(ErrorKind::MessageNotFound,
                        QString("No dead letter has the sequence number %1.").arg(sequenceNumber));
        }
        if (auto refusal = resubmitRefusal(deadLetters, sequenceNumber, found->second)) {
            throw std::move(*refusal);
        }
    }
    for (const qint64 sequenceNumber : inOrder) {
        resubmitOne(deadLetters, sequenceNumber);
    }
}

void Engine::resubmitAll(const Address& source, Reply<qint64> reply)
{
    // Resubmitted messages get higher numbers, so one that fails again meanwhile is not taken twice.
    resubmitRange(deadLettersOf(source), 0, m_parts->use(source).lastSequenceNumber(), 0, std::move(reply));
}

void Engine::resubmitRange(const Address& source, qint64 first, qint64 last, qint64 doneSoFar, Reply<qint64> reply)
{
    constexpr std::size_t slice = 5000;
    std::vector<qint64> numbers;
    try {
        const Queue& deadLetters = m_parts->useQueue(source);
        deadLetters.forEachFrom(first, {}, [&](qint64 sequenceNumber, const Entry& entry) {
            if (sequenceNumber <= last && !resubmitRefusal(deadLetters, sequenceNumber, entry)) {
                numbers.push_back(sequenceNumber);
            }
            return sequenceNumber < last && numbers.size() < slice;
        });
        resubmit(source, numbers);
    } catch (const Error& error) {
        reply(error);
        return;
    }
    const qint64 done = doneSoFar + std::ssize(numbers);
    if (numbers.size() < slice) {
        reply(done);
        return;
    }
    QTimer::singleShot(0, this,
                       [=, this, next = numbers.back() + 1] { resubmitRange(source, next, last, done, reply); });
}

} // namespace busbar::engine
