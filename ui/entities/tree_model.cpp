#include "ui/entities/tree_model.h"

#include "ui/entities/entity_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

QVariant summaryData(int role, const QString& summary)
{
    return role == Qt::ToolTipRole ? plainToolTip(summary) : summary;
}

QVariant namespaceData(const Connection& connection, int role)
{
    const bool readOnly = !connection.broker().whyNot(client::Capability::Write).isEmpty();
    switch (role) {
    case Qt::DecorationRole:
        return connection.remote() ? icon("cloud", State::Info) : icon("server");
    case TreeModel::ReadOnlyRole:
        return readOnly;
    case TreeModel::UnlockedRole:
        return connection.remote() && !readOnly;
    case Qt::ToolTipRole:
    case Qt::AccessibleTextRole:
        if (connection.remote()) {
            const QString form =
                readOnly ? TreeModel::tr("%1: remote, read-only") : TreeModel::tr("%1: remote, unlocked");
            return summaryData(role, form.arg(connection.name()));
        }
        return {};
    default:
        return {};
    }
}

QVariant entityData(const EntityInfo& entity, int role)
{
    const EntityDescription& description = entity.description;
    switch (role) {
    case TreeModel::MessagesRole:
        return waitingMessages(entity.counts);
    case TreeModel::DeadLettersRole:
        return allDeadLetters(entity.counts);
    case TreeModel::UnmatchedRole:
        return droppedMessages(entity);
    case Qt::AccessibleTextRole:
    case Qt::ToolTipRole:
        return summaryData(role, shortName(description.address) + ": " +
                                     (QStringList(describeCounts(entity)) + traitsOf(description.settings)).join(", "));
    case Qt::DecorationRole:
        return description.settings.status == EntityStatus::Active ? kindIcon(description.kind)
                                                                   : icon("circle-pause", State::Warning);
    default:
        return {};
    }
}

QVariant sectionData(Section section, const Branch* branch, int role)
{
    if (role == Qt::DecorationRole) {
        constexpr std::array icons{"server", "route", "workflow", "radio-tower"};
        return icon(icons.at(static_cast<size_t>(section)), branch ? branch->state : std::nullopt);
    }
    const bool wantsSummary = role == Qt::ToolTipRole || role == Qt::AccessibleTextRole;
    return branch && wantsSummary ? summaryData(role, branch->name + ": " + branch->summary) : QVariant();
}

} // namespace

QString sectionName(Section section)
{
    return QStringList{TreeModel::tr("Entities"), TreeModel::tr("Trace"), TreeModel::tr("Flows"), "PubSub"}.at(
        static_cast<int>(section));
}

TreeModel::TreeModel(QObject* parent) : QAbstractItemModel(parent) {}

void TreeModel::add(const Connection& connection)
{
    m_sources.push_back({&connection, {}});
    connect(&connection.broker(), &client::Namespace::capabilitiesChanged, this, &TreeModel::repaintNeeded);
    connect(&connection.catalog(), &Catalog::changed, this, [this](const CatalogChange& change) {
        if (change.added.empty() && change.removed.empty()) {
            emit repaintNeeded();
        } else {
            rebuild();
        }
    });
    rebuild();
}

void TreeModel::remove(const Connection& connection)
{
    std::erase_if(m_sources, [&](const Source& source) { return source.connection == &connection; });
    rebuild();
}

void TreeModel::setBranches(const Connection& connection, Section section, const std::vector<Branch>& branches)
{
    std::ranges::find(m_sources, &connection, &Source::connection)->sections[section] = branches;
    rebuild();
}

void TreeModel::setFilter(const QString& text)
{
    m_filter = text.trimmed();
    rebuild();
}

void TreeModel::rebuild()
{
    beginResetModel();
    m_top.children.clear();
    m_nodes.clear();
    for (const Source& source : m_sources) {
        Node& root = append(m_top, {Node::Kind::Namespace, {source.connection}, source.connection->name()});
        const std::vector<const EntityInfo*> entities = source.connection->catalog().entities();
        addEntities(root, EntityKind::Queue, entities);
        addEntities(root, EntityKind::Topic, entities);
        for (const auto& [section, branches] : source.sections) {
            addSection(root, section, branches);
        }
    }
    endResetModel();
}

