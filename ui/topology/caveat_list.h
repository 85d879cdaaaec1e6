#pragma once

#include "ui/widgets/note_list.h"

namespace busbar::ui {

/// What an import or export assumes, changes or cannot do. Hidden while there is nothing to say.
class CaveatList : public NoteList {
    Q_OBJECT

public:
    explicit CaveatList(QWidget* parent = nullptr);

    void setCaveats(const QStringList& errors, const QStringList& warnings);
};

} // namespace busbar::ui
