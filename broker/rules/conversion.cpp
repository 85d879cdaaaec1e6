#include "model/error.h"
#include "rules/decimals.h"
#include "rules/dotnet.h"
#include "rules/numbers.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>
#include <concepts>
#include <utility>

namespace busbar::rules::dotnet {

namespace {

/// Each call operator makes a value of its argument's type.
class Conversion {
public:
    Conversion(const Value& value, const Value& target)
        : m_value(value), m_target(target), m_text(std::get_if<QString>(&value))
    {
    }

    Value operator()(const QString&) const { return text(m_value); }
    Value operator()(const QUuid&) const { return parseGuid(sourceText()); }
    Value operator()(const Uri&) const { return Uri{sourceText()}; }
    Value operator()(const Time&) const { return date(); }
    Value operator()(const DateTimeOffset&) const { return DateTimeOffset{*instantOf(date())}; }
    Value operator()(const Ticks&) const { return parsed(parseTimeSpan, "TimeSpan"); }
    Value operator()(const double&) const { return real(); }
    Value operator()(const float&) const { return static_cast<float>(real()); }

    Value operator()(const bool&) const
    {
        if (!m_text) {
            return real() != 0;
        }
        const QString word = m_text->trimmed().toLower();
        if (word != u"true" && word != u"false") {
            fail("String was not recognized as a valid Boolean.");
        }
        return word == u"true";
    }

    Value operator()(const char32_t&) const
    {
        if (!m_text) {
            return char32_t(integer<quint16>());
        }
        if (m_text->size() != 1) {
            fail("String must be exactly one character long.");
        }
        return char32_t(m_text->front().unicode());
    }

    Value operator()(const Decimal&) const
    {
        if (isReal()) {
            if (!std::isfinite(real())) {
                failRange();
            }
            // .NET keeps the digits that a double is sure of.
            const double rounded = text(m_value).toDouble();
            return decimals::fromText(QString::number(rounded, 'f', QLocale::FloatingPointShortest));
        }
        return decimals::fromText(m_text ? m_text->trimmed() : wholeDigits());
    }

    template <typename Type>
    Value operator()(const Type&) const
    {
        if constexpr (std::integral<Type>) {
            return integer<Type>();
        } else {
            failCast();
        }
    }

private:
    [[noreturn]] void failCast() const
    {
        fail(QString("Invalid cast from '%1' to '%2'.").arg(className(m_value), className(m_target)));
    }

    [[noreturn]] void failRange() const
    {
        const QString type = className(m_target).section(u'.', 1);
        fail(QString("Value was either too large or too small for %1 %2.").arg(type[0] == u'I' ? "an" : "a", type));
    }

    [[noreturn]] static void failFormat() { fail("Input string was not in a correct format."); }

    bool isReal() const { return std::holds_alternative<double>(m_value) || std::holds_alternative<float>(m_value); }

    const QString& sourceText() const
    {
        if (!m_text) {
            failCast();
        }
        return *m_text;
    }

    template <typename Type>
    Type parsed(Type (*parse)(const QString&), const char* type) const
    {
        const QString trimmed = sourceText().trimmed();
        try {
            return parse(trimmed);
        } catch (const Error&) {
            fail(QString("String was not recognized as a valid %1.").arg(type));
        }
    }

    Time date() const { return parsed(parseTime, "DateTime"); }

    double real() const
    {
        if (const auto* flag = std::get_if<bool>(&m_value)) {
            return *flag ? 1 : 0;
        }
        if (isNumber(m_value)) {
            return realOf(m_value);
        }
        bool isValid = false;
        const double number = sourceText().toDouble(&isValid);
        if (!isValid) {
            failFormat();
        }
        return number;
    }

    /// The value as a whole number in decimal digits, which can hold any of the types. Halves round to even.
    QString wholeDigits() const
    {
        static const QRegularExpression digits("^[-+]?[0-9]+$");
        if (m_text) {
            if (!digits.match(m_text->trimmed()).hasMatch()) {
                failFormat();
            }
            return m_text->trimmed();
        }
        if (const auto* decimal = std::get_if<Decimal>(&m_value)) {
            return decimals::rounded(*decimal).toText();
        }
        if (integerOf(m_value) || std::holds_alternative<quint64>(m_value)) {
            return toText(m_value);
        }
        return QString::number(std::nearbyint(real()), 'f', 0);
    }

    template <typename Integer>
    Integer integer() const
    {
        const QString digits = wholeDigits();
        bool fits = false;
        if (const qint64 number = digits.toLongLong(&fits); fits && std::in_range<Integer>(number)) {
            return static_cast<Integer>(number);
        }
        if (const quint64 number = digits.toULongLong(&fits); fits && std::in_range<Integer>(number)) {
            return static_cast<Integer>(number);
        }
        failRange();
    }

    const Value& m_value;
    const Value& m_target;
    const QString* m_text;
};

} // namespace

Value convert(const Value& value, const Value& target)
{
    if (value.index() == target.index() || std::holds_alternative<Null>(value) ||
        std::holds_alternative<Null>(target)) {
        return value;
    }
    return std::visit(Conversion(value, target), target);
}

} // namespace busbar::rules::dotnet
