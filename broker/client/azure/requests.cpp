#include "client/azure/requests.h"

#include "model/amqp_states.h"

namespace busbar::client::azure {

using namespace amqp;

namespace {

/// Naming the link that holds a lock keeps Azure from closing that link as idle.
template <typename Fields>
Request operation(const QString& name, const Receiver* receiver, const Fields& writeFields)
{
    Writer writer;
    writer.map([&] {
        writeFields(writer);
        if (receiver && receiver->sessionId()) {
            writer.utf8("session-id").string(*receiver->sessionId());
        }
    });
    Request request{{{"operation", QString("com.microsoft:" + name)}}, writer.take()};
    if (receiver && !receiver->failure()) {
        request.properties.push_back({"associated-link-name", receiver->name()});
    }
    return request;
}

} // namespace

Request peekRequest(qint64 fromSequenceNumber, qint64 count)
{
    return operation("peek-message", nullptr, [&](Writer& writer) {
        writer.utf8("from-sequence-number").int64(fromSequenceNumber);
        writer.utf8("message-count").int32(static_cast<qint32>(std::clamp<qint64>(count, 1, 250)));
    });
}

Request cancelRequest(qint64 sequenceNumber)
{
    return operation("cancel-scheduled-message", nullptr,
                     [&](Writer& writer) { writer.utf8("sequence-numbers").array(std::array{sequenceNumber}); });
}

Request deferredRequest(qint64 sequenceNumber, const Receiver* session)
{
    return operation("receive-by-sequence-number", session, [&](Writer& writer) {
        writer.utf8("sequence-numbers").array(std::array{sequenceNumber}).utf8("receiver-settle-mode").uint32(1);
    });
}

Request renewalRequest(const std::vector<Lock>& locks)
{
    const Receiver* receiver = locks.front().receiver.get();
    if (receiver && receiver->sessionId()) {
        return operation("renew-session-lock", receiver, [](Writer&) {});
    }
    std::vector<QUuid> tokens;
    std::ranges::transform(locks, std::back_inserter(tokens), &Lock::token);
    return operation("renew-lock", receiver, [&](Writer& writer) { writer.utf8("lock-tokens").array(tokens); });
}

Request settlementRequest(const Lock& lock, const Settlement& settlement)
{
    // There is no release here. Abandoning counts the delivery, as the end of the lock would.
    constexpr std::array<QByteArrayView, 5> statuses{"completed", "abandoned", "abandoned", "defered", "suspended"};
    return operation("update-disposition", lock.receiver.get(), [&](Writer& writer) {
        writer.utf8("lock-tokens").array(std::array{lock.token});
        writer.utf8("disposition-status").utf8(statuses[settlement.outcome]);
        if (!settlement.reason.isEmpty()) {
            writer.utf8("deadletter-reason").string(settlement.reason);
        }
        if (!settlement.description.isEmpty()) {
            writer.utf8("deadletter-description").string(settlement.description);
        }
    });
}

QByteArray deliveryState(const Settlement& settlement)
{
    Writer writer;
    switch (settlement.outcome) {
    case Settlement::Complete:
        return state::accepted();
    case Settlement::Release:
        return state::released();
    case Settlement::Abandon:
        return state::modified();
    case Settlement::Defer:
        return writer.described(descriptor::Modified).list([&] { writer.null().boolean(true); }).take();
    case Settlement::DeadLetter:
        break;
    }
    const auto writeInfo = [&] {
        for (const auto& [name, text] : {std::pair{deadLetterReasonProperty, settlement.reason},
                                         std::pair{deadLetterDescriptionProperty, settlement.description}}) {
            if (!text.isEmpty()) {
                writer.symbol(name.toUtf8()).string(text);
            }
        }
    };
    writer.described(descriptor::Rejected).list([&] {
        writer.described(descriptor::Error).list([&] {
            writer.symbol("com.microsoft:dead-letter").null().map(writeInfo);
        });
    });
    return writer.take();
}

QByteArray wireBytes(const Message& message)
{
    const EncodedMessage encoded = encode(message, wallTime());
    const Bytes body = encoded.body.isEmpty() ? Body::fromData({}).sections() : encoded.body;
    return Writer().raw(encoded.head.view()).raw(body.view()).take();
}

/// Azure finds the batch's partition and session in the envelope, which repeats those of the first message.
QByteArray batchOf(std::span<const QByteArray> messages)
{
    const Message first = decode(EncodedMessage::splitChecked(messages.front()));
    Writer writer;
    const Message envelope{
        .messageId = first.messageId, .sessionId = first.sessionId, .partitionKey = first.partitionKey};
    writer.raw(encode(envelope).head.view());
    for (const QByteArray& message : messages) {
        writer.described(descriptor::Data).binary(message);
    }
    return writer.take();
}

ReceivedMessage readMessage(const Bytes& bytes)
{
    const EncodedMessage encoded = EncodedMessage::split(bytes);
    ReceivedMessage received{decode(encoded), readStamp(Head(encoded.head.view()))};
    // Azure goes on calling a message scheduled after its time has come.
    if (received.stamp.state == MessageState::Scheduled && received.message.scheduledEnqueueTime <= wallTime()) {
        received.stamp.state = MessageState::Active;
    }
    return received;
}

std::vector<ReceivedMessage> messagesIn(const Response& response)
{
    std::vector<ReceivedMessage> messages;
    for (Reader entries = response.body.find("messages").elements(); !entries.atEnd();) {
        const Item entry = entries.next();
        // A copy, so that one message that is kept does not keep its whole page.
        ReceivedMessage received = readMessage(entry.find("message").bytes().toByteArray());
        if (const Item token = entry.find("lock-token"); token.isNull()) {
            received.stamp.lock.reset(); // A peeked message may carry a stale one.
        } else {
            received.stamp.lock = {token.toUuid(), received.stamp.lock.value_or(MessageLock()).until};
        }
        messages.push_back(std::move(received));
    }
    return messages;
}

Time lockEndIn(const Response& response)
{
    const Item ends = response.body.find("expirations");
    return (ends.isNull() ? response.body.find("expiration") : ends.elements().next()).toTime();
}

} // namespace busbar::client::azure
