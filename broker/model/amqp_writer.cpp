#include "model/amqp_writer.h"

#include "model/overloaded.h"

namespace busbar::amqp {

QByteArray Writer::take()
{
    m_buffer.truncate(std::exchange(m_size, 0));
    return std::exchange(m_buffer, {});
}

void Writer::reserve(qsizetype extra)
{
    m_buffer.resize(std::max(m_size + extra + 256, m_buffer.size() * 2));
}

Writer& Writer::null(int count)
{
    while (count-- > 0) {
        constructor(0x40);
    }
    return *this;
}

Writer& Writer::compact(qint64 value)
{
    if (std::in_range<qint8>(value)) {
        return constructor(0x55).number(static_cast<qint8>(value));
    }
    return std::in_range<qint32>(value) ? int32(static_cast<qint32>(value)) : int64(value);
}

Writer& Writer::uuid(const QUuid& value)
{
    return constructor(0x98).uuidBytes(value);
}

Writer& Writer::uuidBytes(const QUuid& value)
{
    return number<quint32>(value.data1).number(value.data2).number(value.data3).raw({value.data4, 8});
}

Writer& Writer::variable(quint8 shortCode, QByteArrayView bytes)
{
    if (bytes.size() <= 0xff) {
        constructor(shortCode).number(static_cast<quint8>(bytes.size()));
    } else {
        constructor(shortCode | 0x10U).number(static_cast<quint32>(bytes.size()));
    }
    return raw(bytes);
}

Writer& Writer::encoded(QByteArrayView value)
{
    if (value.isEmpty()) {
        return null();
    }
    ++m_count;
    return raw(value);
}

Writer& Writer::described(quint64 code)
{
    number<quint8>(0);
    return code <= 0xff ? number<quint8>(0x53).number(static_cast<quint8>(code)) : number<quint8>(0x80).number(code);
}

Writer& Writer::described(QByteArrayView name)
{
    number<quint8>(0).symbol(name);
    --m_count; // The descriptor and its value are one element.
    return *this;
}

Writer& Writer::value(const Value& value)
{
    std::visit(Overloaded{
                   [&](Null) { null(); },
                   [&](const QString& text) { string(text); },
                   [&](bool flag) { boolean(flag); },
                   [&](qint64 integer) { int64(integer); },
                   [&](qint32 integer) { int32(integer); },
                   [&](qint16 integer) { constructor(0x61).number(integer); },
                   [&](qint8 integer) { constructor(0x51).number(integer); },
                   [&](quint64 integer) { uint64(integer); },
                   [&](quint32 integer) { uint32(integer); },
                   [&](quint16 integer) { uint16(integer); },
                   [&](quint8 integer) { uint8(integer); },
                   [&](double real) { constructor(0x82).number(real); },
                   [&](float real) { constructor(0x72).number(real); },
                   [&](const Decimal& decimal) { constructor(0x94).raw({decimal.bits.data(), 16}); },
                   [&](char32_t character) { constructor(0x73).number<quint32>(character); },
                   [&](const QUuid& guid) { uuid(guid); },
                   [&](Time time) { timestamp(time); },
                   [&](DateTimeOffset time) { described(descriptor::dateTimeOffset).int64(time.sinceYearOne.count()); },
                   [&](Ticks span) { described(descriptor::timeSpan).int64(span.count()); },
                   [&](const Uri& uri) { described(descriptor::uri).string(uri.text); },
                   [&](const QByteArray& bytes) { binary(bytes); },
                   [&](const AmqpValue& other) { encoded(other.encoded); },
               },
               value);
    return *this;
}

Writer& Writer::properties(const Properties& properties)
{
    return map([&] {
        for (const Property& property : properties) {
            string(property.name).value(property.value);
        }
    });
}

template <typename Range, typename Element>
Writer& Writer::arrayOf(quint8 code, const Range& values, const Element& writeElement)
{
    return compound(0xf0, [&] {
        number(code);
        for (const auto& element : values) {
            ++m_count;
            writeElement(element);
        }
    });
}

Writer& Writer::array(std::span<const qint64> values)
{
    return arrayOf(0x81, values, [this](qint64 integer) { number(integer); });
}

Writer& Writer::array(std::span<const Time> values)
{
    return arrayOf(0x83, values, [this](Time time) { number<qint64>(time.time_since_epoch().count()); });
}

Writer& Writer::array(std::span<const QUuid> values)
{
    return arrayOf(0x98, values, [this](const QUuid& guid) { uuidBytes(guid); });
}

Writer& Writer::textArray(quint8 code, const QStringList& values)
{
    return arrayOf(code, values, [this](const QString& text) {
        const QByteArray bytes = text.toUtf8();
        number(static_cast<quint32>(bytes.size())).raw(bytes);
    });
}

} // namespace busbar::amqp
