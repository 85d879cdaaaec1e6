#pragma once

#include "rules/syntax.h"

#include <compare>

/// Arithmetic of .NET's decimal: 96 bits of digits, up to 28 of them after the point. Each function throws Error.
namespace busbar::rules::decimals {

Decimal fromText(const QString& text);
Decimal rounded(const Decimal& number); ///< To a whole number, halves to even.

std::strong_ordering compare(const Decimal& left, const Decimal& right);
Decimal calculate(NodeKind operation, const Decimal& left, const Decimal& right);

} // namespace busbar::rules::decimals
