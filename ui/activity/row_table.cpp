#include "ui/activity/row_table.h"

#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>

namespace busbar::ui {

class TextTable::Model : public QAbstractTableModel {
public:
    Model(TextTable* table, std::vector<Column> columns)
        : QAbstractTableModel(table), m_table(table), m_columns(std::move(columns))
    {
    }

    void insert(int first, int count, const std::function<void()>& change)
    {
        beginInsertRows({}, first, first + count - 1);
        change();
        m_count += count;
        endInsertRows();
    }

    void keep(int count, const std::function<void()>& change)
    {
        beginRemoveRows({}, count, m_count - 1);
        change();
        m_count = count;
        endRemoveRows();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_count; }

    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const auto cell = [&] { return m_table->cellAt(index.row(), index.column()); };
        switch (role) {
        case Qt::DisplayRole:
            return cell().text.left(500).simplified();
        case Qt::ToolTipRole:
            return plainToolTip(cell().text);
        case Qt::DecorationRole: {
            const QIcon icon = cell().icon;
            return icon.isNull() ? QVariant() : icon;
        }
        case Qt::ForegroundRole: {
            const std::optional<ui::State> state = cell().state;
            return state ? stateColor(*state) : QVariant();
        }
        default:
            return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal ? m_columns.at(section).title : QVariant();
    }

private:
    TextTable* m_table;
    std::vector<Column> m_columns;
    int m_count = 0;
};

TextTable::TextTable(const QString& objectName, const QString& accessibleName, const std::vector<Column>& columns)
    : m_model(new Model(this, columns))
{
    named(this, objectName, accessibleName);
    setModel(m_model);
    styleTable(this);
    setFrameShape(NoFrame);
    setSelectionMode(SingleSelection);
    setVerticalScrollMode(ScrollPerItem);
    for (int section = 0; const Column& column : columns) {
        if (column.characters == 0) {
            horizontalHeader()->setSectionResizeMode(section, QHeaderView::Stretch);
        } else {
            horizontalHeader()->resizeSection(section, column.characters * fontMetrics().horizontalAdvance('0'));
        }
        ++section;
    }
    rememberLayout(horizontalHeader(), objectName + "Columns");
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &TextTable::selectionMoved);
}

void TextTable::setPlaceholderText(const QString& text)
{
    m_placeholder = text;
    setAccessibleDescription(text);
    viewport()->update();
}

int TextTable::selectedRow() const
{
    return selectionModel()->selectedRows().value(0).row();
}

void TextTable::insertRows(int first, int count, const std::function<void()>& change)
{
    if (count <= 0) {
        return;
    }
    const int top = verticalScrollBar()->value();
    m_model->insert(first, count, change);
    if (first < top) { // Someone who has scrolled down is reading those rows.
        updateGeometries();
        verticalScrollBar()->setValue(top + count);
    }
}

void TextTable::keepRows(int count, const std::function<void()>& change)
{
    if (count < m_model->rowCount({})) {
        if (currentIndex().row() >= count) {
            selectionModel()->clear(); // The view would select a neighbour.
        }
        m_model->keep(count, change);
    }
}

void TextTable::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (m_model->rowCount({}) == 0) {
        QPainter painter(viewport());
        painter.setPen(stateColor(ui::State::Muted));
        painter.drawText(viewport()->rect().adjusted(16, 8, -16, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         m_placeholder);
    }
}

} // namespace busbar::ui
