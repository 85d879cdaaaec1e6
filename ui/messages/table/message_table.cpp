#include "ui/messages/table/message_table.h"

#include "ui/messages/table/message_model.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScrollBar>

namespace busbar::ui {
namespace {

/// Whether the rows in memory would hold that number if it were in the list.
bool spans(const MessageRows& rows, qint64 number)
{
    const int row = rows.firstRowFrom(number);
    return rows.rowOf(number) ||
           ((row > rows.first || rows.first == 0) && (row < rows.end() || rows.end() == rows.count));
}

/// Copied rows end up in spreadsheets, which would run a cell that starts like a formula, even within quotes.
QString asSpreadsheetText(const QString& cell)
{
    static const QRegularExpression formula(R"(\A(?![-+]?\d+(\.\d+)?\z)[-+=@"])");
    return cell.contains(formula) ? '\'' + cell : cell;
}

} // namespace

MessageTable::MessageTable(MessageModel& model, QWidget* parent) : QTableView(parent), m_model(model)
{
    named(this, "messageTable", tr("Messages"));
    setModel(&model);
    styleTable(this);
    setFrameShape(NoFrame);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    horizontalHeader()->setSectionsClickable(false);

    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &MessageTable::reportRowsInView);
    connect(&model, &MessageModel::rowsAboutToBeRead, this, &MessageTable::noteTop);
    connect(&model, &MessageModel::rowsRead, this, &MessageTable::followRows);
    connect(&model, &MessageModel::columnsInserted, this, &MessageTable::paintPicks, Qt::QueuedConnection);
    connect(&model, &MessageModel::arrived, this, &MessageTable::goTo);
    connect(&model, &MessageModel::modelReset, this, [this] {
        m_picks.clear();
        m_current.reset();
        m_pending.reset();
    });
}

qint64 MessageTable::pickedCount() const
{
    if (m_picks.isAll()) {
        return m_model.tally() ? m_model.tally()->matches : m_model.rowCount();
    }
    return m_pending ? 0 : m_picks.count();
}

MessageSelection MessageTable::picked() const
{
    MessageSelection selection = m_model.selection();
    if (!m_picks.isAll()) {
        std::vector<NumberRange> ranges = m_picks.ranges();
        if (selection.sequenceNumbers && !ranges.empty()) { // The list starts at a number.
            ranges.front().first = std::max(ranges.front().first, selection.sequenceNumbers->front().first);
        }
        selection.sequenceNumbers = ranges;
    }
    return selection;
}

const BrowsedMessage* MessageTable::current() const
{
    return m_model.rows().at(m_model.rows().rowOf(m_current.value_or(-1)).value_or(-1));
}

bool MessageTable::isCurrentGone() const
{
    return m_current && !current() && spans(m_model.rows(), *m_current);
}

void MessageTable::pickNext()
{
    if (m_model.rowCount() > 0 && !m_pending) {
        pick(std::min(m_model.rows().firstRowFrom(m_current.value_or(0)), m_model.rowCount() - 1));
    }
}

void MessageTable::selectAll()
{
    m_picks.pickAll(m_model.tally() ? m_model.tally()->matches : m_model.rowCount());
    paintPicks();
}

void MessageTable::pick(int row, Qt::KeyboardModifiers modifiers)
{
    const MessageRows& rows = m_model.rows();
    m_pending.reset();
    if (!rows.at(row)) {
        m_pending = {row, modifiers};
        emit picksChanged();
        return;
    }
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        m_picks.extendTo(rows, row);
    } else if (modifiers.testFlag(Qt::ControlModifier)) {
        m_picks.toggle(rows, row);
    } else {
        m_picks.pickOnly(rows, row);
    }
    m_current = numberOf(*rows.at(row));
    paintPicks();
}

void MessageTable::noteTop()
{
    m_topRow = verticalScrollBar()->value();
    const BrowsedMessage* top = m_model.rows().at(m_topRow);
    m_topNumber = top && m_topRow > 0 ? std::optional(numberOf(*top)) : std::nullopt;
}

