#pragma once

#include "model/amqp_reader.h"
#include "model/amqp_writer.h"
#include "model/message.h"

namespace busbar {

/// A message in its AMQP encoding, which is also how it is stored. Copies with changed properties share the body.
struct EncodedMessage {
    Bytes head; ///< Header, annotations, properties and application properties.
    Bytes body; ///< Body sections and footer.

    /// Finds where the body starts and checks that the sections are well formed. Throws Error.
    static EncodedMessage split(const Bytes& whole);

    /// The same for bytes that have passed split() before.
    static EncodedMessage splitChecked(const Bytes& whole);

    qsizetype size() const { return head.size() + body.size(); }
};

/// A time to live is stated from `start`. Any will do for a local broker, which restates it on delivery.
EncodedMessage encode(const Message& message, Time start = {});
Message decode(const EncodedMessage& encoded); ///< Throws Error.

/// An original head that restores what the message's fields cannot express; empty if there is no such thing.
Bytes headBeyondFields(const Message& message);

/// The sections of a head, viewed in place: far cheaper than decoding, for the paths that every message takes.
struct Head {
    enum HeaderField { Durable, Priority, TimeToLive, FirstAcquirer, DeliveryCount, HeaderFieldCount };
    enum PropertyField {
        MessageId,
        UserId,
        To,
        Subject,
        ReplyTo,
        CorrelationId,
        ContentType,
        ContentEncoding,
        AbsoluteExpiryTime,
        CreationTime,
        GroupId,
        GroupSequence,
        ReplyToGroupId,
        PropertyFieldCount
    };

    explicit Head(QByteArrayView bytes); ///< Throws Error.

    amqp::Item annotation(QByteArrayView key) const { return annotations.find(key); }
    std::optional<Duration> timeToLive() const;
    std::optional<Time> scheduledEnqueueTime() const;

    std::array<amqp::Item, HeaderFieldCount> header;
    amqp::Item annotations;
    std::array<amqp::Item, PropertyFieldCount> properties;
    amqp::Item applicationProperties;
};

/// A head's field as text, whatever its type: ids may also be numbers, uuids or bytes.
std::optional<QString> fieldText(const amqp::Item& field);

namespace annotation {
inline constexpr QByteArrayView scheduledEnqueueTime = "x-opt-scheduled-enqueue-time";
inline constexpr QByteArrayView partitionKey = "x-opt-partition-key";
inline constexpr QByteArrayView viaPartitionKey = "x-opt-via-partition-key";
} // namespace annotation

/// Writes the head that a receiver sees: the sender's, with the broker's stamp in Azure's annotations.
void writeStampedHead(amqp::Writer& writer, const Head& head, const Stamp& stamp);

/// The reverse, without the lock's token, which travels in the delivery tag.
Stamp readStamp(const Head& head);

} // namespace busbar
