#pragma once

#include <QStringList>

class QWidget;

namespace busbar::test {

/// Text that a careless label, tooltip, button or QString::arg() would change. flawsOf() knows it wherever it shows.
inline constexpr const char* markupText = "<b>R&D</b> %1";

/// What is wrong with the visible parts of a window and its open dialogs, a line each. All of this must hold:
/// - Each control has an accessible name, takes the focus by Tab, and gives it up again.
/// - No key or mnemonic has two meanings at once.
/// - Nothing is clipped, and a window has a title and fits a screen of 1280×720.
/// - `markupText` shows as it is.
QStringList flawsOf(QWidget& window);

/// Fails the current test with the window's flaws, if it has any.
void audit(QWidget& window);

} // namespace busbar::test
