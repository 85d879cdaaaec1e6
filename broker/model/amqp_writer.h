#pragma once

#include "model/amqp_descriptors.h"
#include "model/amqp_reader.h"

#include <QtEndian>

#include <cstring>
#include <span>
#include <utility>

namespace busbar::amqp {

/// Appends AMQP 1.0 values to a buffer. Lists and maps count their own elements.
class Writer {
public:
    qsizetype size() const { return m_size; }
    QByteArrayView view() const { return {m_buffer.constData(), m_size}; }
    void truncate(qsizetype size) { m_size = size; }
    void reserve(qsizetype extra);
    QByteArray take();

    Writer& null(int count = 1);
    Writer& boolean(bool value) { return constructor(value ? 0x41 : 0x42); }
    Writer& uint8(quint8 value) { return constructor(0x50).number(value); }
    Writer& uint16(quint16 value) { return constructor(0x60).number(value); }
    Writer& uint32(quint32 value) { return value == 0 ? constructor(0x43) : constructor(0x70).number(value); }
    Writer& uint64(quint64 value) { return constructor(0x80).number(value); }
    Writer& int32(qint32 value) { return constructor(0x71).number(value); }
    Writer& int64(qint64 value) { return constructor(0x81).number(value); }
    Writer& compact(qint64 value); ///< The shortest signed type that holds it.
    Writer& timestamp(Time value) { return constructor(0x83).number<qint64>(value.time_since_epoch().count()); }
    Writer& uuid(const QUuid& value);
    Writer& binary(QByteArrayView value) { return variable(0xa0, value); }
    Writer& utf8(QByteArrayView value) { return variable(0xa1, value); }
    Writer& string(const QString& value) { return utf8(value.toUtf8()); }
    Writer& stringOrNull(const std::optional<QString>& value) { return value ? string(*value) : null(); }
    Writer& symbol(QByteArrayView value) { return variable(0xa3, value); }
    Writer& value(const Value& value);
    Writer& properties(const Properties& properties); ///< A map with string keys.
    Writer& item(const Item& item) { return encoded(item.encoded()); }
    Writer& encoded(QByteArrayView value); ///< One value that is already encoded; null if empty.

    /// Describes the next value. Small codes take the one-byte form, the only one Python's SDK reads.
    Writer& described(quint64 code);
    Writer& described(QByteArrayView name);

    template <typename Elements>
    Writer& list(const Elements& writeElements)
    {
        return compound(0xd0, writeElements);
    }

    template <typename Elements>
    Writer& map(const Elements& writeKeysAndValues)
    {
        return compound(0xd1, writeKeysAndValues);
    }

    Writer& array(std::span<const qint64> values);
    Writer& array(std::span<const Time> values);
    Writer& array(std::span<const QUuid> values);
    Writer& stringArray(const QStringList& values) { return textArray(0xb1, values); }
    Writer& symbolArray(const QStringList& values) { return textArray(0xb3, values); }

    /// Bytes and big-endian numbers outside the type system, such as frame headers.
    Writer& raw(QByteArrayView bytes)
    {
        if (!bytes.isEmpty()) {
            std::memcpy(grow(bytes.size()), bytes.data(), static_cast<std::size_t>(bytes.size()));
        }
        return *this;
    }

    template <typename Number>
    Writer& number(Number value)
    {
        qToBigEndian(value, grow(sizeof value));
        return *this;
    }

    void overwrite(qsizetype offset, quint32 value) { qToBigEndian(value, m_buffer.data() + offset); }

private:
    Writer& constructor(quint8 code)
    {
        ++m_count;
        return number(code);
    }

    template <typename Elements>
    Writer& compound(quint8 code, const Elements& writeElements)
    {
        const qsizetype start = constructor(code).size();
        grow(8);
        const quint32 outerCount = std::exchange(m_count, 0);
        writeElements();
        overwrite(start, static_cast<quint32>(m_size - start - 4));
        overwrite(start + 4, std::exchange(m_count, outerCount));
        return *this;
    }

    char* grow(qsizetype extra)
    {
        if (m_size + extra > m_buffer.size()) {
            reserve(extra);
        }
        return m_buffer.data() + std::exchange(m_size, m_size + extra);
    }

    Writer& variable(quint8 shortCode, QByteArrayView bytes);
    Writer& textArray(quint8 code, const QStringList& values);
    Writer& uuidBytes(const QUuid& value);

    template <typename Range, typename Element>
    Writer& arrayOf(quint8 code, const Range& values, const Element& writeElement);

    QByteArray m_buffer;
    qsizetype m_size = 0;
    quint32 m_count = 0;
};

} // namespace busbar::amqp
