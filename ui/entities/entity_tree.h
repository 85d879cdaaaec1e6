#pragma once

#include "ui/entities/tree_model.h"

#include <QTreeView>

namespace busbar::ui {

/// Every open namespace: its queues, topics and subscriptions with their live counts, and its other sections.
class EntityTree : public QTreeView {
    Q_OBJECT

public:
    explicit EntityTree(QWidget* parent = nullptr);

    TreeModel& rows() const { return *m_rows; }

    void select(const Place& place); ///< Does not emit chosen().
    void chooseFirstMatch();

    QStringList collapsedRows() const { return m_collapsed.values(); }
    void setCollapsedRows(const QStringList& keys) { m_collapsed = {keys.begin(), keys.end()}; } ///< Before any rows.

signals:
    void chosen(const busbar::ui::Place& place);

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;

private:
    void restoreView();

    TreeModel* m_rows;
    Place m_place;
    QSet<QString> m_collapsed; ///< By TreeModel::keyOf().
    int m_scrolled = 0;
    bool m_updating = false;
};

} // namespace busbar::ui
