#pragma once

#include "ui/messages/table/row_reader.h"

#include <QAbstractTableModel>

#include <set>

namespace busbar::ui {

/// The messages of one source, or a selection of them, oldest first. Only some rows are in memory; the others are blank
/// until they come into view. A row is a position, so its message changes when earlier ones leave.
class MessageModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Property columns follow these.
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

    void setSource(const Address& source, const MessageSelection& selection = {});
    const Address& source() const { return m_source; }
    const MessageSelection& selection() const { return m_selection; }

    void setRowsInView(int first, int last);
    void markStale(); ///< The source's messages changed.
    void refresh();   ///< The user changed them, and waits to see it.
    void seek(qint64 sequenceNumber);

    const MessageRows& rows() const { return m_rows; }
    bool isLoaded() const { return m_loaded; }
    std::optional<SearchTally> tally() const; ///< Nothing while it shows the whole source by position.
    bool hasValuesIn(Column column) const { return m_usedColumns.contains(column); } ///< In any row read so far.

    /// User properties by name, and system properties after `sys.`
    void setPropertyColumns(const QStringList& names);
    const QStringList& propertyColumns() const { return m_propertyColumns; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void rowsAboutToBeRead();
    void rowsRead();
    void arrived(qint64 sequenceNumber); ///< For seek().
    void tallied();
    void failed(const busbar::Error& error);

private:
    void take(const MessageRows& rows);
    std::optional<Value> propertyIn(const BrowsedMessage& message, int column) const;
    QString textIn(const BrowsedMessage& message, int column) const;

    client::Namespace& m_broker;
    Address m_source;
    MessageSelection m_selection;
    RowReader* m_reader = nullptr;
    MessageRows m_rows;
    QStringList m_propertyColumns;
    std::set<Column> m_usedColumns;
    bool m_loaded = false;
};

} // namespace busbar::ui
