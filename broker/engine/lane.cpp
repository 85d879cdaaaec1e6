#include "engine/lane.h"

#include "engine/consumer.h"
#include "engine/queue.h"

namespace busbar::engine {

Lane::Lane(Queue& queue) : m_queue(queue), m_dispatch(queue.context().tasks, [this] { dispatch(); }) {}

void Lane::offer(qint64 sequenceNumber)
{
    m_available.insert(sequenceNumber);
    if (!m_waiting.empty()) {
        m_dispatch.schedule();
    }
}

void Lane::wait(Consumer& consumer)
{
    if (!consumer.m_placeInLane) {
        consumer.m_placeInLane =
            m_waiting.insert(consumer.isDraining() ? m_waiting.begin() : m_waiting.end(), &consumer);
        m_dispatch.schedule();
    }
}

void Lane::stopWaiting(Consumer& consumer)
{
    if (consumer.m_placeInLane) {
        m_waiting.erase(*consumer.m_placeInLane);
        consumer.m_placeInLane.reset();
    }
}

void Lane::dispatch()
{
    constexpr int slice = 2000;
    try {
        for (int count = 0; count < slice; ++count) {
            if (m_waiting.empty() || !serve(*m_waiting.front())) {
                return;
            }
        }
        m_dispatch.schedule();
    } catch (const Error& error) { // The stored bytes are damaged, or the store cannot write.
        m_queue.closeConsumers(error);
    }
}

/// Takes one step for the consumer; false if it has to wait.
bool Lane::serve(Consumer& consumer)
{
    if (consumer.isDraining() && (consumer.credit() == 0 || m_available.isEmpty())) {
        consumer.finishDrain();
        return true;
    }
    if (m_available.isEmpty()) {
        return false;
    }
    const ReceiverOptions& options = consumer.options();
    const bool deletes = options.mode == ReceiveMode::ReceiveAndDelete;
    if (const auto failure = deletes ? m_queue.context().storage.failure() : std::nullopt) {
        throw Error(*failure); // Its client would never get the message.
    }
    const qint64 sequenceNumber = m_available.first();
    if (m_queue.expireIfDue(sequenceNumber)) {
        return true;
    }
    auto message = cachedMessage(m_queue.context().storage, m_queue.entries().at(sequenceNumber));
    if (!message) {
        readAhead();
        return false;
    }
    if (!consumer.isDraining()) {
        m_waiting.splice(m_waiting.end(), m_waiting, m_waiting.begin());
    }
    if (!options.isForwarder) {
        m_queue.traceDelivery(sequenceNumber, options.mode, options.name, message->head);
    }
    Stamp stamp = deletes ? m_queue.handOver(sequenceNumber, *message) : m_queue.handOut(sequenceNumber, options.mode);
    consumer.deliver({std::move(*message), std::move(stamp)});
    return true;
}

void Lane::readAhead(int mostMessages)
{
    if (m_available.isEmpty() || std::exchange(m_reading, true)) {
        return;
    }
    // Both are bounded, because scattered messages bring their neighbours on disk along.
    constexpr qint64 maxBytes = 4 << 20;
    constexpr int maxChunks = 64;
    std::vector<PayloadRef> payloads;
    qint64 bytes = 0;
    int chunks = 0;
    int messages = 0;
    quint64 lastChunk = 0;
    for (auto next = m_available.firstFrom(0);
         next && bytes < maxBytes && chunks < maxChunks && messages < mostMessages;
         next = m_available.firstFrom(*next + 1)) {
        const Entry& entry = m_queue.entries().at(*next);
        ++messages;
        bytes += sizeOf(entry);
        const bool newChunk = std::exchange(lastChunk, entry.payload.chunk) != entry.payload.chunk;
        chunks += newChunk ? 1 : 0;
        if (newChunk || hasOwnHead(entry)) {
            appendPayloads(payloads, entry);
        }
    }
    const auto goOn = [this, first = m_available.first(), messages](const Result<std::vector<Bytes>>& read) {
        m_reading = false;
        if (read.ok()) {
            dispatch();
        } else {
            takeReadFailure(read.error(), first, messages);
        }
    };
    m_queue.context().storage.read(std::move(payloads), {this, goOn});
}

void Lane::takeReadFailure(const Error& error, qint64 firstNumber, int messages)
{
    if (messages > 1) { // Those ahead of a damaged one can still be delivered.
        readAhead(1);
        return;
    }
    m_queue.closeConsumers(
        {error.kind(), QString("%1 The message with the sequence number %2 cannot be read; delete it to go on.")
                           .arg(error.message(), QString::number(firstNumber))});
}

} // namespace busbar::engine
