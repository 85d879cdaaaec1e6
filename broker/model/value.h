#pragma once

#include "model/time.h"

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <QUuid>

#include <array>
#include <variant>
#include <vector>

namespace busbar {

struct Null {
    bool operator==(const Null&) const = default;
};

/// IEEE 754 decimal128 with a binary coefficient, big-endian, as .NET sends a decimal.
struct Decimal {
    std::array<quint8, 16> bits{};

    static Decimal fromText(const QString& text); ///< `-12.50`, at most 34 digits. Throws Error.
    QString toText() const;                       ///< Plain digits that keep the scale: `-12.50`.
    bool operator==(const Decimal&) const = default;
};

struct DateTimeOffset {
    Ticks sinceYearOne{}; ///< In UTC: the offset does not survive AMQP.
    bool operator==(const DateTimeOffset&) const = default;
};

struct Uri {
    QString text;
    bool operator==(const Uri&) const = default;
};

/// Any other AMQP value (symbol, list, map and so on), kept as it was encoded.
struct AmqpValue {
    QByteArray encoded;
    bool operator==(const AmqpValue&) const = default;
};

/// A property's value with the type it was sent with. Time is .NET's DateTime, Ticks its TimeSpan.
using Value =
    std::variant<Null, QString, bool, qint64, qint32, qint16, qint8, quint64, quint32, quint16, quint8, double, float,
                 Decimal, char32_t, QUuid, Time, DateTimeOffset, Ticks, Uri, QByteArray, AmqpValue>;

/// In the order of Value's alternatives: null, string, bool, int64, int32, int16, sbyte, uint64, uint32, uint16, byte,
/// double, float, decimal, char, guid, datetime, datetimeoffset, timespan, uri, binary, amqp.
const QStringList& valueTypeNames();
QString typeName(const Value& value);

/// Text that parseValue() reads back: ISO 8601 dates, `d.hh:mm:ss` spans, Base64 for bytes.
QString toText(const Value& value);
Value parseValue(const QString& type, const QString& text); ///< Throws Error.

struct Property {
    QString name;
    Value value;
    bool operator==(const Property&) const = default;
};

/// In the order they were given.
using Properties = std::vector<Property>;

/// Null when absent. Rules ignore the case of names; AMQP does not.
const Value* findProperty(const Properties& properties, QStringView name, Qt::CaseSensitivity sensitivity);

/// Replaces the property of exactly that name, or appends it.
void setProperty(Properties& properties, const QString& name, Value value);

} // namespace busbar
