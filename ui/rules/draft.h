#pragma once

#include "model/rule.h"

#include <QHash>

namespace busbar::ui {

inline constexpr QStringView catchAllRuleName = u"catch-all";

/// By name in lower case.
using RuleIndex = QHash<QString, const Rule*>;
RuleIndex byName(const std::vector<Rule>& rules);

/// A subscription's rules as the user has edited them, beside the saved ones they started from.
struct Draft {
    std::vector<Rule> saved;
    std::vector<Rule> rules;

    bool isModified() const { return rules != saved; }
    std::optional<std::size_t> indexOf(const QString& name) const;

    /// `stem`, or `stem-2` if that is taken, and so on.
    QString freeName(const QString& stem) const;

    /// Moves on to what the broker has now. Rules that the user has not touched follow it, and the user's edits stay.
    /// Answers the names of the rules that both have changed.
    QStringList rebase(const std::vector<Rule>& theirs);
};

} // namespace busbar::ui
