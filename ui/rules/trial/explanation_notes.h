#pragma once

#include "rules/explain.h"
#include "ui/widgets/note_list.h"

namespace busbar::ui {

/// What rules did with a message, as lines for a NoteList.
struct ExplanationNotes {
    /// The text that a note is about.
    struct Source {
        rules::Language part = rules::Language::Filter;
        rules::Range range;
    };

    std::vector<Note> notes;
    std::vector<Source> sources; ///< One for each note.

    /// Appends a heading, each clause, each statement of the action, and the properties before and after.
    void add(const QString& heading, const rules::RuleExplanation& explanation);
};

} // namespace busbar::ui
