#include "ui/rules/routing/diagram.h"

#include "ui/rules/routing/lane_painter.h"
#include "ui/widgets/helpers.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace busbar::ui {
namespace {

class LaneDelegate : public QStyledItemDelegate {
public:
    LaneDelegate(const Lanes& lanes, QObject* parent) : QStyledItemDelegate(parent), m_lanes(lanes) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override
    {
        return {0, LaneLayout::height(m_lanes, option.fontMetrics)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        LanePainter(*painter, m_lanes, option.palette, option.font)
            .drawLane(option.rect, index.row(), option.state.testFlag(QStyle::State_Selected));
        painter->restore();
    }

private:
    const Lanes& m_lanes;
};

class DiagramHead : public QWidget {
public:
    DiagramHead(const Lanes& lanes, QWidget* parent) : QWidget(parent), m_lanes(lanes) {}

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), palette().base());
        LanePainter(painter, m_lanes, palette(), font()).drawHead(rect());
    }

private:
    const Lanes& m_lanes;
};

} // namespace

Diagram::Diagram(Lanes& lanes, QWidget* parent)
    : QListView(parent), m_lanes(lanes), m_head(new DiagramHead(lanes, this))
{
    named(this, "routingDiagram", tr("Routing diagram"));
    setModel(&lanes);
    setItemDelegate(new LaneDelegate(lanes, this));
    setFrameShape(NoFrame);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(0, 2 * fontMetrics().height() + 30, 0, 0);
}

const Lane* Diagram::selectedLane() const
{
    const QModelIndexList selected = selectedIndexes();
    return selected.isEmpty() ? nullptr : &m_lanes.at(selected.front().row());
}

void Diagram::redraw()
{
    m_head->update();
    viewport()->update();
}

void Diagram::revealLitLane()
{
    QModelIndex first;
    for (int row = m_lanes.lastLitRow().value_or(-1); row >= 0; --row) {
        if (m_lanes.isLit(m_lanes.at(row))) {
            first = m_lanes.index(row);
            if (viewport()->rect().contains(visualRect(first))) {
                return;
            }
        }
    }
    scrollTo(first, PositionAtCenter);
}

void Diagram::updateGeometries()
{
    QListView::updateGeometries();
    m_head->setGeometry(0, 0, viewport()->width(), viewportMargins().top());
}

void Diagram::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QListView::selectionChanged(selected, deselected);
    emit laneSelected();
}

void Diagram::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (!index.isValid()) {
        return;
    }
    const Lane& lane = m_lanes.at(index.row());
    const LaneLayout layout(m_lanes, visualRect(index));
    const EntityInfo* subscription = m_lanes.subscriptionInfo(lane);
    if (!subscription || !lane.first || event->pos().x() < layout.subscription.left()) {
        openRule(lane);
    } else if (event->pos().x() < layout.forward.left()) {
        emit opened({subscription->description.address, Tab::Messages});
    } else if (const EntityInfo* target = m_lanes.forwardInfo(m_lanes.forwardOf(lane).target)) {
        emit opened({target->description.address});
    }
}

void Diagram::keyPressEvent(QKeyEvent* event)
{
    if (selectedLane() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        openRule(*selectedLane());
    } else if (selectedLane() && event->key() == Qt::Key_Escape) {
        clearSelection();
    } else {
        QListView::keyPressEvent(event);
    }
}

void Diagram::openRule(const Lane& lane)
{
    if (lane.kind == Lane::Kind::Unmatched) {
        emit unmatchedOpened();
    } else if (const EntityInfo* subscription = m_lanes.subscriptionInfo(lane)) {
        const bool isRule = lane.kind == Lane::Kind::Rule;
        const Destination destination{subscription->description.address, Tab::Rules,
                                      isRule ? m_lanes.topic().rule({*lane.subscription, lane.rule}).name()
                                             : QString()};
        emit opened(destination);
    }
}

} // namespace busbar::ui
