#pragma once

#include "model/entity.h"
#include "ui/theme/theme.h"

#include <QIcon>

namespace busbar::ui {

/// `resources/icons/NAME.svg`, tinted when it is painted, so it follows the scheme by itself.
/// Without a state it takes the colour of text.
QIcon icon(const QString& name, std::optional<State> state = {});

QIcon stateIcon(State state); ///< A question mark, an i, a tick, a triangle or a cross, in that state's colour.
QIcon kindIcon(EntityKind kind);
QIcon applicationIcon();

} // namespace busbar::ui
