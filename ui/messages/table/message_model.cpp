#include "ui/messages/table/message_model.h"

#include "ui/messages/body/reading.h"
#include "ui/messages/message_text.h"
#include "ui/messages/table/position_reader.h"
#include "ui/messages/table/search_reader.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

QString cellText(const BrowsedMessage& browsed, int column)
{
    const auto& [message, stamp] = browsed.received;
    switch (column) {
    case MessageModel::Sequence:
        return QString::number(stamp.sequenceNumber);
    case MessageModel::Enqueued:
        return formatTime(stamp.enqueuedTime);
    case MessageModel::Status:
        return stateName(browsed.state());
    case MessageModel::Reason:
        return propertyText(message, deadLetterReasonProperty);
    case MessageModel::Id:
        return message.messageId.value_or(QString());
    case MessageModel::Subject:
        return message.subject.value_or(QString());
    case MessageModel::Session:
        return message.sessionId.value_or(QString());
    case MessageModel::Scheduled:
        return message.scheduledEnqueueTime ? formatTime(*message.scheduledEnqueueTime) : QString();
    case MessageModel::Deliveries:
        return QString::number(stamp.deliveryCount);
    case MessageModel::Size:
        return formatSize(browsed.bodySize);
    default:
        return body::preview(message.body);
    }
}

QVariant cellColor(const BrowsedMessage& browsed, int column)
{
    if (column == MessageModel::Reason) {
        return stateColor(State::Error);
    }
    if (column == MessageModel::Status && browsed.state() != ShownState::Active) {
        return stateColor(browsed.state() == ShownState::Scheduled ? State::Info : State::Warning);
    }
    return column == MessageModel::Sequence || column == MessageModel::Preview ? stateColor(State::Muted) : QVariant();
}

QVariant columnAlignment(int column)
{
    const bool isNumber =
        column == MessageModel::Sequence || column == MessageModel::Deliveries || column == MessageModel::Size;
    return QVariant::fromValue((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

MessageModel::MessageModel(client::Namespace& broker, QObject* parent) : QAbstractTableModel(parent), m_broker(broker)
{
}

void MessageModel::setSource(const Address& source, const MessageSelection& selection)
{
    beginResetModel();
    if (source != m_source) {
        m_usedColumns.clear();
    }
    m_source = source;
    m_selection = selection;
    m_rows = {};
    m_loaded = false;
    if (m_reader) {
        m_reader->disconnect(this);
        m_reader->deleteLater();
    }
    if (selection == MessageSelection() && m_broker.whyNot(client::Capability::BrowseByPosition).isEmpty()) {
        m_reader = new PositionReader(m_broker, source);
    } else {
        m_reader = new SearchReader(m_broker, source, selection);
    }
    m_reader->setParent(this);
    connect(m_reader, &RowReader::rowsRead, this, &MessageModel::take);
    connect(m_reader, &RowReader::arrived, this, &MessageModel::arrived);
    connect(m_reader, &RowReader::tallied, this, &MessageModel::tallied);
    connect(m_reader, &RowReader::failed, this, &MessageModel::failed);
    m_reader->refresh();
    endResetModel();
}

void MessageModel::setRowsInView(int first, int last)
{
    if (m_reader) {
        m_reader->setRowsInView(first, last);
    }
}

void MessageModel::markStale()
{
    m_reader->markStale();
}

void MessageModel::refresh()
{
    m_reader->refresh();
}

void MessageModel::seek(qint64 sequenceNumber)
{
    m_reader->seek(sequenceNumber);
}

std::optional<SearchTally> MessageModel::tally() const
{
    return m_reader ? m_reader->tally() : std::nullopt;
}

void MessageModel::take(const MessageRows& rows)
{
    emit rowsAboutToBeRead();
    if (rows.count < m_rows.count) {
        beginRemoveRows({}, rows.count, m_rows.count - 1);
        m_rows.count = rows.count;
        endRemoveRows();
    } else if (rows.count > m_rows.count) {
        beginInsertRows({}, m_rows.count, rows.count - 1);
        m_rows.count = rows.count;
        endInsertRows();
    }
    m_rows = rows;
    m_loaded = true;
    for (const BrowsedMessage& browsed : rows.messages) {
        const Message& message = browsed.received.message;
        for (const auto& [column, used] : {std::pair{Subject, message.subject.has_value()},
                                           {Session, message.sessionId.has_value()},
                                           {Scheduled, message.scheduledEnqueueTime.has_value()},
                                           {Status, browsed.state() != ShownState::Active}}) {
            if (used) {
                m_usedColumns.insert(column);
            }
        }
    }
    if (!rows.messages.empty()) {
        emit dataChanged(index(rows.first, 0), index(rows.end() - 1, columnCount() - 1));
    }
    emit rowsRead();
}

void MessageModel::setPropertyColumns(const QStringList& names)
{
    if (!m_propertyColumns.isEmpty()) {
        beginRemoveColumns({}, ColumnCount, columnCount() - 1);
        m_propertyColumns.clear();
        endRemoveColumns();
    }
    if (!names.isEmpty()) {
        beginInsertColumns({}, ColumnCount, ColumnCount + static_cast<int>(names.size()) - 1);
        m_propertyColumns = names;
        endInsertColumns();
    }
}

int MessageModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : m_rows.count;
}

int MessageModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount + static_cast<int>(m_propertyColumns.size());
}

std::optional<Value> MessageModel::propertyIn(const BrowsedMessage& message, int column) const
{
    const QStringView name = m_propertyColumns.at(column - ColumnCount);
    const Properties system = name.startsWith(systemPrefix) ? systemProperties(message) : Properties();
    const Value* value = findProperty(message.received.message.properties, name, Qt::CaseSensitive);
    if (!value && !system.empty()) {
        value = findProperty(system, name.sliced(systemPrefix.size()), Qt::CaseInsensitive);
    }
    return value ? std::optional(*value) : std::nullopt;
}

QString MessageModel::textIn(const BrowsedMessage& message, int column) const
{
    if (column < ColumnCount) {
        return cellText(message, column);
    }
    const std::optional<Value> value = propertyIn(message, column);
    return value ? toText(*value) : QString();
}

QVariant MessageModel::data(const QModelIndex& index, int role) const
{
    const BrowsedMessage* message = m_rows.at(index.row());
    const int column = index.column();
    if (!message) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return textIn(*message, column).left(200);
    case Qt::ToolTipRole:
        if (const auto value = column >= ColumnCount ? propertyIn(*message, column) : std::nullopt) {
            return plainToolTip(typeName(*value) + ' ' + toText(*value));
        }
        return plainToolTip(column == Reason ? propertyText(message->received.message, deadLetterDescriptionProperty)
                                             : textIn(*message, column));
    case Qt::ForegroundRole:
        return cellColor(*message, column);
    case Qt::TextAlignmentRole:
        return columnAlignment(column);
    default:
        return {};
    }
}

QVariant MessageModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        const QStringList titles{tr("No."),        tr("Enqueued"), tr("State"),   tr("Reason"),
                                 tr("Message id"), tr("Subject"),  tr("Session"), tr("Scheduled for"),
                                 tr("Deliveries"), tr("Size"),     tr("Body")};
        return (titles + m_propertyColumns).value(section);
    }
    return role == Qt::TextAlignmentRole ? columnAlignment(section) : QVariant();
}

} // namespace busbar::ui
