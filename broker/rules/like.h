#pragma once

#include <QString>

namespace busbar::rules {

/// Bounds the work for a pattern that comes from a property or a parameter.
inline constexpr qsizetype maxPatternLength = 4096;

/// Whether the pattern covers the whole text. `%` and `_` never match a line feed. Only the first character of
/// `escape` counts. At worst it takes the product of the two lengths, and it allocates nothing. Throws Error if the
/// pattern is too long.
bool isLike(QStringView text, QStringView pattern, QStringView escape = {});

/// The shortest text that the pattern matches.
QString likeExample(QStringView pattern, QStringView escape = {});

} // namespace busbar::rules
