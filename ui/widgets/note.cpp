#include "ui/widgets/note.h"

#include <QToolButton>

namespace busbar::ui {

Banner* newNote(const QString& objectName)
{
    auto* note = new Banner;
    note->setObjectName(objectName);
    note->findChild<QToolButton*>()->hide();
    return note;
}

} // namespace busbar::ui
