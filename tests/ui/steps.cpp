#include "tests/ui/steps.h"

#include "ui/widgets/banner.h"

#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QTreeView>

namespace busbar::test {

Topology oneQueue(const EntitySettings& settings)
{
    return {{{EntityKind::Queue, {"work"}, settings}}};
}

Message textMessage(const QString& id, const QByteArray& body, const Properties& properties)
{
    return {.messageId = id, .properties = properties, .body = Body::fromData(body)};
}

void retype(QWidget* field, const QString& text)
{
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Backspace);
    QTest::keyClicks(field, text);
}

void press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    waitUntil("the focus", [] {
        // Without a window manager, nothing gives the window its focus back when a dialog closes.
        const QWidgetList windows = QApplication::topLevelWidgets();
        const auto plain =
            std::ranges::find_if(windows, [](QWidget* window) { return window->isVisible() && !window->parent(); });
        QWidget* front = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : *plain;
        if (QApplication::activeWindow() != front) {
            front->activateWindow();
        }
        return QApplication::activeWindow() == front && QApplication::focusWidget();
    });
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void chooseFile(const Explorer& explorer, const QString& path)
{
    auto* name = explorer.find<QLineEdit>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
}

void clickRow(QAbstractItemView* view, int row, Qt::KeyboardModifiers modifiers)
{
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers,
                      view->visualRect(view->model()->index(row, 0)).center());
}

QStringList columnOf(const QAbstractItemView* view, int column)
{
    QStringList cells;
    for (int row = 0; row < view->model()->rowCount(); ++row) {
        cells.append(view->model()->index(row, column).data().toString());
    }
    return cells;
}

QStringList rowsOf(const QAbstractItemView* view)
{
    QStringList rows = columnOf(view, 0);
    for (int column = 1; column < view->model()->columnCount(); ++column) {
        const QStringList cells = columnOf(view, column);
        for (int row = 0; row < rows.size(); ++row) {
            rows[row] = (rows[row] + ' ' + cells[row]).trimmed();
        }
    }
    return rows;
}

QStringList treeRows(const Explorer& explorer)
{
    QStringList rows;
    const auto* tree = explorer.find<QTreeView>("entityTree");
    for (QModelIndex row = tree->model()->index(0, 0); row.isValid(); row = tree->indexBelow(row)) {
        if (const QVariant text = row.data(Qt::AccessibleTextRole); text.isValid()) {
            rows.append(text.toString());
        }
    }
    return rows;
}

void clickInTree(const Explorer& explorer, const QString& name)
{
    auto* tree = explorer.find<QTreeView>("entityTree");
    QModelIndex row;
    waitUntil(name + " in the tree", [&] {
        const QAbstractItemModel* model = tree->model();
        row =
            model->match(model->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly | Qt::MatchRecursive).value(0);
        return row.isValid();
    });
    tree->scrollTo(row);
    QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualRect(row).center());
    QCoreApplication::processEvents();
}

QString labelText(const Explorer& explorer, const QString& name)
{
    return explorer.find<QLabel>(name)->text();
}

QString bannerText(const Explorer& explorer, const QString& name)
{
    return explorer.find<ui::Banner>(name)->text();
}

QString questionText(const Explorer& explorer)
{
    return explorer.find<QMessageBox>()->text().simplified();
}

} // namespace busbar::test
