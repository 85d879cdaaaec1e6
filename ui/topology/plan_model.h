#pragma once

#include "client/topology/deployment.h"
#include "ui/theme/theme.h"

#include <QAbstractTableModel>

namespace busbar::ui {

/// An entity or flow of a plan, or one of its differences.
struct PlanRow {
    std::optional<EntityKind> kind;
    bool isDetail = false; ///< A row that has no kind and is no detail is a flow's.
    QString subject;
    QString change;
    State state = State::Muted;
    QString before;
    QString after;
};

/// What cannot be done and what is deleted come first. `kept` are the deletions that pruning would add.
std::vector<PlanRow> planRows(const topology::Plan& plan, const topology::Plan& kept, const QString& sourceName,
                              const client::Snapshot& target);

class PlanModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRows(std::shared_ptr<const std::vector<PlanRow>> rows); ///< Null for none.

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::shared_ptr<const std::vector<PlanRow>> m_rows;
};

} // namespace busbar::ui
