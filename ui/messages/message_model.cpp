#include "ui/messages/message_model.h"

#include "ui/messages/message_text.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

constexpr int pageSize = 100;
constexpr int marginRows = 25; ///< Read beyond the view on each side, so that scrolling finds them ready.
constexpr std::chrono::milliseconds refreshPause(250);
constexpr qint64 theEnd = std::numeric_limits<qint64>::max();

QString cellText(const ReceivedMessage& received, MessageModel::Column column)
{
    const auto& [message, stamp] = received;
    switch (column) {
    case MessageModel::Sequence:
        return QString::number(stamp.sequenceNumber);
    case MessageModel::Enqueued:
        return formatTime(stamp.enqueuedTime);
    case MessageModel::Status:
        return stateName(received);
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
        return formatSize(message.body.content().size());
    default:
        return bodyPreview(message.body);
    }
}

QVariant cellColor(const ReceivedMessage& received, MessageModel::Column column)
{
    if (column == MessageModel::Reason) {
        return stateColor(State::Error);
    }
    if (column == MessageModel::Status && received.stamp.state != MessageState::Active) {
        return stateColor(received.stamp.state == MessageState::Deferred ? State::Warning : State::Info);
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
    m_pause.setSingleShot(true);
    m_pause.setInterval(refreshPause);
    connect(&m_pause, &QTimer::timeout, this, &MessageModel::readNext);
}

void MessageModel::setSource(const Address& source)
{
    beginResetModel();
    ++m_generation;
    m_source = source;
    m_rows.clear();
    m_usedColumns.clear();
    m_firstInView = m_lastInView = 0;
    m_current = {};
    m_loaded = m_stale = m_reading = false;
    endResetModel();
    readNext();
}

void MessageModel::setRowsInView(int first, int last)
{
    m_firstInView = first;
    m_lastInView = last;
    readNext();
}

void MessageModel::markStale()
{
    m_stale = true;
    readNext();
}

MessageModel::Range MessageModel::wanted() const
{
    const int first = std::min(m_firstInView, rowCount()) - marginRows;
    const int last = m_lastInView + marginRows;
    return {first > 0 ? at(first).stamp.sequenceNumber : 0, last < rowCount() ? at(last).stamp.sequenceNumber : theEnd};
}

void MessageModel::readNext()
{
    if (m_reading || m_source.name.isEmpty()) {
        return;
    }
    const Range range = wanted();
    if (!m_current.contains(range.first) || !m_current.contains(range.last)) {
        read(m_current.contains(range.first) ? m_current.last + 1 : range.first, pageSize);
    } else if (m_stale && !m_pause.isActive()) {
        // Receivers take from the front. One message from there tells how many rows above the view have gone.
        m_stale = false;
        m_current = {};
        read(0, range.first > 0 ? 1 : pageSize);
    }
}

void MessageModel::read(qint64 from, int count)
{
    const auto take = [this, from, generation = m_generation](const Result<std::vector<ReceivedMessage>>& result) {
        if (generation != m_generation) {
            return;
        }
        if (result.ok()) {
            const std::vector<ReceivedMessage>& page = result.value();
            const Range range{from, page.empty() ? theEnd : page.back().stamp.sequenceNumber};
            merge(range, page);
            m_current = {m_current.contains(from - 1) ? m_current.first : from, range.last};
            m_loaded = true;
            emit pageRead();
        } else {
            m_current = {0, theEnd}; // Ask again only after the next change.
            emit failed(result.error());
        }
        m_reading = false;
        m_pause.start();
        readNext();
    };
    m_reading = true;
    m_broker.peek(m_source, from, count, {this, take});
}

void MessageModel::merge(Range range, const std::vector<ReceivedMessage>& page)
{
    qint64 from = range.first;
    for (auto next = page.begin(); next != page.end();) {
        removeRange({from, next->stamp.sequenceNumber - 1});
        const int row = firstRowFrom(next->stamp.sequenceNumber);
        const auto isNew = [&](const ReceivedMessage& received) {
            return row == rowCount() || received.stamp.sequenceNumber < at(row).stamp.sequenceNumber;
        };
        if (const auto known = std::find_if_not(next, page.end(), isNew); known != next) {
            beginInsertRows({}, row, row + static_cast<int>(known - next) - 1);
            m_rows.insert(m_rows.begin() + row, next, known);
            endInsertRows();
            next = known;
        } else {
            m_rows[row] = *next++;
        }
        from = std::prev(next)->stamp.sequenceNumber + 1;
    }
    removeRange({from, range.last});

    for (const ReceivedMessage& received : page) {
        for (const Column column : {Subject, Session, Scheduled}) {
            if (!hasValuesIn(column) && !cellText(received, column).isEmpty()) {
                m_usedColumns.insert(column);
            }
        }
    }
    if (!page.empty()) {
        emit dataChanged(index(firstRowFrom(range.first), 0), index(firstRowFrom(range.last), ColumnCount - 1));
    }
}

void MessageModel::removeRange(Range range)
{
    const int first = firstRowFrom(range.first);
    const int end = range.last == theEnd ? rowCount() : firstRowFrom(range.last + 1);
    if (first < end) {
        beginRemoveRows({}, first, end - 1);
        m_rows.erase(m_rows.begin() + first, m_rows.begin() + end);
        endRemoveRows();
    }
}

int MessageModel::firstRowFrom(qint64 sequenceNumber) const
{
    const auto numberOf = [](const ReceivedMessage& received) { return received.stamp.sequenceNumber; };
    return static_cast<int>(std::ranges::lower_bound(m_rows, sequenceNumber, {}, numberOf) - m_rows.begin());
}

std::optional<int> MessageModel::rowOf(qint64 sequenceNumber) const
{
    const int row = firstRowFrom(sequenceNumber);
    return row < rowCount() && at(row).stamp.sequenceNumber == sequenceNumber ? std::optional(row) : std::nullopt;
}

int MessageModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int MessageModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant MessageModel::data(const QModelIndex& index, int role) const
{
    const ReceivedMessage& received = at(index.row());
    const auto column = static_cast<Column>(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cellText(received, column).left(200);
    case Qt::ToolTipRole:
        return plainToolTip(column == Reason ? propertyText(received.message, deadLetterDescriptionProperty)
                                             : cellText(received, column));
    case Qt::ForegroundRole:
        return cellColor(received, column);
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
        return QStringList{tr("No."),        tr("Enqueued"), tr("State"),   tr("Reason"),
                           tr("Message id"), tr("Subject"),  tr("Session"), tr("Scheduled for"),
                           tr("Deliveries"), tr("Size"),     tr("Body")}
            .value(section);
    }
    return role == Qt::TextAlignmentRole ? columnAlignment(section) : QVariant();
}

} // namespace busbar::ui
