#pragma once

#include "model/amqp_writer.h"
#include "store/database.h"

namespace busbar::store {

/// Changes to the records of a PagedTable, in the order they were made. A record is one AMQP value.
class RecordChanges {
public:
    bool isEmpty() const { return m_changes.empty(); }

    template <typename WriteRecord>
    void put(quint64 id, const WriteRecord& writeRecord)
    {
        const qsizetype start = m_bytes.size();
        writeRecord(m_bytes);
        m_changes.push_back({id, start, m_bytes.size() - start});
    }

    void remove(quint64 id) { m_changes.push_back({id, 0, 0}); }

private:
    friend class PagedTable;

    struct Change {
        quint64 id;
        qsizetype offset;
        qsizetype size;
    };

    amqp::Writer m_bytes;
    std::vector<Change> m_changes;
};

/// Small records under consecutive ids, 64 to a row. A row costs SQLite several microseconds, more than the rest of a
/// message's way through the broker; neighbours, which mostly change together, share that cost here.
class PagedTable {
public:
    PagedTable(Database& database, const QString& name);

    void apply(const RecordChanges& changes);
    void forEach(const std::function<void(quint64 id, const amqp::Item& record)>& visit); ///< In the order of ids.

private:
    void applyToPage(quint64 page, std::span<const RecordChanges::Change> changes, QByteArrayView bytes);

    Database& m_database;
    QString m_selectAll;
    QString m_select;
    QString m_replace;
    QString m_delete;
};

} // namespace busbar::store
