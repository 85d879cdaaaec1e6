#pragma once

#include "model/message_codec.h"

/// Messages that seeds and checks of several subjects start from.
namespace busbar::fuzz {

/// With every field set, and a property of each type that is named after it.
inline Message richMessage()
{
    Message message{.timeToLive = std::chrono::hours(1), .body = Body::fromData("body")};
    for (const TextField& field : textFields) {
        message.*field.member = "a";
    }
    for (const Value& value : std::vector<Value>{Null(),
                                                 QString("a"),
                                                 true,
                                                 qint64(2),
                                                 qint32(-3),
                                                 qint16(4),
                                                 qint8(-5),
                                                 quint64(6),
                                                 quint32(7),
                                                 quint16(8),
                                                 quint8(9),
                                                 1.5,
                                                 2.5F,
                                                 Decimal::fromText("-12.50"),
                                                 U'x',
                                                 QUuid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11),
                                                 Time(std::chrono::days(20'000)),
                                                 DateTimeOffset{std::chrono::days(700'000)},
                                                 Ticks(15),
                                                 Uri{"sb://a"},
                                                 QByteArray("\x01"),
                                                 AmqpValue{"\xa3\x01s"}}) {
        message.properties.push_back({typeName(value), value});
    }
    return message;
}

inline QByteArray wholeBytes(const Message& message)
{
    const EncodedMessage encoded = encode(message);
    return encoded.head.toByteArray() + encoded.body.toByteArray();
}

} // namespace busbar::fuzz
