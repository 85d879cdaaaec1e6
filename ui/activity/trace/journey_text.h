#pragma once

#include "model/trace.h"
#include "ui/entities/destination.h"
#include "ui/widgets/note_list.h"

/// How the window words what happened to a message.
namespace busbar::ui {

Mark markOf(TraceKind kind);
QString placeOf(const Address& entity); ///< `orders › billing`, `work (dead letters)`
QString placeOf(const TraceEvent& event);
QString nameOf(const Journey& journey); ///< Its MessageId, if it has one.

/// Where its copies are now, or how they ended, the worst first.
struct Fate {
    State state = State::Muted;
    QString brief;    ///< `Dead-lettered`
    QString sentence; ///< `Dead-lettered in billing. Completed in audit.`
};
Fate fateOf(const Journey& journey);

/// A journey as lines for a NoteList. A long one leaves out its middle, and says so.
struct Timeline {
    /// Keeps only the events and rules of the entities, subscriptions and rules that match `filter`.
    Timeline(const Journey& journey, const QString& filter);

    std::vector<Note> notes;
    std::vector<std::optional<Destination>> destinations; ///< One for each note.

private:
    void addEvent(const TraceEvent& event, Time start);
    void addRules(const TraceEvent& event, const std::vector<const RuleOutcome*>& rules);
    void addGap(qint64 count, const QString& noun, int depth);
};

} // namespace busbar::ui
