#pragma once

#include <QString>

#include <functional>

class QMessageBox;
class QWidget;

/// Questions that answer through a function, so that no nested event loop runs while they are open.
namespace busbar::ui {

/// A message box without buttons, which deletes itself when closed. Add the buttons, then call open().
QMessageBox* newQuestion(QWidget* parent, const QString& question, const QString& detail);

/// Asks before something is lost. `verb` labels the button that goes on, which is named `confirm`.
void confirm(QWidget* parent, const QString& question, const QString& detail, const QString& verb,
             std::function<void()> proceed);

/// A window for text that is too long for a banner.
void showText(QWidget* parent, const QString& title, const QString& text);

void chooseFileToOpen(QWidget* parent, const QString& title, const QString& filter,
                      std::function<void(const QString& path)> chosen);
void chooseFileToSave(QWidget* parent, const QString& title, const QString& suggestedName,
                      std::function<void(const QString& path)> chosen);

} // namespace busbar::ui
