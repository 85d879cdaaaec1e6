#pragma once

#include "model/rule.h"
#include "rules/syntax.h"

namespace busbar::rules {

/// Azure's limits.
inline constexpr qsizetype maxTextLength = 1024;
inline constexpr std::size_t maxStatements = 32;

/// Why Azure refuses a filter or action.
struct Diagnostic {
    Range range; ///< Empty at the end of the text, or when no part of it is to blame.
    QString message;
};

/// Without an error there is a tree.
struct Parsed {
    std::optional<Node> tree;
    std::optional<Diagnostic> error;
};

/// Reads the syntax alone, so `sys.Nonsense = @missing` passes. Never throws.
Parsed parse(const QString& text, Language language);

/// Parses, binds the parameters and checks all else that Azure checks when a rule is created. If only those checks
/// fail, there is a tree beside the error. Never throws.
Parsed compile(const SqlExpression& expression, Language language);

} // namespace busbar::rules
