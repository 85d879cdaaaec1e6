#include "store/paged_table.h"

#include <algorithm>

// A row holds, for each of its records, a ubyte (the id within the page) followed by the record.

namespace busbar::store {
namespace {

constexpr quint64 recordsPerPage = 64;

void forEachInPage(QByteArrayView page, const auto& visit)
{
    for (amqp::Reader reader(page); !reader.atEnd();) {
        const auto [slot, record] = reader.take<2>();
        visit(static_cast<quint64>(slot.toInteger()) % recordsPerPage, record);
    }
}

} // namespace

PagedTable::PagedTable(Database& database, const QString& name)
    : m_database(database), m_selectAll("SELECT * FROM " + name + " ORDER BY page"),
      m_select("SELECT * FROM " + name + " WHERE page = ?"),
      m_replace("INSERT OR REPLACE INTO " + name + " VALUES (?, ?, ?)"),
      m_delete("DELETE FROM " + name + " WHERE page = ?")
{
}

void PagedTable::apply(const RecordChanges& changes)
{
    const auto pageOf = [](const RecordChanges::Change& change) { return change.id / recordsPerPage; };
    auto sorted = changes.m_changes;
    std::ranges::stable_sort(sorted, {}, pageOf);
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto end = std::ranges::upper_bound(first, sorted.end(), pageOf(*first), {}, pageOf);
        applyToPage(pageOf(*first), {first, end}, changes.m_bytes.view());
        first = end;
    }
}

void PagedTable::forEach(const std::function<void(quint64, const amqp::Item&)>& visit)
{
    m_database.forEachCheckedRow(m_selectAll, {}, [&](const Database::Values& row) {
        const quint64 firstId = row.value(0).toULongLong() * recordsPerPage;
        forEachInPage(row.value(1).toByteArray(),
                      [&](quint64 slot, const amqp::Item& record) { visit(firstId + slot, record); });
    });
}

void PagedTable::applyToPage(quint64 page, std::span<const RecordChanges::Change> changes, QByteArrayView bytes)
{
    const QVariant key = static_cast<qint64>(page);
    QByteArray stored;
    m_database.forEachCheckedRow(m_select, {key},
                                 [&](const Database::Values& row) { stored = row.value(1).toByteArray(); });
    std::array<QByteArrayView, recordsPerPage> records;
    forEachInPage(stored, [&](quint64 slot, const amqp::Item& record) { records[slot] = record.encoded(); });
    for (const RecordChanges::Change& change : changes) {
        records[change.id % recordsPerPage] = bytes.sliced(change.offset, change.size);
    }

    amqp::Writer writer;
    for (std::size_t slot = 0; slot < records.size(); ++slot) {
        if (!records[slot].isEmpty()) {
            writer.uint8(static_cast<quint8>(slot)).encoded(records[slot]);
        }
    }
    if (writer.size() > 0) {
        m_database.insertChecked(m_replace, {key, writer.take()});
    } else if (!stored.isEmpty()) {
        m_database.run(m_delete, {key});
    }
}

} // namespace busbar::store
