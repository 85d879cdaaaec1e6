#include "client/azure/messaging.h"

#include "client/azure/requests.h"

namespace busbar::client::azure {
namespace {

/// Each is a span of `messages` that fits in one transfer.
std::deque<std::span<const QByteArray>> batchesOf(std::span<const QByteArray> messages, const Sender& sender)
{
    constexpr qint64 envelopeSize = 2048;
    constexpr qint64 sectionSize = 8;
    std::deque<std::span<const QByteArray>> batches;
    qint64 room = 0;
    for (std::size_t i = 0; i < messages.size(); ++i) {
        const qint64 size = messages[i].size();
        if (size > sender.maxMessageSize()) {
            throw Error(ErrorKind::MessageTooLarge, QString("A message has %1 bytes, and this entity takes at most %2.")
                                                        .arg(size)
                                                        .arg(sender.maxMessageSize()));
        }
        if (size + sectionSize > room) {
            batches.push_back(messages.subspan(i, 0));
            room = sender.maxBatchSize() - envelopeSize;
        }
        batches.back() = {batches.back().data(), batches.back().size() + 1};
        room -= size + sectionSize;
    }
    return batches;
}

} // namespace

Task<> Messaging::connect()
{
    return m_links.connect();
}

Task<> Messaging::send(Address target, std::vector<Message> messages, std::size_t& accepted)
{
    m_route.requireWritable();
    std::vector<QByteArray> encoded;
    std::ranges::transform(messages, std::back_inserter(encoded), wireBytes);
    const std::shared_ptr<Sender> sender = co_await m_route.persistently([&] { return m_links.sender(target); });

    std::deque<std::span<const QByteArray>> batches = batchesOf(encoded, *sender);
    while (!batches.empty()) {
        const std::span<const QByteArray> batch = batches.front();
        batches.pop_front();
        const Result<> sent = co_await attempt(sendBatch(target, batch));
        if (sent.ok()) {
            accepted += batch.size();
            continue;
        }
        // A partitioned entity takes no batch that spans its partitions.
        if (batch.size() == 1 || !sent.error().message().contains("Batching brokered messages with distinct")) {
            throw Error(sent.error());
        }
        for (std::size_t i = batch.size(); i-- > 0;) {
            batches.push_front(batch.subspan(i, 1));
        }
    }
}

Task<std::vector<ReceivedMessage>> Messaging::peek(Address source, qint64 fromSequenceNumber, qint64 count)
{
    const Response response = co_await manage(source, peekRequest(fromSequenceNumber, count));
    co_return messagesIn(response);
}

Task<> Messaging::cancelScheduled(Address entity, qint64 sequenceNumber)
{
    co_await manage(entity, cancelRequest(sequenceNumber));
}

Task<std::shared_ptr<Receiver>> Messaging::receiver(Address source)
{
    m_route.requireWritable();
    return m_links.receiver(std::move(source));
}

Task<std::shared_ptr<Receiver>> Messaging::sessionReceiver(Address source, std::optional<QString> sessionId,
                                                           Duration wait)
{
    m_route.requireWritable();
    wait = std::clamp<Duration>(wait, m_route.timing().leastWait, std::chrono::hours(1));
    return m_links.sessionReceiver(std::move(source), std::move(sessionId), wait);
}

Task<std::vector<LockedMessage>> Messaging::take(Address source, std::shared_ptr<Receiver> receiver, int count,
                                                 Duration wait)
{
    m_route.requireWritable();
    const Duration longest = std::max(wait, m_route.timing().leastWait);
    const std::vector<Delivery> deliveries = co_await receiver->take(std::max(count, 1), longest);
    std::vector<LockedMessage> messages;
    for (const Delivery& delivery : deliveries) {
        ReceivedMessage received = readMessage(delivery.message);
        const Time until =
            receiver->sessionId() ? receiver->sessionLockedUntil() : received.stamp.lock.value_or(MessageLock()).until;
        received.stamp.lock = {delivery.lockToken, until};
        received.stamp.state = MessageState::Active;
        messages.push_back({std::move(received), {source, delivery.lockToken, receiver, delivery.id}});
    }
    co_return messages;
}

Task<LockedMessage> Messaging::takeDeferred(Address source, std::shared_ptr<Receiver> session, qint64 sequenceNumber)
{
    m_route.requireWritable();
    const Response response = co_await manage(source, deferredRequest(sequenceNumber, session.get()));
    const std::vector<ReceivedMessage> messages = messagesIn(response);
    if (messages.empty() || !messages.front().stamp.lock) {
        throw Error(ErrorKind::MessageNotFound, "The deferred message is no longer there.");
    }
    LockedMessage locked{messages.front(), {source, messages.front().stamp.lock->token, session}};
    co_return locked;
}

Task<> Messaging::settle(Lock lock, Settlement settlement)
{
    co_await m_route.patiently([&] { return settleOnce(lock, settlement); });
}

Task<Time> Messaging::renew(std::vector<Lock> locks)
{
    const Response response = co_await manage(locks.front().source, renewalRequest(locks));
    co_return lockEndIn(response);
}

Task<Response> Messaging::manage(Address entity, Request request)
{
    co_return co_await m_route.persistently([&] { return manageOnce(entity, request); });
}

Task<Response> Messaging::manageOnce(const Address& entity, const Request& request)
{
    const std::shared_ptr<RequestChannel> channel = co_await m_links.management(entity);
    co_return co_await channel->ask(request);
}

Task<> Messaging::transferOnce(const Address& target, const QByteArray& bytes, quint32 format)
{
    const std::shared_ptr<Sender> sender = co_await reconnecting([&] { return m_links.sender(target); });
    m_route.requireWritable();
    try {
        co_await sender->send(bytes, format);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Unreachable && error.kind() != ErrorKind::Timeout) {
            throw;
        }
        throw Error(error.kind(), error.message() + " What was being sent may or may not have arrived.");
    }
}

Task<> Messaging::sendBatch(const Address& target, std::span<const QByteArray> batch)
{
    const QByteArray bytes = batch.size() == 1 ? batch.front() : batchOf(batch);
    const quint32 format = batch.size() == 1 ? 0 : amqp::batchFormat;
    co_await m_route.patiently([&] { return transferOnce(target, bytes, format); });
}

/// A link takes one outcome for a delivery. After that, or after the link's end, the lock token still serves.
Task<> Messaging::settleOnce(Lock& lock, const Settlement& settlement)
{
    const std::optional<quint32> deliveryId = std::exchange(lock.deliveryId, std::nullopt);
    if (deliveryId && !lock.receiver->failure()) {
        const Result<> settled = co_await attempt(lock.receiver->settle(*deliveryId, deliveryState(settlement)));
        if (settled.ok() || settled.error().kind() != ErrorKind::Unreachable) {
            settled.value();
            co_return;
        }
    }
    const Request request = settlementRequest(lock, settlement);
    co_await reconnecting([&] { return manageOnce(lock.source, request); });
}

} // namespace busbar::client::azure
