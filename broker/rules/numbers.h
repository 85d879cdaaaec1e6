#pragma once

#include "rules/syntax.h"

#include <compare>

/// Numbers as C# treats them: two operands are first brought to a common type, and integers never wrap.
namespace busbar::rules {

/// A character counts, as in C#.
bool isNumber(const Value& value);

/// The value of an integer that mixes with integer literals, which is any but a uint64.
std::optional<qint64> integerOf(const Value& value);

double realOf(const Value& number);

/// These yield nothing for operands that have no common number type.
std::optional<std::partial_ordering> compareNumbers(const Value& left, const Value& right);
std::optional<Value> calculateNumbers(NodeKind operation, const Value& left, const Value& right); ///< Throws Error.
std::optional<Value> signNumber(NodeKind sign, const Value& value);                               ///< Throws Error.

} // namespace busbar::rules
