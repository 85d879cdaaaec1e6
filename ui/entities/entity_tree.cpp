#include "ui/entities/entity_tree.h"

#include "ui/entities/entity_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include <numeric>

namespace busbar::ui {
namespace {

enum CountRole { MessagesRole = Qt::UserRole, DeadLettersRole, UnmatchedRole };

/// Reads the catalog when it is painted, so a change of counts costs only the rows in view.
class EntityItem : public QTreeWidgetItem {
public:
    EntityItem(const Catalog& catalog, const EntityDescription& entity)
        : QTreeWidgetItem({entity.address.isSubscription() ? entity.address.subscription : entity.address.name},
                          UserType),
          m_catalog(catalog), m_address(entity.address)
    {
        setIcon(0, kindIcon(entity.kind));
    }

    const Address& address() const { return m_address; }

    QVariant data(int column, int role) const override
    {
        const EntityInfo* entity = m_catalog.find(m_address);
        if (!entity) {
            return QTreeWidgetItem::data(column, role);
        }
        const EntitySettings& settings = entity->description.settings;
        const auto summary = [&] {
            return shortName(m_address) + ": " + (QStringList(describeCounts(*entity)) + traitsOf(settings)).join(", ");
        };
        switch (role) {
        case MessagesRole:
            return waitingMessages(entity->counts);
        case DeadLettersRole:
            return allDeadLetters(entity->counts);
        case UnmatchedRole:
            return droppedMessages(*entity);
        case Qt::AccessibleTextRole:
            return summary();
        case Qt::ToolTipRole:
            return plainToolTip(summary());
        case Qt::DecorationRole:
            return settings.status == EntityStatus::Active ? QTreeWidgetItem::data(column, role)
                                                           : ui::icon("circle-pause", State::Warning);
        default:
            return QTreeWidgetItem::data(column, role);
        }
    }

private:
    const Catalog& m_catalog;
    Address m_address;
};

Address addressOf(const QTreeWidgetItem* item)
{
    return item->type() == QTreeWidgetItem::UserType ? static_cast<const EntityItem*>(item)->address() : Address();
}

/// Draws the counts at the right: messages as a plain number, trouble as a tinted badge.
class CountsDelegate : public QStyledItemDelegate {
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
        for (const auto& [role, state] : {std::pair{MessagesRole, State::Muted},
                                          {DeadLettersRole, State::Error},
                                          {UnmatchedRole, State::Warning}}) {
            const qint64 count = index.data(role).toLongLong();
            if (count == 0) {
                continue;
            }
            const QString text = formatCount(count);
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
    }
};

} // namespace

EntityTree::EntityTree(const QString& namespaceName, const Catalog& catalog, QWidget* parent)
    : QTreeWidget(parent), m_catalog(catalog), m_root(new QTreeWidgetItem(this, {namespaceName})),
      m_queues(new QTreeWidgetItem(this, {tr("Queues")})), m_topics(new QTreeWidgetItem(this, {tr("Topics")}))
{
    named(this, "entityTree", tr("Entities"));
    setHeaderHidden(true);
    setFrameShape(NoFrame);
    setUniformRowHeights(true);
    setIndentation(16);
    setTextElideMode(Qt::ElideMiddle);
    setItemDelegate(new CountsDelegate(this));
    setContextMenuPolicy(Qt::ActionsContextMenu);
    m_root->setIcon(0, icon("server"));
    for (QTreeWidgetItem* group : {m_queues, m_topics}) {
        QFont bold = font();
        bold.setWeight(QFont::DemiBold);
        group->setFont(0, bold);
        group->setExpanded(true);
        group->setHidden(true);
    }
    setCurrentItem(m_root);

    connect(&catalog, &Catalog::changed, this, &EntityTree::follow);
    connect(this, &QTreeWidget::currentItemChanged, this, &EntityTree::announce);
}

QItemSelectionModel::SelectionFlags EntityTree::selectionCommand(const QModelIndex& index, const QEvent*) const
{
    // The selection marks what the window shows, so no click may clear it.
    return index.isValid() ? QItemSelectionModel::ClearAndSelect : QItemSelectionModel::NoUpdate;
}

void EntityTree::announce(const QTreeWidgetItem* item)
{
    if (item && !m_updating) {
        emit chosen(addressOf(item));
    }
}

void EntityTree::select(const Address& entity)
{
    const QScopedValueRollback updating(m_updating, true);
    if (!currentItem() || addressOf(currentItem()) != entity) {
        setCurrentItem(m_items.value(entity.key(), m_root));
    }
}

void EntityTree::follow(const CatalogChange& change)
{
    const QScopedValueRollback updating(m_updating, true);
    for (const Address& address : change.removed) {
        const QTreeWidgetItem* item = m_items.take(address.key());
        const bool wentWithItsTopic = address.isSubscription() && !m_items.contains(address.topic().key());
        if (!wentWithItsTopic) {
            delete item;
        }
    }
    for (const Address& address : change.added) {
        insert(m_catalog.find(address)->description);
    }
    if (!change.added.empty() || !change.removed.empty()) {
        applyFilter();
    }
    viewport()->update();
}

void EntityTree::insert(const EntityDescription& entity)
{
    if (m_items.contains(entity.address.key())) {
        return;
    }
    QTreeWidgetItem* parent = entity.kind == EntityKind::Queue ? m_queues : m_topics;
    if (entity.address.isSubscription()) {
        const EntityInfo* topic = m_catalog.find(entity.address.topic());
        if (!topic) {
            return;
        }
        insert(topic->description);
        parent = m_items.value(topic->description.address.key());
    }

    auto* item = new EntityItem(m_catalog, entity);
    const QString name = item->text(0);
    int first = 0;
    for (int end = parent->childCount(); first < end;) {
        const int middle = std::midpoint(first, end);
        if (parent->child(middle)->text(0).compare(name, Qt::CaseInsensitive) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    scheduleDelayedItemsLayout(); // One layout for the whole change, not one for each row.
    parent->insertChild(first, item);
    m_items.insert(entity.address.key(), item);
    if (entity.kind == EntityKind::Topic) {
        item->setExpanded(true);
    }
}

void EntityTree::setFilter(const QString& text)
{
    m_filter = text;
    applyFilter();
    if (!text.isEmpty()) {
        expandAll();
    }
}

void EntityTree::applyFilter()
{
    const QScopedValueRollback updating(m_updating, true);
    const std::function<bool(QTreeWidgetItem*)> show = [&](QTreeWidgetItem* item) {
        bool shown = item->type() == QTreeWidgetItem::UserType && matchesQuery(addressOf(item), m_filter);
        for (int child = 0; child < item->childCount(); ++child) {
            shown = show(item->child(child)) || shown;
        }
        if (item->isHidden() == shown) {
            item->setHidden(!shown);
        }
        return shown;
    };
    const bool anyQueue = show(m_queues);
    const bool anyTopic = show(m_topics);
    emit filtered(!m_filter.isEmpty() && !anyQueue && !anyTopic);
}

void EntityTree::chooseFirstMatch()
{
    for (QTreeWidgetItem* item = itemBelow(m_root); item; item = itemBelow(item)) {
        if (item->type() == QTreeWidgetItem::UserType && matchesQuery(addressOf(item), m_filter)) {
            setCurrentItem(item);
            break;
        }
    }
    setFocus();
}

} // namespace busbar::ui
