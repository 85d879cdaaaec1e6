#include "ui/widgets/property_table.h"

#include "ui/widgets/helpers.h"
#include "ui/widgets/property_model.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStyledItemDelegate>

namespace busbar::ui {
namespace {

/// Writes to the model as the user types, so that nothing waits for the editor to close.
class PropertyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem&, const QModelIndex& index) const override
    {
        const auto write = [model = qobject_cast<QTableView*>(this->parent())->model(),
                            cell = QPersistentModelIndex(index)](const QString& text) { model->setData(cell, text); };
        const QString text = index.data(Qt::EditRole).toString();
        if (index.column() == PropertyModel::Type) {
            auto* types = named(new QComboBox(parent), {}, PropertyTable::tr("Type"));
            types->addItems(valueTypeNames());
            types->setCurrentText(text);
            connect(types, &QComboBox::currentTextChanged, types, write);
            return types;
        }
        auto* line =
            named(new QLineEdit(parent), {}, index.model()->headerData(index.column(), Qt::Horizontal).toString());
        line->setMaxLength(std::numeric_limits<int>::max());
        line->setText(text);
        connect(line, &QLineEdit::textEdited, line, write);
        return line;
    }

    void setEditorData(QWidget*, const QModelIndex&) const override {}
    void setModelData(QWidget*, QAbstractItemModel*, const QModelIndex&) const override {}
};

} // namespace

PropertyTable::PropertyTable(Mode mode, QWidget* parent) : QTableView(parent), m_model(new PropertyModel(this))
{
    const bool editable = mode == Mode::Edit;
    m_model->reset({}, editable);
    setModel(m_model);
    setItemDelegate(new PropertyDelegate(this));
    styleTable(this);
    named(this, "properties", tr("Properties"));
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectItems);
    setEditTriggers(DoubleClicked | EditKeyPressed | AnyKeyPressed);
    setColumnHidden(PropertyModel::Remove, !editable);

    QHeaderView* header = horizontalHeader();
    const int character = fontMetrics().averageCharWidth();
    header->setMinimumSectionSize(24);
    header->resizeSection(PropertyModel::Name, 18 * character);
    header->resizeSection(PropertyModel::Type, fontMetrics().horizontalAdvance("timespan") + 2 * character + 4);
    header->resizeSection(PropertyModel::Remove, 28);
    header->setSectionResizeMode(PropertyModel::Text, QHeaderView::Stretch);
    header->setSectionResizeMode(PropertyModel::Remove, QHeaderView::Fixed);

    connect(m_model, &PropertyModel::edited, this, &PropertyTable::edited);
    connect(this, &QTableView::clicked, this, [this, editable](const QModelIndex& index) {
        if (index.column() == PropertyModel::Remove) {
            m_model->remove(index.row());
        } else if (editable && state() != EditingState) {
            edit(index);
        }
    });
}

void PropertyTable::setProperties(const Properties& properties)
{
    m_model->reset(properties, m_model->isEditable());
}

Properties PropertyTable::properties() const
{
    return m_model->properties();
}

void PropertyTable::guessTypes(const rules::Vocabulary& vocabulary)
{
    m_model->guessTypes(vocabulary);
}

void PropertyTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Delete)) {
        m_model->remove(currentIndex().row());
    } else if (event->matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(currentIndex().data(Qt::EditRole).toString());
    } else {
        QTableView::keyPressEvent(event);
    }
}

QModelIndex PropertyTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    const QModelIndex target = QTableView::moveCursor(action, modifiers);
    if (target.column() != PropertyModel::Remove) {
        return target;
    }
    return action == MoveNext ? m_model->index(target.row() + 1, PropertyModel::Name)
                              : target.siblingAtColumn(PropertyModel::Text);
}

} // namespace busbar::ui
