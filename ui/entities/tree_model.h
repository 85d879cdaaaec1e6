#pragma once

#include "ui/entities/connection.h"
#include "ui/entities/pane.h"

#include <QAbstractItemModel>

#include <deque>

namespace busbar::ui {

/// A place in the window.
struct Place {
    const Connection* connection = nullptr;
    Destination destination;
};

/// The rows of the tree: each namespace with its entities and sections. Counts are read from the catalogs when a row is
/// painted; any change of shape builds the rows again, which costs less than updating thousands in place.
class TreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Role { MessagesRole = Qt::UserRole, DeadLettersRole, UnmatchedRole, ReadOnlyRole, UnlockedRole };

    explicit TreeModel(QObject* parent = nullptr);

    void add(const Connection& connection);
    void remove(const Connection& connection);

    /// The first call for a section adds its row.
    void setBranches(const Connection& connection, Section section, const std::vector<Branch>& branches);

    /// Keeps only the entities and branches whose names contain every word of `text`.
    void setFilter(const QString& text);
    bool isFiltered() const { return !m_filter.isEmpty(); }
    QModelIndex firstMatch() const;

    Place placeOf(const QModelIndex& index) const;
    QModelIndex indexOf(const Place& place) const; ///< Its row, or the nearest above it; invalid if filtered out.
    QModelIndexList parentRows() const;
    QString keyOf(const QModelIndex& index) const; ///< Outlasts the row.

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

signals:
    void repaintNeeded();

private:
    struct Source {
        const Connection* connection;
        std::map<Section, std::vector<Branch>> sections;
    };

    struct Node {
        enum class Kind { Namespace, Group, Entity, Section, Branch };

        Kind kind = Kind::Namespace;
        Place place;
        QString text;
        const Branch* branch = nullptr;
        const Node* parent = nullptr;
        int row = 0;
        std::vector<const Node*> children;
    };

    void rebuild();
    void addEntities(Node& root, EntityKind kind, const std::vector<const EntityInfo*>& entities);
    void addSection(Node& root, Section section, const std::vector<Branch>& branches);
    Node& append(Node& parent, Node node);
    const Node& nodeAt(const QModelIndex& index) const;
    QModelIndex firstWhere(const std::function<bool(const Node&)>& wanted) const;

    std::vector<Source> m_sources;
    QString m_filter;
    Node m_top;
    std::deque<Node> m_nodes; ///< In the order shown.
};

QString sectionName(Section section);

} // namespace busbar::ui
