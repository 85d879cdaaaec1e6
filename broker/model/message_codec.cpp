#include "model/message_codec.h"

#include "model/error.h"

namespace busbar {
namespace {

namespace section = amqp::descriptor;

/// The header's time to live has 32 bits; a longer one is the span between creation and expiry.
constexpr Duration longestHeaderTimeToLive{std::numeric_limits<quint32>::max()};

constexpr QByteArrayView sequenceNumberKey = "x-opt-sequence-number";
constexpr QByteArrayView enqueuedSequenceNumberKey = "x-opt-enqueue-sequence-number";
constexpr QByteArrayView enqueuedTimeKey = "x-opt-enqueued-time";
constexpr QByteArrayView lockedUntilKey = "x-opt-locked-until";
constexpr QByteArrayView lockTokenKey = "x-opt-lock-token";
constexpr QByteArrayView stateKey = "x-opt-message-state";
constexpr QByteArrayView deadLetterSourceKey = "x-opt-deadletter-source";

constexpr std::array brokerAnnotations{
    sequenceNumberKey, enqueuedSequenceNumberKey, enqueuedTimeKey, lockedUntilKey, lockTokenKey,
    stateKey,          deadLetterSourceKey};
constexpr std::array messageAnnotations{annotation::scheduledEnqueueTime, annotation::partitionKey,
                                        annotation::viaPartitionKey};

/// For each field of the properties section, the member of Message that holds it, if any.
constexpr auto propertyMembers = [] {
    std::array<std::optional<QString> Message::*, Head::PropertyFieldCount> members{};
    members[Head::MessageId] = &Message::messageId;
    members[Head::To] = &Message::to;
    members[Head::Subject] = &Message::subject;
    members[Head::ReplyTo] = &Message::replyTo;
    members[Head::CorrelationId] = &Message::correlationId;
    members[Head::ContentType] = &Message::contentType;
    members[Head::GroupId] = &Message::sessionId;
    members[Head::ReplyToGroupId] = &Message::replyToSessionId;
    return members;
}();

bool isAmong(const amqp::Item& key, std::span<const QByteArrayView> keys)
{
    return key.isText() && std::ranges::find(keys, key.bytes()) != keys.end();
}

/// A broker's stamp is never passed on.
void copyAnnotationsExcept(amqp::Writer& writer, const amqp::Item& annotations, std::span<const QByteArrayView> keys)
{
    for (amqp::Reader entries = annotations.elements(); !entries.atEnd();) {
        const auto [key, value] = entries.take<2>();
        if (!isAmong(key, brokerAnnotations) && !isAmong(key, keys)) {
            writer.item(key).item(value);
        }
    }
}

void writeHeader(amqp::Writer& writer, const Head& head, Duration timeToLive, qint32 deliveryCount)
{
    writer.described(section::Header).list([&] {
        writer.item(head.header[Head::Durable]).item(head.header[Head::Priority]);
        if (timeToLive >= never) {
            writer.null();
        } else {
            writer.uint32(static_cast<quint32>(std::clamp(timeToLive, Duration(0), longestHeaderTimeToLive).count()));
        }
        writer.null().uint32(static_cast<quint32>(deliveryCount));
    });
}

/// Calls `writeField` for each field but the two times, which together state the time to live.
template <typename WriteField>
void writeProperties(amqp::Writer& writer, const Head& head, Time start, Duration timeToLive,
                     const WriteField& writeField)
{
    writer.described(section::Properties).list([&] {
        for (std::size_t field = 0; field < Head::AbsoluteExpiryTime; ++field) {
            writeField(field);
        }
        if (timeToLive >= never) {
            writer.null().item(head.properties[Head::CreationTime]);
        } else {
            writer.timestamp(std::min(start + timeToLive, latestTime)).timestamp(start);
        }
        for (std::size_t field = Head::GroupId; field < Head::PropertyFieldCount; ++field) {
            writeField(field);
        }
    });
}

/// A receiver's library would choke on any other, each time that the message came.
bool hasTypeOfSection(const amqp::Item& item, quint64 code)
{
    switch (code) {
    case section::Header:
    case section::Properties:
        return QByteArrayView("\x45\xc0\xd0").contains(item.undescribed().encoded().front()); // A list.
    case section::MessageAnnotations:
    case section::ApplicationProperties:
        return item.isMap();
    case section::Data:
        return item.isBinary();
    default:
        return true;
    }
}

/// Reads everything that decode() will, so that a message that was accepted can always be delivered.
void checkReadable(const Head& head)
{
    head.timeToLive();
    for (amqp::Reader entries = head.annotations.elements(); !entries.atEnd();) {
        entries.next();
    }
    head.scheduledEnqueueTime();
    for (amqp::Reader entries = head.applicationProperties.elements(); !entries.atEnd();) {
        if (!entries.take<2>()[0].isText()) {
            throw Error(ErrorKind::Malformed, "The name of an application property is not text.");
        }
    }
}

} // namespace

Head::Head(QByteArrayView bytes)
{
    for (amqp::Reader reader(bytes); !reader.atEnd();) {
        const amqp::Item item = reader.next();
        switch (item.descriptor().value_or(0)) {
        case section::Header:
            header = item.elements().take<HeaderFieldCount>();
            break;
        case section::MessageAnnotations:
            annotations = item;
            break;
        case section::Properties:
            properties = item.elements().take<PropertyFieldCount>();
            break;
        case section::ApplicationProperties:
            applicationProperties = item;
            break;
        default: // Delivery annotations are for one hop only.
            break;
        }
    }
}

std::optional<Duration> Head::timeToLive() const
{
    if (header[TimeToLive].isNull()) {
        return std::nullopt;
    }
    const Duration stated(header[TimeToLive].toInteger());
    if (stated < longestHeaderTimeToLive || properties[AbsoluteExpiryTime].isNull() ||
        properties[CreationTime].isNull()) {
        return std::clamp(stated, Duration(0), never);
    }
    const Time expiry = properties[AbsoluteExpiryTime].toTime();
    return expiry >= latestTime ? never : std::min(std::max(expiry - properties[CreationTime].toTime(), stated), never);
}

std::optional<Time> Head::scheduledEnqueueTime() const
{
    const amqp::Item time = annotation(annotation::scheduledEnqueueTime);
    return time.isNull() ? std::nullopt : std::optional(time.toTime());
}

std::optional<QString> fieldText(const amqp::Item& field)
{
    if (field.isNull()) {
        return std::nullopt;
    }
    return field.isText() ? field.toText() : toText(field.toValue());
}

EncodedMessage EncodedMessage::split(const Bytes& whole)
{
    quint64 previous = 0;
    for (amqp::Reader reader(whole.view()); !reader.atEnd();) {
        const amqp::Item item = reader.next();
        const quint64 code = item.descriptor().value_or(0);
        if (code < section::Header || code > section::Footer || (code < section::Data && previous >= section::Data) ||
            !(item.isNull() || hasTypeOfSection(item, code))) {
            throw Error(ErrorKind::Malformed, "The message holds something that is not an AMQP section in its place.");
        }
        previous = code;
    }
    EncodedMessage message = splitChecked(whole);
    checkReadable(Head(message.head.view()));
    return message;
}

EncodedMessage EncodedMessage::splitChecked(const Bytes& whole)
{
    qsizetype headSize = 0;
    for (amqp::Reader reader(whole.view()); reader.next().descriptor().value_or(section::Data) < section::Data;) {
        headSize = whole.size() - reader.rest().size();
    }
    return {whole.sliced(0, headSize), whole.sliced(headSize, whole.size() - headSize)};
}

EncodedMessage encode(const Message& message, Time start)
{
    const Head original(message.originalHead.view());
    const Duration timeToLive = message.timeToLive.value_or(never);
    amqp::Writer writer;
    writeHeader(writer, original, timeToLive, 0);

    writer.described(section::MessageAnnotations).map([&] {
        copyAnnotationsExcept(writer, original.annotations, messageAnnotations);
        if (message.scheduledEnqueueTime) {
            writer.symbol(annotation::scheduledEnqueueTime).timestamp(*message.scheduledEnqueueTime);
        }
        if (message.partitionKey) {
            writer.symbol(annotation::partitionKey).string(*message.partitionKey);
        }
        if (message.viaPartitionKey) {
            writer.symbol(annotation::viaPartitionKey).string(*message.viaPartitionKey);
        }
    });

    writeProperties(writer, original, start, timeToLive, [&](std::size_t field) {
        const auto member = propertyMembers[field];
        if (!member || message.*member == fieldText(original.properties[field])) {
            writer.item(original.properties[field]);
        } else if (field == Head::ContentType && message.contentType) {
            writer.symbol(message.contentType->toUtf8());
        } else {
            writer.stringOrNull(message.*member);
        }
    });

    if (!message.properties.empty()) {
        writer.described(section::ApplicationProperties).properties(message.properties);
    }
    return {writer.take(), message.body.sections()};
}

Message decode(const EncodedMessage& encoded)
{
    const Head head(encoded.head.view());
    Message message;
    for (std::size_t field = 0; field < Head::PropertyFieldCount; ++field) {
        if (const auto member = propertyMembers[field]) {
            message.*member = fieldText(head.properties[field]);
        }
    }
    message.partitionKey = fieldText(head.annotation(annotation::partitionKey));
    message.viaPartitionKey = fieldText(head.annotation(annotation::viaPartitionKey));
    message.timeToLive = head.timeToLive();
    message.scheduledEnqueueTime = head.scheduledEnqueueTime();
    message.properties = head.applicationProperties.toProperties();
    message.body = Body::fromSections(encoded.body);
    message.originalHead = encoded.head;
    return message;
}

Bytes headBeyondFields(const Message& message)
{
    constexpr qint64 defaultPriority = 4;
    const Head head(message.originalHead.view());
    const amqp::Item& priority = head.header[Head::Priority];
    bool isBeyond = !priority.isNull() && priority.toValue() != Value(quint8{defaultPriority});
    for (std::size_t field = 0; field < Head::PropertyFieldCount; ++field) {
        const amqp::Item& item = head.properties[field];
        const bool statesTimeToLive =
            field == Head::AbsoluteExpiryTime || (field == Head::CreationTime && message.timeToLive);
        isBeyond = isBeyond || (!item.isNull() && !statesTimeToLive && !(propertyMembers[field] && item.isText()));
    }
    for (amqp::Reader entries = head.annotations.elements(); !entries.atEnd();) {
        const amqp::Item key = entries.take<2>()[0];
        isBeyond = isBeyond || !(isAmong(key, brokerAnnotations) || isAmong(key, messageAnnotations));
    }
    if (!isBeyond) {
        return {};
    }
    Message bare = message;
    bare.properties.clear();
    return encode(bare).head;
}

void writeStampedHead(amqp::Writer& writer, const Head& head, const Stamp& stamp)
{
    writeHeader(writer, head, stamp.timeToLive, stamp.deliveryCount);
    if (stamp.lock) {
        writer.described(section::DeliveryAnnotations).map([&] {
            writer.symbol(lockTokenKey).uuid(stamp.lock->token);
        });
    }
    writer.described(section::MessageAnnotations).map([&] {
        writer.symbol(sequenceNumberKey).int64(stamp.sequenceNumber);
        writer.symbol(enqueuedSequenceNumberKey).int64(stamp.enqueuedSequenceNumber);
        writer.symbol(enqueuedTimeKey).timestamp(stamp.enqueuedTime);
        writer.symbol(stateKey).int32(static_cast<qint32>(stamp.state));
        if (stamp.lock) {
            writer.symbol(lockedUntilKey).timestamp(stamp.lock->until);
        }
        if (!stamp.deadLetterSource.isEmpty()) {
            writer.symbol(deadLetterSourceKey).string(stamp.deadLetterSource);
        }
        copyAnnotationsExcept(writer, head.annotations, {});
    });
    writeProperties(writer, head, stamp.enqueuedTime, stamp.timeToLive,
                    [&](std::size_t field) { writer.item(head.properties[field]); });
    if (!head.applicationProperties.isNull()) {
        writer.described(section::ApplicationProperties).item(head.applicationProperties.undescribed());
    }
}

Stamp readStamp(const Head& head)
{
    const auto time = [&](QByteArrayView key) {
        return head.annotation(key).isNull() ? Time() : head.annotation(key).toTime();
    };
    Stamp stamp{head.annotation(sequenceNumberKey).toInteger(0),
                head.annotation(enqueuedSequenceNumberKey).toInteger(0),
                time(enqueuedTimeKey),
                head.timeToLive().value_or(never),
                static_cast<qint32>(head.header[Head::DeliveryCount].toInteger(0)),
                static_cast<MessageState>(std::clamp<qint64>(head.annotation(stateKey).toInteger(0), 0, 2)),
                head.annotation(deadLetterSourceKey).toText()};
    if (!head.annotation(lockedUntilKey).isNull()) {
        stamp.lock = MessageLock{{}, time(lockedUntilKey)};
    }
    return stamp;
}

} // namespace busbar
