#include "ui/activity/trace/related_tree.h"

#include "ui/activity/trace/journey_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>

namespace busbar::ui {

RelatedTree::RelatedTree(QWidget* parent) : QTreeWidget(parent)
{
    named(this, "related", tr("Related messages"));
    setHeaderLabels({tr("Related messages"), tr("Outcome")});
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->resizeSection(1, fontMetrics().horizontalAdvance('0') * 13);
    setFrameShape(NoFrame);
    setUniformRowHeights(true);
    setIndentation(14);
    connect(this, &QTreeWidget::currentItemChanged, this, &RelatedTree::chosen);
}

void RelatedTree::setJourneys(const std::vector<Journey>& journeys)
{
    const QSignalBlocker blocker(this);
    const QString before = chosenId();
    const auto isKnown = [this](const Journey& journey) { return m_items.contains(journey.id); };
    if (std::ranges::count_if(journeys, isKnown) != m_items.size()) {
        clear();
        m_items.clear();
    }
    for (const Journey& journey : journeys) {
        if (!isKnown(journey)) {
            auto* item = new QTreeWidgetItem(m_items.value(journey.parentId, invisibleRootItem()));
            item->setData(0, Qt::UserRole, journey.id);
            item->setExpanded(true);
            m_items.insert(journey.id, item);
        }
        const Fate fate = fateOf(journey);
        QTreeWidgetItem* item = m_items.value(journey.id);
        item->setText(0, nameOf(journey).left(200));
        item->setIcon(0, stateIcon(fate.state));
        item->setToolTip(0, plainToolTip(journey.relation.isEmpty()
                                             ? nameOf(journey)
                                             : tr("%1, related by %2").arg(nameOf(journey), journey.relation)));
        item->setText(1, fate.brief);
        item->setToolTip(1, plainToolTip(fate.sentence));
    }
    const auto matched = std::ranges::find_if(journeys, &Journey::matched);
    QTreeWidgetItem* wanted =
        m_items.value(before, matched == journeys.end() ? topLevelItem(0) : m_items.value(matched->id));
    if (wanted != currentItem()) {
        setCurrentItem(wanted);
    }
}

QString RelatedTree::chosenId() const
{
    return currentItem() ? currentItem()->data(0, Qt::UserRole).toString() : QString();
}

} // namespace busbar::ui
