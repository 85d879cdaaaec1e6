#pragma once

#include "store/batch.h"

namespace busbar::store {

/// The store's schema, and all its SQL. Every call blocks, and throws Error (Storage).
class Tables {
public:
    /// Gives a new file its schema. Refuses, and leaves untouched, a file of another program or a newer version.
    explicit Tables(const QString& file);

    /// Also upgrades an older format, unless the file turns out to be damaged.
    void load(const engine::Loader& loader);

    void commit(const Batch& batch);
    QByteArray chunk(quint64 id);

    /// Moves the write-ahead log's changes into the file, so that the next commits can reuse the log's space.
    void checkpoint();

private:
    void upgrade();
    void checkStructure();
    void loadRecords(const engine::Loader& loader);
    void writeEntities(const Batch& batch);
    void writeSessionsAndIds(const Batch& batch);
    void writeDocuments(const Batch& batch);

    Database m_database;
    PagedTable m_entries;
    PagedTable m_sequenceNumbers;
    int m_format = 0;
};

} // namespace busbar::store
