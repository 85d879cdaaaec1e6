#pragma once

#include "ui/widgets/banner.h"

namespace busbar::ui {

/// A banner that is part of a form, and so cannot be dismissed.
Banner* newNote(const QString& objectName);

} // namespace busbar::ui
