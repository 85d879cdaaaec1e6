#include "ui/entities/entity_tree.h"

#include "ui/widgets/helpers.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace busbar::ui {
namespace {

/// What stands at the right of a row, from right to left.
std::vector<std::pair<QString, State>> badgesOf(const QModelIndex& index)
{
    std::vector<std::pair<QString, State>> badges;
    for (const auto& [role, state] : {std::pair{TreeModel::MessagesRole, State::Muted},
                                      {TreeModel::DeadLettersRole, State::Error},
                                      {TreeModel::UnmatchedRole, State::Warning}}) {
        if (const qint64 count = index.data(role).toLongLong(); count > 0) {
            badges.emplace_back(formatCount(count), state);
        }
    }
    if (index.data(TreeModel::ReadOnlyRole).toBool()) {
        badges.emplace_back(EntityTree::tr("read-only"), State::Info);
    } else if (index.data(TreeModel::UnlockedRole).toBool()) {
        badges.emplace_back(EntityTree::tr("unlocked"), State::Error);
    }
    return badges;
}

/// Draws messages as a plain number, and anything else as a tinted badge.
class BadgeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        if (selected) {
            painter->fillRect(option.rect, option.palette.highlight());
        }
        painter->setRenderHint(QPainter::Antialiasing);
        QStyleOptionViewItem name = option;
        name.state.setFlag(QStyle::State_HasFocus, false);
        name.rect.setRight(option.rect.right() - 6);
        for (const auto& [text, state] : badgesOf(index)) {
            QRect badge = name.rect.adjusted(0, 4, 0, -4);
            badge.setLeft(badge.right() - option.fontMetrics.horizontalAdvance(text) - 10);
            if (state != State::Muted) {
                painter->setPen(Qt::NoPen);
                painter->setBrush(stateBackground(state));
                painter->drawRoundedRect(badge, 7, 7);
            }
            painter->setPen(selected && state == State::Muted ? option.palette.highlightedText().color()
                                                              : stateColor(state));
            painter->drawText(badge, Qt::AlignCenter, text);
            name.rect.setRight(badge.left() - 2);
        }
        painter->restore();
        QStyledItemDelegate::paint(painter, name, index);
        if (option.state.testFlag(QStyle::State_HasFocus)) { // Around the whole row.
            QStyleOptionFocusRect ring;
            ring.rect = option.rect;
            ring.rect.setLeft(0);
            ring.palette = option.palette;
            ring.state = option.state | QStyle::State_Item;
            option.widget->style()->drawPrimitive(QStyle::PE_FrameFocusRect, &ring, painter, option.widget);
        }
    }
};

} // namespace

EntityTree::EntityTree(QWidget* parent) : QTreeView(parent), m_rows(new TreeModel(this))
{
    named(this, "entityTree", tr("Entities"));
    setModel(m_rows);
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setUniformRowHeights(true);
    setIndentation(14);
    setTextElideMode(Qt::ElideMiddle);
    setItemDelegate(new BadgeDelegate(this));

    connect(m_rows, &TreeModel::repaintNeeded, viewport(), qOverload<>(&QWidget::update));
    connect(m_rows, &TreeModel::modelAboutToBeReset, this, [this] { m_scrolled = verticalScrollBar()->value(); });
    connect(m_rows, &TreeModel::modelReset, this, &EntityTree::restoreView);
    connect(this, &QTreeView::collapsed, this,
            [this](const QModelIndex& index) { m_collapsed.insert(m_rows->keyOf(index)); });
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) {
        if (!m_updating) {
            m_collapsed.remove(m_rows->keyOf(index));
        }
    });
}

QItemSelectionModel::SelectionFlags EntityTree::selectionCommand(const QModelIndex& index, const QEvent*) const
{
    // The selection marks what the window shows, so no click may clear it.
    return index.isValid() ? QItemSelectionModel::ClearAndSelect : QItemSelectionModel::NoUpdate;
}

void EntityTree::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QTreeView::selectionChanged(selected, deselected);
    if (!m_updating && !selected.isEmpty()) {
        m_place = m_rows->placeOf(selected.first().topLeft());
        emit chosen(m_place);
    }
}

void EntityTree::select(const Place& place)
{
    const QScopedValueRollback updating(m_updating, true);
    m_place = place;
    // A heading such as Queues shows the overview too, and may stay current.
    const QModelIndex wanted = m_rows->indexOf(place);
    if (wanted != m_rows->indexOf(m_rows->placeOf(currentIndex())) || !selectionModel()->hasSelection()) {
        selectionModel()->setCurrentIndex(wanted, QItemSelectionModel::ClearAndSelect);
    }
}

void EntityTree::restoreView()
{
    const QScopedValueRollback updating(m_updating, true);
    scheduleDelayedItemsLayout(); // One layout for all, not one for each row that opens.
    for (const QModelIndex& index : m_rows->parentRows()) {
        if (m_collapsed.isEmpty() || m_rows->isFiltered() || !m_collapsed.contains(m_rows->keyOf(index))) {
            expand(index);
        }
    }
    executeDelayedItemsLayout();
    setAutoScroll(false);
    select(m_place);
    setAutoScroll(true);
    verticalScrollBar()->setValue(m_scrolled);
}

void EntityTree::chooseFirstMatch()
{
    if (const QModelIndex first = m_rows->firstMatch(); first.isValid()) {
        setCurrentIndex(first);
    }
    setFocus();
}

} // namespace busbar::ui
