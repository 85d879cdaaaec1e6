#pragma once

#include "model/message_codec.h"

namespace busbar::test {

/// One property of each type.
inline Properties propertiesOfEveryType()
{
    const std::vector<std::pair<QString, QString>> samples{
        {"null", ""},
        {"string", "250"},
        {"bool", "true"},
        {"int64", "9007199254740993"},
        {"int32", "-7"},
        {"int16", "7"},
        {"sbyte", "-8"},
        {"uint64", "18446744073709551615"},
        {"uint32", "7"},
        {"uint16", "7"},
        {"byte", "255"},
        {"double", "2"},
        {"float", "0.1"},
        {"decimal", "-12.50"},
        {"char", "ß"},
        {"guid", "0f8fad5b-d9cb-469f-a165-70867728950e"},
        {"datetime", "2027-01-02T09:00:00.123Z"},
        {"datetimeoffset", "2027-01-02T09:00:00.1234567Z"},
        {"timespan", "1.02:30:00.0000001"},
        {"uri", "https://example.com/a?b=c"},
        {"binary", "AP8="},
        {"amqp", "owNzeW0="},
    };
    Properties properties;
    for (const auto& [type, text] : samples) {
        properties.push_back({"a " + type, parseValue(type, text)});
    }
    return properties;
}

/// A message whose head says more than its fields can: its id is a number, and it has an annotation of its own.
inline Message messageWithUnusualHead()
{
    amqp::Writer writer;
    writer.described(amqp::descriptor::MessageAnnotations).map([&] { writer.symbol("x-opt-tenant").int32(7); });
    writer.described(amqp::descriptor::Properties).list([&] { writer.int64(42); });
    writer.described(amqp::descriptor::Value).string("a value, not data");
    return decode(EncodedMessage::split(writer.take()));
}

inline bool keptItsUnusualHead(const Message& message)
{
    const Head head(message.originalHead.view());
    return !head.annotation("x-opt-tenant").isNull() &&
           head.properties[Head::MessageId].toValue() == Value(qint64(42)) &&
           message.body == messageWithUnusualHead().body;
}

} // namespace busbar::test
