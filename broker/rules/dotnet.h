#pragma once

#include "model/value.h"

#include <optional>

/// Azure evaluates rules in .NET, so its type names, texts and conversions are .NET's, and so are the failures' words.
namespace busbar::rules::dotnet {

/// Throws the Error that an evaluation fails with. Its message becomes the dead letter's description.
[[noreturn]] void fail(const QString& description);
[[noreturn]] void failDivisionByZero();

QString className(const Value& value);   ///< `System.Int64`
QString operandName(const Value& value); ///< `long`

/// What ToString() gives: `True`, `1.5`, `1E+20`.
QString text(const Value& value);

QUuid parseGuid(const QString& text); ///< Throws Error.

/// The value in the type of `target`, as SET stores it. Throws Error.
Value convert(const Value& value, const Value& target);

/// The ticks since the year 1 of a date, with or without an offset.
std::optional<Ticks> instantOf(const Value& value);

} // namespace busbar::rules::dotnet
