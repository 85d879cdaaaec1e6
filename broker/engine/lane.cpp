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
    } catch (const Error& error) { // The stored bytes are damaged.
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
    const ReceiverOptions& options = consumer.options();
    if (!options.isForwarder) {
        m_queue.traceDelivery(sequenceNumber, options.mode, options.name, message->head);
    }
    consumer.deliver({std::move(*message), m_queue.handOut(sequenceNumber, options.mode)});
    return true;
}

void Lane::readAhead()
{
    if (std::exchange(m_reading, true)) {
        return;
    }
    // Both are bounded, because scattered messages bring their neighbours on disk along.
    constexpr qint64 maxBytes = 4 << 20;
    constexpr int maxChunks = 64;
    std::vector<PayloadRef> payloads;
    qint64 bytes = 0;
    int chunks = 0;
    quint64 lastChunk = 0;
    for (auto next = m_available.firstFrom(0); next && bytes < maxBytes && chunks < maxChunks;
         next = m_available.firstFrom(*next + 1)) {
        const Entry& entry = m_queue.entries().at(*next);
        bytes += sizeOf(entry);
        const bool newChunk = std::exchange(lastChunk, entry.payload.chunk) != entry.payload.chunk;
        chunks += newChunk ? 1 : 0;
        if (newChunk || hasOwnHead(entry)) {
            appendPayloads(payloads, entry);
        }
    }
    m_queue.context().storage.read(std::move(payloads), {this, [this](const Result<std::vector<Bytes>>& read) {
                                                             m_reading = false;
                                                             if (read.ok()) {
                                                                 dispatch();
                                                             } else {
                                                                 m_queue.closeConsumers(read.error());
                                                             }
                                                         }});
}

} // namespace busbar::engine
