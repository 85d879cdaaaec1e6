#pragma once

#include "rules/syntax.h"

/// The operators on values that are known. Null is an ordinary value here. Each throws Error, in Azure's words, for
/// types that do not go together.
namespace busbar::rules {

/// `comparison` is one of Equal to GreaterOrEqual.
bool compare(NodeKind comparison, const Value& left, const Value& right);

/// A correlation filter's equality, for which another type is a plain miss.
bool correlates(const Value& actual, const Value& wanted);

/// `operation` is one of Add to Remainder.
Value calculate(NodeKind operation, const Value& left, const Value& right);

Value applySign(NodeKind sign, const Value& value);

} // namespace busbar::rules
