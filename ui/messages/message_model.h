#pragma once

#include "client/namespace.h"

#include <QAbstractTableModel>
#include <QTimer>

#include <deque>
#include <set>

namespace busbar::ui {

/// The messages of one source, oldest first. It peeks only around the rows in view, so that neither a long backlog nor
/// a busy broker costs more than a page, and reports changes row by row, so that the selection stays.
class MessageModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column {
        Sequence,
        Enqueued,
        Status,
        Reason,
        Id,
        Subject,
        Session,
        Scheduled,
        Deliveries,
        Size,
        Preview,
        ColumnCount
    };

    explicit MessageModel(client::Namespace& broker, QObject* parent = nullptr);

    void setSource(const Address& source); ///< An empty address stops it.
    const Address& source() const { return m_source; }

    void setRowsInView(int first, int last);

    /// The source's messages changed. Rows are read again when they are in view, at a pace the window can keep.
    void markStale();

    bool isLoaded() const { return m_loaded; }
    bool hasValuesIn(Column column) const { return m_usedColumns.contains(column); } ///< In any row read so far.
    const ReceivedMessage& at(int row) const { return m_rows.at(row); }
    std::optional<int> rowOf(qint64 sequenceNumber) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void pageRead();
    void failed(const busbar::Error& error);

private:
    /// Sequence numbers, both ends included.
    struct Range {
        qint64 first = 0;
        qint64 last = -1;
        bool contains(qint64 number) const { return first <= number && number <= last; }
    };

    Range wanted() const;
    void readNext();
    void read(qint64 from, int count);
    void merge(Range range, const std::vector<ReceivedMessage>& page);
    void removeRange(Range range);
    int firstRowFrom(qint64 sequenceNumber) const;

    client::Namespace& m_broker;
    Address m_source;
    std::deque<ReceivedMessage> m_rows;
    std::set<Column> m_usedColumns;
    int m_firstInView = 0;
    int m_lastInView = 0;
    Range m_current; ///< The rows in here have been read since the last refresh began.
    bool m_loaded = false;
    bool m_stale = false;
    bool m_reading = false;
    int m_generation = 0; ///< Counts sources, so that a late answer about an earlier one is dropped.
    QTimer m_pause;       ///< Runs between two refreshes.
};

} // namespace busbar::ui
