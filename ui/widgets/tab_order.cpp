#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QFileDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QScrollArea>

namespace busbar::ui {
namespace {

void collectTabStops(QWidget* widget, QWidgetList& stops);

QList<QLayoutItem*> itemsInOrder(const QLayout* layout)
{
    QList<QLayoutItem*> items;
    if (const auto* form = qobject_cast<const QFormLayout*>(layout)) { // It counts its items as they were added.
        for (int row = 0; row < form->rowCount(); ++row) {
            items << form->itemAt(row, QFormLayout::LabelRole) << form->itemAt(row, QFormLayout::FieldRole);
        }
        items.removeAll(nullptr);
    } else {
        for (int index = 0; index < layout->count(); ++index) {
            items << layout->itemAt(index);
        }
    }
    return items;
}

void collectTabStops(const QLayout* layout, QWidgetList& stops)
{
    for (QLayoutItem* item : itemsInOrder(layout)) {
        if (item->widget()) {
            collectTabStops(item->widget(), stops);
        } else if (item->layout()) {
            collectTabStops(item->layout(), stops);
        }
    }
}

void collectTabStops(QWidget* widget, QWidgetList& stops)
{
    if (const auto* area = qobject_cast<QScrollArea*>(widget); area && area->widget()) {
        collectTabStops(area->widget(), stops);
    } else if ((widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy()) {
        stops.append(widget);
    } else if (widget->layout()) {
        collectTabStops(widget->layout(), stops);
    } else { // Splitters and tab widgets place their children themselves.
        QWidgetList children = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
        children.removeIf([](const QWidget* child) { return child->isWindow(); });
        std::ranges::stable_sort(children, {}, [](const QWidget* child) { return std::pair(child->y(), child->x()); });
        for (QWidget* child : children) {
            collectTabStops(child, stops);
        }
    }
}

class TabKeyWatcher : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::KeyPress && watched == QApplication::focusWidget()) {
            const int key = static_cast<QKeyEvent*>(event)->key();
            QWidget* window = QApplication::focusWidget()->window();
            if ((key == Qt::Key_Tab || key == Qt::Key_Backtab) && !qobject_cast<QFileDialog*>(window)) {
                chainTabOrder(window);
            }
        }
        return false;
    }
};

} // namespace

void chainTabOrder(QWidget* container)
{
    QWidgetList stops;
    collectTabStops(container, stops);
    for (qsizetype index = 1; index < stops.size(); ++index) {
        QWidget::setTabOrder(stops[index - 1], stops[index]);
    }
}

void keepTabOrder(QObject* owner)
{
    QCoreApplication::instance()->installEventFilter(new TabKeyWatcher(owner));
}

} // namespace busbar::ui
