#include "ui/messages/sessions/session_model.h"

#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QSet>

namespace busbar::ui {
namespace {

QString sessionCell(const SessionInfo& session, int column)
{
    switch (column) {
    case SessionModel::Id:
        return session.id;
    case SessionModel::Messages:
        return formatCount(session.messages);
    case SessionModel::StateSize:
        return session.stateUpdatedAt ? formatSize(session.stateSize) : QString();
    case SessionModel::LockedUntil:
        return session.lockedUntil ? formatTime(*session.lockedUntil) : QString();
    default:
        return session.lockedUntil ? session.holder : SessionModel::tr("Nobody");
    }
}

QVariant sessionAlignment(int column)
{
    const bool isNumber = column == SessionModel::Messages || column == SessionModel::StateSize;
    return QVariant::fromValue((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

void SessionModel::setSessions(const std::vector<SessionInfo>& sessions)
{
    QSet<QString> staying;
    for (const SessionInfo& session : sessions) {
        staying.insert(session.id);
    }
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (!staying.contains(m_sessions[row].id)) {
            beginRemoveRows({}, row, row);
            m_sessions.erase(m_sessions.begin() + row);
            endRemoveRows();
        }
    }
    for (int row = 0; row < std::ssize(sessions); ++row) {
        if (row == rowCount() || m_sessions[row].id != sessions[row].id) {
            beginInsertRows({}, row, row);
            m_sessions.insert(m_sessions.begin() + row, sessions[row]);
            endInsertRows();
        } else if (std::exchange(m_sessions[row], sessions[row]) != sessions[row]) {
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
        }
    }
}

int SessionModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_sessions.size());
}

int SessionModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant SessionModel::data(const QModelIndex& index, int role) const
{
    const SessionInfo& session = m_sessions.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return sessionCell(session, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(sessionCell(session, index.column()));
    case Qt::TextAlignmentRole:
        return sessionAlignment(index.column());
    case Qt::DecorationRole:
        return index.column() == Holder && session.lockedUntil ? icon("lock", State::Warning) : QVariant();
    case Qt::ForegroundRole:
        return index.column() == Holder && !session.lockedUntil ? stateColor(State::Muted) : QVariant();
    default:
        return {};
    }
}

QVariant SessionModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return role == Qt::TextAlignmentRole ? sessionAlignment(section) : QVariant();
    }
    return QStringList{tr("Session"), tr("Messages"), tr("State size"), tr("Locked until"), tr("Held by")}.value(
        section);
}

} // namespace busbar::ui
