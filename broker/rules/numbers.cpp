#include "rules/numbers.h"

#include "rules/decimals.h"
#include "rules/dotnet.h"

#include <QtNumeric>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <utility>

namespace busbar::rules {

namespace {

/// In the order of promotion. Narrow stands for the unsigned types that fit an int.
enum class NumberType : quint8 { None, Narrow, Int32, UInt32, Int64, UInt64, Float, Double, Decimal };

NumberType numberTypeOf(const Value& value)
{
    using enum NumberType;
    // In the order of Value's alternatives.
    static constexpr std::array<NumberType, std::variant_size_v<Value>> types{
        None, None, None, Int64, Int32, Int32, Int32, UInt64, UInt32, Narrow, Narrow, Double, Float, Decimal, Narrow};
    return types[value.index()];
}

NumberType commonTypeOf(const Value& left, const Value& right)
{
    using enum NumberType;
    const auto [low, high] = std::minmax({numberTypeOf(left), numberTypeOf(right)});
    const bool lowIsSigned = low == Int32 || low == Int64;
    if (low == None || (high == UInt64 && lowIsSigned) || (high == Decimal && (low == Float || low == Double))) {
        return None;
    }
    return high == UInt32 && lowIsSigned ? Int64 : std::max(high, Int32);
}

template <typename Number>
Number numberAs(const Value& value)
{
    return std::visit(
        []<typename Type>(const Type& number) {
            if constexpr (std::is_arithmetic_v<Type>) {
                return static_cast<Number>(number);
            } else {
                return Number();
            }
        },
        value);
}

Decimal asDecimal(const Value& value)
{
    if (const auto* decimal = std::get_if<Decimal>(&value)) {
        return *decimal;
    }
    const auto* large = std::get_if<quint64>(&value);
    return Decimal::fromText(large ? QString::number(*large) : QString::number(numberAs<qint64>(value)));
}

[[noreturn]] void failOverflow()
{
    dotnet::fail("Arithmetic operation resulted in an overflow.");
}

template <std::integral Number>
Number calculateIn(NodeKind operation, Number left, Number right)
{
    Number result = 0;
    bool overflows = false;
    if (operation == NodeKind::Add) {
        overflows = qAddOverflow(left, right, &result);
    } else if (operation == NodeKind::Subtract) {
        overflows = qSubOverflow(left, right, &result);
    } else if (operation == NodeKind::Multiply) {
        overflows = qMulOverflow(left, right, &result);
    } else if (right == 0) {
        dotnet::failDivisionByZero();
    } else if (left == std::numeric_limits<Number>::min() && std::cmp_equal(right, -1)) {
        overflows = true;
    } else {
        result = operation == NodeKind::Divide ? left / right : left % right;
    }
    if (overflows) {
        failOverflow();
    }
    return result;
}

template <std::floating_point Number>
Number calculateIn(NodeKind operation, Number left, Number right)
{
    switch (operation) {
    case NodeKind::Add:
        return left + right;
    case NodeKind::Subtract:
        return left - right;
    case NodeKind::Multiply:
        return left * right;
    case NodeKind::Divide:
        return left / right;
    default:
        return std::fmod(left, right);
    }
}

Decimal calculateIn(NodeKind operation, const Decimal& left, const Decimal& right)
{
    return decimals::calculate(operation, left, right);
}

template <typename Number>
std::partial_ordering compareIn(const Number& left, const Number& right)
{
    if constexpr (std::is_same_v<Number, Decimal>) {
        return decimals::compare(left, right);
    } else {
        return left <=> right;
    }
}

template <typename Answer, typename Function>
std::optional<Answer> inCommonType(const Value& left, const Value& right, const Function& function)
{
    switch (commonTypeOf(left, right)) {
    case NumberType::Int32:
        return function(numberAs<qint32>(left), numberAs<qint32>(right));
    case NumberType::UInt32:
        return function(numberAs<quint32>(left), numberAs<quint32>(right));
    case NumberType::Int64:
        return function(numberAs<qint64>(left), numberAs<qint64>(right));
    case NumberType::UInt64:
        return function(numberAs<quint64>(left), numberAs<quint64>(right));
    case NumberType::Float:
        return function(numberAs<float>(left), numberAs<float>(right));
    case NumberType::Double:
        return function(numberAs<double>(left), numberAs<double>(right));
    case NumberType::Decimal:
        return function(asDecimal(left), asDecimal(right));
    default:
        return std::nullopt;
    }
}

} // namespace

bool isNumber(const Value& value)
{
    return numberTypeOf(value) != NumberType::None;
}

std::optional<qint64> integerOf(const Value& value)
{
    const bool isInteger =
        isNumber(value) && numberTypeOf(value) <= NumberType::Int64 && !std::holds_alternative<char32_t>(value);
    return isInteger ? std::optional(numberAs<qint64>(value)) : std::nullopt;
}

double realOf(const Value& number)
{
    const auto* decimal = std::get_if<Decimal>(&number);
    return decimal ? decimal->toText().toDouble() : numberAs<double>(number);
}

std::optional<std::partial_ordering> compareNumbers(const Value& left, const Value& right)
{
    return inCommonType<std::partial_ordering>(
        left, right, [](const auto& first, const auto& second) { return compareIn(first, second); });
}

std::optional<Value> calculateNumbers(NodeKind operation, const Value& left, const Value& right)
{
    return inCommonType<Value>(left, right, [operation](const auto& first, const auto& second) {
        return Value(calculateIn(operation, first, second));
    });
}

std::optional<Value> signNumber(NodeKind sign, const Value& value)
{
    // Multiplying promotes as the signs do: minus makes a uint a long, and refuses a ulong.
    return calculateNumbers(NodeKind::Multiply, value, sign == NodeKind::Minus ? Value(qint32(-1)) : Value(quint8(1)));
}

} // namespace busbar::rules