void MessageTable::followRows()
{
    const MessageRows& rows = m_model.rows();
    const int shift = m_topNumber && spans(rows, *m_topNumber) ? rows.firstRowFrom(*m_topNumber) - m_topRow : 0;
    updateGeometries();
    verticalScrollBar()->setValue(m_topRow + shift);
    m_picks.follow(rows, shift);
    if (m_pending && rows.count > 0) {
        pick(std::clamp(m_pending->row + shift, 0, rows.count - 1), m_pending->modifiers);
    } else {
        m_pending.reset();
        paintPicks();
    }
    viewport()->update();
    reportRowsInView();
}

void MessageTable::paintPicks()
{
    const MessageRows& rows = m_model.rows();
    QItemSelection selection;
    for (const NumberRange& range : m_picks.ranges()) {
        const int first = rows.firstRowFrom(range.first);
        const int end = rows.firstRowFrom(range.last) + static_cast<int>(rows.rowOf(range.last).has_value());
        if (first < end) {
            selection.select(m_model.index(first, 0), m_model.index(end - 1, m_model.columnCount() - 1));
        }
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (m_current && spans(rows, *m_current)) {
        setAutoScroll(false); // The user may be reading elsewhere.
        selectionModel()->setCurrentIndex(m_model.index(std::min(rows.firstRowFrom(*m_current), rows.count - 1), 0),
                                          QItemSelectionModel::NoUpdate);
        setAutoScroll(true);
    }
    emit picksChanged();
}

void MessageTable::goTo(qint64 sequenceNumber)
{
    if (m_model.rowCount() > 0) {
        const int row = std::min(m_model.rows().firstRowFrom(sequenceNumber), m_model.rowCount() - 1);
        pick(row);
        scrollTo(m_model.index(row, 0), PositionAtCenter);
    }
}

void MessageTable::reportRowsInView()
{
    const int first = verticalScrollBar()->value();
    m_model.setRowsInView(first, first + (viewport()->height() / verticalHeader()->defaultSectionSize()));
}

void MessageTable::copyRows() const
{
    const MessageRows& rows = m_model.rows();
    QStringList lines;
    for (int row = rows.first; row < rows.end(); ++row) {
        if (!m_picks.contains(numberOf(*rows.at(row)))) {
            continue;
        }
        QStringList cells;
        for (int place = 0; place < m_model.columnCount(); ++place) {
            if (const int column = horizontalHeader()->logicalIndex(place); !isColumnHidden(column)) {
                cells.append(asSpreadsheetText(m_model.index(row, column).data().toString().simplified()));
            }
        }
        lines.append(cells.join('\t'));
    }
    if (lines.size() < pickedCount()) {
        lines.append(tr("… and %1 more; export them to have them all").arg(formatCount(pickedCount() - lines.size())));
    }
    QApplication::clipboard()->setText(lines.join('\n'));
}

QItemSelectionModel::SelectionFlags MessageTable::selectionCommand(const QModelIndex&, const QEvent*) const
{
    return QItemSelectionModel::NoUpdate;
}

QModelIndex MessageTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    // Whole rows are picked, so Home and End go to the first and last row, not along the row.
    if (action == MoveHome || action == MoveEnd) {
        return m_model.index(action == MoveHome ? 0 : m_model.rowCount() - 1, 0);
    }
    return QTableView::moveCursor(action, modifiers);
}

void MessageTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy)) {
        copyRows();
    } else if (event->key() == Qt::Key_Space && currentIndex().isValid()) {
        pick(currentIndex().row(), event->modifiers());
    } else {
        const int before = currentIndex().row();
        QTableView::keyPressEvent(event);
        const bool onlyMoves =
            event->modifiers() == Qt::ControlModifier && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down);
        if (currentIndex().row() != before && !onlyMoves) {
            pick(currentIndex().row(), event->modifiers() & Qt::ShiftModifier);
        }
    }
}

void MessageTable::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (index.isValid() && (event->button() == Qt::LeftButton || !selectionModel()->isSelected(index))) {
        pick(index.row(), event->modifiers());
    }
}

void MessageTable::mouseMoveEvent(QMouseEvent* event)
{
    const int row = rowAt(event->pos().y());
    if (event->buttons() == Qt::LeftButton && row >= 0 && row != currentIndex().row()) {
        pick(row, Qt::ShiftModifier);
    }
}

void MessageTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    reportRowsInView();
}

} // namespace busbar::ui
