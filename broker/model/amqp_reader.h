#pragma once

#include "model/value.h"

#include <QByteArrayView>

#include <optional>

namespace busbar::amqp {

class Reader;

/// One AMQP 1.0 value, viewed in place; it lives no longer than the bytes. Default-constructed, it is null.
/// Accessors take every encoding of their type and throw Error (Malformed) for another type.
class Item {
public:
    Item() = default;

    bool isNull() const { return m_code == 0x40; }
    bool isText() const { return (m_code & 0xed) == 0xa1; } ///< String or symbol.
    bool isBinary() const { return (m_code & 0xef) == 0xa0; }
    bool isMap() const { return (m_code & 0xef) == 0xc1; }
    bool isDescribed() const { return m_descriptor != nullptr; }

    /// The numeric descriptor, also where a standard one was sent by name. Empty for any other.
    std::optional<quint64> descriptor() const;
    Item descriptorItem() const;
    Item undescribed() const; ///< Without its outermost descriptor.

    bool toBool() const;      ///< Null is false.
    qint64 toInteger() const; ///< Any width; a ulong beyond the range is clamped.
    qint64 toInteger(qint64 whenNull) const { return isNull() ? whenNull : toInteger(); }
    Time toTime() const;
    QUuid toUuid() const;
    QByteArrayView bytes() const; ///< Of a string, symbol or binary; empty for null.
    QString toText() const { return QString::fromUtf8(bytes()); }
    Value toValue() const;
    Properties toProperties() const; ///< Of a map with text keys.

    /// The elements of a list or array, or a map's keys and values in turn. None for null.
    Reader elements() const;
    Item find(QByteArrayView key) const; ///< In a map with text keys; null when absent.
    bool contains(QByteArrayView key) const;

    /// The whole encoding with its descriptor. Empty for a default-constructed item or an array's element.
    QByteArrayView encoded() const { return m_start ? QByteArrayView(m_start, m_data + m_size) : QByteArrayView(); }

private:
    friend class Reader;

    QByteArrayView data() const { return {m_data, m_size}; }
    std::optional<Item> lookUp(QByteArrayView key) const;
    [[noreturn]] void failAs(const char* expected) const;

    const char* m_start = nullptr;
    const char* m_descriptor = nullptr;
    const char* m_data = nullptr;
    quint32 m_size = 0;
    quint8 m_code = 0x40;
};

/// Walks consecutive values without recursing, so nesting costs nothing until someone asks for it.
class Reader {
public:
    explicit Reader(QByteArrayView bytes) : m_at(bytes.data()), m_end(bytes.data() + bytes.size()) {}

    bool atEnd() const { return m_left == 0 || (m_left < 0 && m_at == m_end); }

    /// Null past the end, which is what an omitted trailing field means. Throws Error (Malformed).
    Item next();
    void skip(int count);
    QByteArrayView rest() const { return {m_at, m_end}; }

    /// The next N values, for `const auto [name, handle] = list.elements().take<2>();`.
    template <std::size_t N>
    std::array<Item, N> take()
    {
        std::array<Item, N> items;
        for (std::size_t i = 0; i < N && !atEnd(); ++i) {
            items[i] = next();
        }
        return items;
    }

private:
    friend class Item;

    const char* advance(qsizetype size);
    quint32 readLength(bool wide);
    void readConstructor(Item& item);
    void readData(Item& item);

    const char* m_at;
    const char* m_end;
    qint64 m_left = -1;     ///< Values left in a list, map or array; negative when only the bytes bound them.
    quint8 m_arrayCode = 0; ///< The constructor that an array's elements share.
};

} // namespace busbar::amqp
