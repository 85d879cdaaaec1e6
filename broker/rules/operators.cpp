#include "rules/operators.h"

#include "rules/dotnet.h"
#include "rules/numbers.h"

#include <algorithm>

namespace busbar::rules {

namespace {

/// All that a message's properties may hold together. Without a limit, a short action could double a text until
/// memory ran out.
constexpr qsizetype maxJoinedLength = 64 * 1024;

bool isNullValue(const Value& value)
{
    return std::holds_alternative<Null>(value);
}

[[noreturn]] void failOperands(NodeKind operation, const Value& left, const Value& right)
{
    QString symbol = symbolOf(operation);
    if (operation == NodeKind::Equal || operation == NodeKind::NotEqual) {
        symbol = operation == NodeKind::Equal ? "==" : "!=";
    }
    dotnet::fail(QString("Operator '%1' cannot be applied to operands of type '%2' and '%3'")
                     .arg(symbol, dotnet::operandName(left), dotnet::operandName(right)));
}

std::optional<std::partial_ordering> orderOf(const Value& left, const Value& right)
{
    if (isNumber(left)) {
        return compareNumbers(left, right);
    }
    if (std::holds_alternative<Ticks>(left) && std::holds_alternative<Ticks>(right)) {
        return std::get<Ticks>(left) <=> std::get<Ticks>(right);
    }
    const std::optional<Ticks> first = dotnet::instantOf(left);
    const std::optional<Ticks> second = dotnet::instantOf(right);
    return first && second ? std::optional<std::partial_ordering>(*first <=> *second) : std::nullopt;
}

bool holds(NodeKind comparison, std::partial_ordering order)
{
    switch (comparison) {
    case NodeKind::Equal:
        return std::is_eq(order);
    case NodeKind::NotEqual:
        return std::is_neq(order);
    case NodeKind::Less:
        return std::is_lt(order);
    case NodeKind::LessOrEqual:
        return std::is_lteq(order);
    case NodeKind::Greater:
        return std::is_gt(order);
    default:
        return std::is_gteq(order);
    }
}

/// For the types that have equality but no order.
std::optional<bool> equalityOf(const Value& left, const Value& right)
{
    if (left.index() == right.index() || isNullValue(left) || isNullValue(right)) {
        return left == right;
    }
    for (const auto& [guid, text] : {std::pair(&left, &right), std::pair(&right, &left)}) {
        if (std::holds_alternative<QUuid>(*guid) && std::holds_alternative<QString>(*text)) {
            return std::get<QUuid>(*guid) == dotnet::parseGuid(std::get<QString>(*text));
        }
    }
    return std::nullopt;
}

Value concatenate(const Value& left, const Value& right)
{
    const QString first = dotnet::text(left);
    const QString second = dotnet::text(right);
    if (first.size() + second.size() > maxJoinedLength) {
        dotnet::fail(QString("The joined text is longer than %1 characters.").arg(maxJoinedLength));
    }
    return QString(first + second);
}

Ticks combineTicks(NodeKind operation, Ticks left, Ticks right)
{
    return Ticks(std::get<qint64>(*calculateNumbers(operation, qint64(left.count()), qint64(right.count()))));
}

std::optional<Value> calculateTimes(NodeKind operation, const Value& left, const Value& right)
{
    const auto* leftSpan = std::get_if<Ticks>(&left);
    const auto* rightSpan = std::get_if<Ticks>(&right);
    const std::optional<Ticks> leftDate = dotnet::instantOf(left);
    const std::optional<Ticks> rightDate = dotnet::instantOf(right);
    if (leftSpan && rightSpan) {
        return combineTicks(operation, *leftSpan, *rightSpan);
    }
    if (leftDate && rightDate && operation == NodeKind::Subtract) {
        return *leftDate - *rightDate;
    }
    if (!leftDate || !rightSpan) {
        return std::nullopt;
    }
    // Any longer span leaves the range of dates just the same, but would overflow first.
    const Ticks longest = Ticks::max() / 2;
    const Ticks moved = combineTicks(operation, *leftDate, std::clamp(*rightSpan, -longest, longest));
    const Time time = earliestTime + std::chrono::floor<Duration>(moved);
    if (time < earliestTime || time > latestTime) {
        dotnet::fail("The added or subtracted value results in an un-representable DateTime.");
    }
    return std::holds_alternative<Time>(left) ? Value(time) : Value(DateTimeOffset{moved});
}

} // namespace

bool compare(NodeKind comparison, const Value& left, const Value& right)
{
    if (const std::optional<std::partial_ordering> order = orderOf(left, right)) {
        return holds(comparison, *order);
    }
    if (isOrdering(comparison)) {
        if (isNullValue(left) || isNullValue(right)) {
            return false;
        }
    } else if (const std::optional<bool> equal = equalityOf(left, right)) {
        return *equal == (comparison == NodeKind::Equal);
    }
    failOperands(comparison, left, right);
}

bool correlates(const Value& actual, const Value& wanted)
{
    const std::optional<std::partial_ordering> order = orderOf(actual, wanted);
    return order ? std::is_eq(*order) : actual == wanted;
}

Value calculate(NodeKind operation, const Value& left, const Value& right)
{
    if (operation == NodeKind::Add &&
        (std::holds_alternative<QString>(left) || std::holds_alternative<QString>(right))) {
        return concatenate(left, right);
    }
    if (isNullValue(left) || isNullValue(right)) {
        return Null();
    }
    std::optional<Value> result = calculateNumbers(operation, left, right);
    if (!result && precedenceOf(operation) == Precedence::Sum) {
        result = calculateTimes(operation, left, right);
    }
    if (!result) {
        failOperands(operation, left, right);
    }
    return *result;
}

Value applySign(NodeKind sign, const Value& value)
{
    if (isNullValue(value)) {
        return value;
    }
    if (const auto* span = std::get_if<Ticks>(&value)) {
        return combineTicks(sign == NodeKind::Minus ? NodeKind::Subtract : NodeKind::Add, Ticks::zero(), *span);
    }
    const std::optional<Value> result = signNumber(sign, value);
    if (!result) {
        dotnet::fail(QString("Operator '%1' cannot be applied to operand of type '%2'")
                         .arg(symbolOf(sign), dotnet::operandName(value)));
    }
    return *result;
}

} // namespace busbar::rules
