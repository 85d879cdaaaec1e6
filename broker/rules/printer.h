#pragma once

#include "rules/syntax.h"

namespace busbar::rules {

/// Text that parses to the same meaning: keywords in upper case, and parentheses where the tree's shape needs them
/// and after NOT. A constant that has no literal appears in its plain form, which is for reading only.
QString print(const Node& node);

/// `region`, `[event-kind]`, `sys.Label`
QString print(const PropertyName& property);

/// `'O''Neil'`, `-4`, `2.0`, `TRUE`, `NULL`. Empty for a value that only a parameter can carry, such as a date.
std::optional<QString> printLiteral(const Value& value);

/// For sentences: `the text '250'`, `the number 4 (int32)`, `null`. Long values are cut short.
QString describe(const Value& value);

/// For sentences: `text`, `a number`, `a date`.
QString describeType(const Value& value);

} // namespace busbar::rules
