#include "ui/topology/caveat_list.h"

#include "ui/widgets/helpers.h"

namespace busbar::ui {

CaveatList::CaveatList(QWidget* parent) : NoteList(parent)
{
    named(this, "caveats", tr("Warnings"));
    setFrameShape(QFrame::StyledPanel);
    hide();
}

void CaveatList::setCaveats(const QStringList& errors, const QStringList& warnings)
{
    // Wrapped lines are slow to lay out.
    constexpr qsizetype mostShown = 100;
    constexpr qsizetype longest = 600;

    const QStringList all = errors + warnings;
    std::vector<Note> notes;
    for (qsizetype index = 0; index < std::min(all.size(), mostShown); ++index) {
        notes.push_back({index < errors.size() ? Mark{"circle-x", ui::State::Error, {}}
                                               : Mark{"triangle-alert", ui::State::Warning, {}},
                         all[index].left(1).toUpper() + all[index].mid(1, longest)});
    }
    if (all.size() > mostShown) {
        notes.push_back(
            {{"ellipsis"},
             tr("And %1 more. 'busbar topology' prints them all.").arg(formatCount(all.size() - mostShown))});
    }
    setNotes(std::move(notes));
    setMaximumHeight(fontMetrics().height() * (all.size() > 2 ? 9 : 5));
    setVisible(!all.isEmpty());
}

} // namespace busbar::ui
