#pragma once

#include "model/browsing.h"

#include <QAbstractTableModel>

namespace busbar::ui {

/// A page of an entity's sessions, in id order.
class SessionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Id, Messages, StateSize, LockedUntil, Holder, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Reports the difference row by row, so that the selection stays with its session.
    void setSessions(const std::vector<SessionInfo>& sessions);
    const std::vector<SessionInfo>& sessions() const { return m_sessions; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<SessionInfo> m_sessions;
};

} // namespace busbar::ui
