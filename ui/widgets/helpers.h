#pragma once

#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>

#include <optional>

class QHeaderView;
class QSplitter;
class QTableView;
class QToolButton;

/// Small things that keep every page alike.
namespace busbar::ui {

/// A label that never reads its text as markup. With a state, it keeps that state's colour. Squeezed, it ends in `…`.
QLabel* plainLabel(const QString& text = {}, std::optional<State> state = {});
QLabel* headingLabel(const QString& text = {}, double scale = 1);

QWidget* separatorLine(); ///< Horizontal, one pixel.

/// A tooltip that shows `text` as it is, shortened if it is very long.
QString plainToolTip(const QString& text);

/// For menus, buttons and tabs, which would take `&` for a mnemonic and what follows a tab for a shortcut.
QString withoutMnemonics(QString text);

QString formatCount(qint64 count);                  ///< `1,240`
QString countOf(qint64 count, const QString& noun); ///< `1 message`, `1,240 messages`

/// A flat button; `name` is its tooltip and accessible name.
QToolButton* iconButton(const QString& iconName, const QString& name);
QToolButton* textButton(const QString& iconName, const QString& text, const QString& toolTip = {}); ///< Flat too.
QToolButton* actionButton(QAction* action); ///< A flat button with the action's icon and text.

/// Names a widget for tests and for screen readers, and returns it.
template <typename Widget>
Widget* named(Widget* widget, const QString& objectName, const QString& accessibleName)
{
    widget->setObjectName(objectName);
    widget->setAccessibleName(accessibleName);
    return widget;
}

/// A layout without margins or spacing, for nesting.
template <typename Layout>
Layout* tightLayout(QWidget* parent = nullptr)
{
    auto* layout = new Layout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    return layout;
}

/// A frameless area that scrolls `content` when it does not fit.
QWidget* scrolling(QWidget* content);

/// Makes Tab visit the widgets of `container` in the order of its layouts, however late they were added.
void chainTabOrder(QWidget* container);

/// Does that for any window or dialog in which Tab is pressed, for as long as `owner` lives.
void keepTabOrder(QObject* owner);

/// Striped, single-line rows that are selected whole; no grid and no row numbers.
void styleTable(QTableView* table);

/// Restores the sizes from the settings now, and stores them when the user drags. Call once it has its children.
void rememberLayout(QSplitter* splitter, const QString& key);
void rememberLayout(QHeaderView* header, const QString& key);

} // namespace busbar::ui
