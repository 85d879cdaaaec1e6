#include "model/value.h"

#include "model/amqp_reader.h"
#include "model/error.h"
#include "model/overloaded.h"

#include <QLocale>
#include <QRegularExpression>

#include <charconv>

namespace busbar {
namespace {

template <typename Number>
QString numberText(Number number)
{
    std::array<char, 32> text{};
    return QString::fromLatin1(text.data(),
                               std::to_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
}

/// Time holds milliseconds, so the remaining four digits of a tick count are handled apart.
QString offsetText(DateTimeOffset offset)
{
    const Ticks ticks = std::max(offset.sinceYearOne, Ticks::zero());
    const auto whole = std::chrono::floor<std::chrono::seconds>(ticks);
    return isoTime(earliestTime + whole).chopped(1) + formatTimeSpan(ticks - whole).mid(8) + 'Z';
}

template <typename T>
std::optional<T> readAs(const QString& text)
{
    const QByteArray digits = text.trimmed().toLatin1();
    T number{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

template <>
std::optional<Null> readAs(const QString&)
{
    return Null{};
}

template <>
std::optional<QString> readAs(const QString& text)
{
    return text;
}

template <>
std::optional<bool> readAs(const QString& text)
{
    const QString word = text.trimmed().toLower();
    return word == u"true" || word == u"false" ? std::optional(word == u"true") : std::nullopt;
}

template <>
std::optional<Decimal> readAs(const QString& text)
{
    return Decimal::fromText(text);
}

template <>
std::optional<char32_t> readAs(const QString& text)
{
    const std::u32string characters = text.toStdU32String();
    return characters.size() == 1 ? std::optional(characters[0]) : std::nullopt;
}

template <>
std::optional<QUuid> readAs(const QString& text)
{
    const QUuid uuid(text.trimmed());
    const bool wholeText = uuid.toString(QUuid::WithoutBraces) == text.trimmed().toLower().remove('{').remove('}');
    return wholeText ? std::optional(uuid) : std::nullopt;
}

template <>
std::optional<Time> readAs(const QString& text)
{
    return parseTime(text);
}

template <>
std::optional<DateTimeOffset> readAs(const QString& text)
{
    static const QRegularExpression fraction(R"(\.(\d{1,7})\d*)");
    const Ticks withinSecond(fraction.match(text).captured(1).leftJustified(7, '0').toLongLong());
    return DateTimeOffset{parseTime(QString(text).remove(fraction)) - earliestTime + withinSecond};
}

template <>
std::optional<Ticks> readAs(const QString& text)
{
    return parseTimeSpan(text);
}

template <>
std::optional<Uri> readAs(const QString& text)
{
    return Uri{text};
}

template <>
std::optional<QByteArray> readAs(const QString& text)
{
    const auto result = QByteArray::fromBase64Encoding(text.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    return result ? std::optional(*result) : std::nullopt;
}

template <>
std::optional<AmqpValue> readAs(const QString& text)
{
    const QByteArray bytes = readAs<QByteArray>(text).value_or(QByteArray());
    const bool isOneValue = !bytes.isEmpty() && amqp::Reader(bytes).next().encoded().size() == bytes.size();
    return isOneValue ? std::optional(AmqpValue{bytes}) : std::nullopt;
}

template <std::size_t Index = 0>
std::optional<Value> readAlternative(std::size_t wanted, const QString& text)
{
    if constexpr (Index + 1 < std::variant_size_v<Value>) {
        if (wanted != Index) {
            return readAlternative<Index + 1>(wanted, text);
        }
    }
    auto value = readAs<std::variant_alternative_t<Index, Value>>(text);
    return value ? std::optional<Value>(std::in_place, std::in_place_index<Index>, std::move(*value)) : std::nullopt;
}

} // namespace

const QStringList& valueTypeNames()
{
    static const QStringList names{"null",     "string",  "bool",   "int64",  "int32",    "int16",
                                   "sbyte",    "uint64",  "uint32", "uint16", "byte",     "double",
                                   "float",    "decimal", "char",   "guid",   "datetime", "datetimeoffset",
                                   "timespan", "uri",     "binary", "amqp"};
    return names;
}

QString typeName(const Value& value)
{
    return valueTypeNames().at(static_cast<qsizetype>(value.index()));
}

QString toText(const Value& value)
{
    return std::visit(Overloaded{
                          [](Null) { return QString("null"); },
                          [](const QString& text) { return text; },
                          [](bool flag) { return QString(flag ? "true" : "false"); },
                          [](const Decimal& decimal) { return decimal.toText(); },
                          [](char32_t character) { return QString::fromUcs4(&character, 1); },
                          [](const QUuid& uuid) { return uuid.toString(QUuid::WithoutBraces); },
                          [](Time time) { return isoTime(time); },
                          [](DateTimeOffset offset) { return offsetText(offset); },
                          [](Ticks span) { return formatTimeSpan(span); },
                          [](const Uri& uri) { return uri.text; },
                          [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); },
                          [](const AmqpValue& other) { return QString::fromLatin1(other.encoded.toBase64()); },
                          [](auto number) { return numberText(number); },
                      },
                      value);
}

Value parseValue(const QString& type, const QString& text)
{
    const qsizetype index = valueTypeNames().indexOf(type.toLower());
    if (index < 0) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not a type. The types are %2.").arg(type, valueTypeNames().join(", ")));
    }
    std::optional<Value> value = readAlternative(static_cast<std::size_t>(index), text);
    if (!value) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' is not a valid %2.").arg(text, type));
    }
    return std::move(*value);
}

const Value* findProperty(const Properties& properties, QStringView name, Qt::CaseSensitivity sensitivity)
{
    for (const Property& property : properties) {
        if (property.name.size() == name.size() && name.compare(property.name, sensitivity) == 0) {
            return &property.value;
        }
    }
    return nullptr;
}

void setProperty(Properties& properties, const QString& name, Value value)
{
    if (const auto found = std::ranges::find(properties, name, &Property::name); found != properties.end()) {
        found->value = std::move(value);
    } else {
        properties.push_back({name, std::move(value)});
    }
}

} // namespace busbar
