#include "ui/messages/message_table.h"

#include "ui/messages/message_model.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

namespace busbar::ui {

MessageTable::MessageTable(MessageModel& model, QWidget* parent) : QTableView(parent), m_model(model)
{
    named(this, "messageTable", tr("Messages"));
    setModel(&model);
    styleTable(this);
    setFrameShape(NoFrame);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    horizontalHeader()->setStretchLastSection(true);

    const QStringList widest{"0000000",          "2000-00-00 00:00", "Scheduled",    "MaxDeliveryCountExceeded",
                             "0000000000000000", "00000000000000",   "000000000000", "2000-00-00 00:00",
                             "Deliveries",       "000.0 KB"};
    for (int column = 0; column < widest.size(); ++column) {
        setColumnWidth(column, fontMetrics().horizontalAdvance(widest[column]) + 16);
    }
    rememberLayout(horizontalHeader(), "messageColumns");

    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &MessageTable::reportRowsInView);
    connect(&model, &MessageModel::pageRead, this, &MessageTable::reportRowsInView);
    connect(&model, &MessageModel::pageRead, this, &MessageTable::chooseColumns);
}

std::vector<qint64> MessageTable::selectedSequenceNumbers() const
{
    std::set<qint64> numbers;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            numbers.insert(m_model.at(row).stamp.sequenceNumber);
        }
    }
    return {numbers.begin(), numbers.end()};
}

void MessageTable::reportRowsInView()
{
    const int first = verticalScrollBar()->value();
    m_model.setRowsInView(first, first + (viewport()->height() / verticalHeader()->defaultSectionSize()));
}

void MessageTable::chooseColumns()
{
    const bool deadLetters = m_model.source().subQueue != SubQueue::Main;
    setColumnHidden(MessageModel::Reason, !deadLetters);
    setColumnHidden(MessageModel::Status, deadLetters);
    for (const auto column : {MessageModel::Subject, MessageModel::Session, MessageModel::Scheduled}) {
        setColumnHidden(column, !m_model.hasValuesIn(column));
    }
}

void MessageTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    reportRowsInView();
}

void MessageTable::keyPressEvent(QKeyEvent* event)
{
    if (!event->matches(QKeySequence::Copy)) {
        QTableView::keyPressEvent(event);
        return;
    }
    QStringList lines;
    for (const qint64 number : selectedSequenceNumbers()) {
        QStringList cells;
        for (int column = 0; column < MessageModel::ColumnCount; ++column) {
            if (!isColumnHidden(column)) {
                cells.append(m_model.index(*m_model.rowOf(number), column).data().toString().simplified());
            }
        }
        lines.append(cells.join('\t'));
    }
    QApplication::clipboard()->setText(lines.join('\n'));
}

QModelIndex MessageTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    // Whole rows are selected, so Home and End go to the first and last row, not along the row.
    if (action == MoveHome || action == MoveEnd) {
        return m_model.index(action == MoveHome ? 0 : m_model.rowCount() - 1, 0);
    }
    return QTableView::moveCursor(action, modifiers);
}

void MessageTable::rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last)
{
    // Keep the same messages in view when receivers take those above them.
    const int top = verticalScrollBar()->value();
    verticalScrollBar()->setValue(top - std::clamp(top - first, 0, last - first + 1));
    QTableView::rowsAboutToBeRemoved(parent, first, last);
}

} // namespace busbar::ui
