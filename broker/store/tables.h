#pragma once

#include "store/batch.h"

namespace busbar::store {

/// The store's schema, and all its SQL. Every call blocks, and throws Error (Storage).
class Tables {
public:
    /// Creates or upgrades the schema. Refuses, and leaves untouched, a file of another program or a newer version.
    explicit Tables(const QString& file);

    void load(const engine::Loader& loader);
    void commit(const Batch& batch);
    QByteArray chunk(quint64 id);

private:
    void upgradeFrom(int version);
    void loadRecords(const engine::Loader& loader);
    void writeEntities(const Batch& batch);
    void writeSessionsAndIds(const Batch& batch);
    void writeDocuments(const Batch& batch);

    Database m_database;
    PagedTable m_entries;
    PagedTable m_sequenceNumbers;
};

} // namespace busbar::store
