#pragma once

#include "ui/entities/catalog.h"

#include <QTreeWidget>

namespace busbar::ui {

/// The namespace's queues, topics and subscriptions with their live counts. An empty address is the namespace itself.
class EntityTree : public QTreeWidget {
    Q_OBJECT

public:
    EntityTree(const QString& namespaceName, const Catalog& catalog, QWidget* parent = nullptr);

    void select(const Address& entity); ///< Does not emit chosen().

    /// Shows only the entities whose names contain every word of `text`.
    void setFilter(const QString& text);
    void chooseFirstMatch();

signals:
    void chosen(const busbar::Address& entity);
    void filtered(bool nothingMatches);

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;

private:
    void follow(const CatalogChange& change);
    void insert(const EntityDescription& entity);
    void applyFilter();
    void announce(const QTreeWidgetItem* item);

    const Catalog& m_catalog;
    QTreeWidgetItem* m_root;
    QTreeWidgetItem* m_queues;
    QTreeWidgetItem* m_topics;
    QHash<QString, QTreeWidgetItem*> m_items; ///< By Address::key().
    QString m_filter;
    bool m_updating = false;
};

} // namespace busbar::ui
