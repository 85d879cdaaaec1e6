#pragma once

#include "tests/ui/explorer.h"

#include <QAbstractItemView>

/// Things that a user does, and sees, in more than one test.
namespace busbar::test {

/// Waits until `actual` equals `expected`, however loaded the machine is.
#define UI_COMPARE(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, busbar::test::uiTimeout)
#define UI_VERIFY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, busbar::test::uiTimeout)

Topology oneQueue(const EntitySettings& settings = {}); ///< Named `work`.
Message textMessage(const QString& id, const QByteArray& body = "hello", const Properties& properties = {});

void retype(QWidget* field, const QString& text);

/// Presses a key on whatever has the focus, so that shortcuts apply.
void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

/// Types a path into the open file dialog and accepts it.
void chooseFile(const Explorer& explorer, const QString& path);

void clickRow(QAbstractItemView* view, int row, Qt::KeyboardModifiers modifiers = {});
QStringList columnOf(const QAbstractItemView* view, int column);
QStringList rowsOf(const QAbstractItemView* view); ///< Each row's cells, joined by spaces.

/// What a screen reader hears for each entity, flow and remote namespace that the tree shows.
QStringList treeRows(const Explorer& explorer);
void clickInTree(const Explorer& explorer, const QString& name);

QString labelText(const Explorer& explorer, const QString& name);
QString bannerText(const Explorer& explorer, const QString& name);
QString questionText(const Explorer& explorer);

} // namespace busbar::test
