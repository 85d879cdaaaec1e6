#pragma once

#include <QString>

class QWidget;

namespace busbar::ui {

struct Actions;

void showShortcuts(QWidget* parent, const Actions& actions);

/// `dataFolder` is empty for a broker in memory.
void showAbout(QWidget* parent, const QString& dataFolder);

} // namespace busbar::ui
