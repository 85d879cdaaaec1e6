#pragma once

#include "rules/vocabulary.h"

namespace busbar::ui {

/// What could stand at the cursor.
struct Completions {
    rules::Range word; ///< What a choice replaces; empty if the user has not begun a word.
    QStringList choices;
    bool areValues = false; ///< They are what the traffic has for the property on the left.
};

/// Keywords, `sys.` properties, and the traffic's names and values, as far as they fit the place and the word begun.
Completions completionsAt(const QString& text, qsizetype cursor, rules::Language language,
                          const rules::Vocabulary& vocabulary);

/// The traffic's user properties, then the `sys.` properties: all, or those that an action can set.
std::vector<rules::PropertyName> knownProperties(const rules::Vocabulary& vocabulary, bool forSetting);

} // namespace busbar::ui