void TreeModel::addEntities(Node& root, EntityKind kind, const std::vector<const EntityInfo*>& entities)
{
    const Connection* connection = root.place.connection;
    const EntityQuery query(m_filter);
    Node* group = nullptr;
    Node* owner = nullptr; // The latest queue or topic.
    for (const EntityInfo* entity : entities) {
        const Address& address = entity->description.address;
        if ((entity->description.kind == EntityKind::Queue) != (kind == EntityKind::Queue) || !query.matches(address)) {
            continue;
        }
        if (!group) {
            group = &append(root,
                            {Node::Kind::Group, {connection}, kind == EntityKind::Queue ? tr("Queues") : tr("Topics")});
        }
        if (!owner || owner->text.compare(address.name, Qt::CaseInsensitive) != 0) {
            owner = &append(*group, {Node::Kind::Entity, {connection, {address.topic()}}, address.name});
        }
        if (address.isSubscription()) {
            append(*owner, {Node::Kind::Entity, {connection, {address}}, address.subscription});
        }
    }
}

void TreeModel::addSection(Node& root, Section section, const std::vector<Branch>& branches)
{
    const EntityQuery query(m_filter);
    const auto matches = [&](const Branch& branch) { return query.matches({branch.name}); };
    if (isFiltered() && std::ranges::none_of(branches, matches)) {
        return;
    }
    const Connection* connection = root.place.connection;
    Node& parent = append(root, {Node::Kind::Section, {connection, {.section = section}}, sectionName(section)});
    for (const Branch& branch : branches) {
        if (matches(branch)) {
            append(parent,
                   {Node::Kind::Branch, {connection, {.item = branch.name, .section = section}}, branch.name, &branch});
        }
    }
}

TreeModel::Node& TreeModel::append(Node& parent, Node node)
{
    node.parent = &parent;
    node.row = static_cast<int>(parent.children.size());
    parent.children.push_back(&m_nodes.emplace_back(std::move(node)));
    return m_nodes.back();
}

const TreeModel::Node& TreeModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<const Node*>(index.constInternalPointer()) : m_top;
}

QModelIndex TreeModel::firstWhere(const std::function<bool(const Node&)>& wanted) const
{
    const auto found = std::ranges::find_if(m_nodes, wanted);
    return found == m_nodes.end() ? QModelIndex() : createIndex(found->row, 0, &*found);
}

QModelIndex TreeModel::firstMatch() const
{
    const EntityQuery query(m_filter);
    return firstWhere([&](const Node& node) {
        return node.branch || (node.kind == Node::Kind::Entity && query.matches(node.place.destination.entity));
    });
}

Place TreeModel::placeOf(const QModelIndex& index) const
{
    return nodeAt(index).place;
}

QModelIndex TreeModel::indexOf(const Place& place) const
{
    const auto withItem = [&](const QString& item) {
        return firstWhere([&](const Node& node) {
            const Destination& here = node.place.destination;
            return node.place.connection == place.connection && here.section == place.destination.section &&
                   here.item == item && here.entity == place.destination.entity;
        });
    };
    const QModelIndex exact = withItem(place.destination.item);
    return exact.isValid() ? exact : withItem({});
}

QModelIndexList TreeModel::parentRows() const
{
    QModelIndexList rows;
    for (const Node& node : m_nodes) {
        if (!node.children.empty()) {
            rows.append(createIndex(node.row, 0, &node));
        }
    }
    return rows;
}

QString TreeModel::keyOf(const QModelIndex& index) const
{
    return index.isValid() ? keyOf(index.parent()) + '\n' + nodeAt(index).text : QString();
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent).children[row]) : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex& child) const
{
    const Node* above = nodeAt(child).parent;
    return above && above != &m_top ? createIndex(above->row, 0, above) : QModelIndex();
}

int TreeModel::rowCount(const QModelIndex& parent) const
{
    return static_cast<int>(nodeAt(parent).children.size());
}

int TreeModel::columnCount(const QModelIndex&) const
{
    return 1;
}

QVariant TreeModel::data(const QModelIndex& index, int role) const
{
    const Node& node = nodeAt(index);
    if (!index.isValid()) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return node.text;
    }
    if (role == Qt::FontRole && node.kind == Node::Kind::Namespace) {
        QFont bold;
        bold.setWeight(QFont::DemiBold);
        return bold;
    }
    const auto& [connection, destination] = node.place;
    switch (node.kind) {
    case Node::Kind::Namespace:
        return namespaceData(*connection, role);
    case Node::Kind::Group:
        return role == Qt::ForegroundRole ? stateColor(State::Muted) : QVariant();
    case Node::Kind::Entity: {
        const EntityInfo* entity = connection->catalog().find(destination.entity);
        return entity ? entityData(*entity, role) : QVariant();
    }
    default:
        return sectionData(destination.section, node.branch, role);
    }
}

} // namespace busbar::ui
