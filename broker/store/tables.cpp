#include "store/tables.h"

#include "store/records.h"

namespace busbar::store {
namespace {

constexpr int applicationId = 0x42757342; // "BusB"
constexpr int formatVersion = 3;

using Row = Database::Values;

/// Each statement with the format that brought it. A file is upgraded by those that it lacks.
constexpr std::array schema{
    std::pair{1, "CREATE TABLE broker (name TEXT PRIMARY KEY, value NOT NULL)"},
    std::pair{1, "CREATE TABLE entities (id INTEGER PRIMARY KEY, json TEXT NOT NULL)"},
    std::pair{1, "CREATE TABLE sequence_numbers (page INTEGER PRIMARY KEY, records BLOB NOT NULL)"},
    std::pair{1, "CREATE TABLE entries (page INTEGER PRIMARY KEY, records BLOB NOT NULL)"},
    std::pair{1, "CREATE TABLE chunks (id INTEGER PRIMARY KEY, bytes BLOB)"},
    std::pair{1, "CREATE TABLE session_states (entity INTEGER, session BLOB, updated INTEGER NOT NULL, state BLOB, "
                 "PRIMARY KEY (entity, session))"},
    std::pair{1, "CREATE TABLE seen_ids (entity INTEGER NOT NULL, newest INTEGER NOT NULL, records BLOB NOT NULL)"},
    std::pair{1, "CREATE INDEX seen_ids_by_age ON seen_ids (entity, newest)"},
    std::pair{2, "CREATE TABLE documents (collection BLOB, key BLOB, document BLOB, PRIMARY KEY (collection, key))"},
    std::pair{3, "ALTER TABLE broker ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE entities ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE sequence_numbers ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE entries ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE chunks ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE session_states ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE seen_ids ADD checksum INTEGER"},
    std::pair{3, "ALTER TABLE documents ADD checksum INTEGER"},
};

qint64 milliseconds(Time time)
{
    return time.time_since_epoch().count();
}

/// Never a null array, which would be bound as NULL and equal nothing.
QByteArray keyBytes(const QString& key)
{
    return key.isEmpty() ? QByteArray("") : key.toUtf8();
}

QString keyText(const QVariant& key)
{
    return QString::fromUtf8(QByteArrayView(key.toByteArray()));
}

} // namespace

Tables::Tables(const QString& file)
    : m_database(file), m_entries(m_database, "entries"), m_sequenceNumbers(m_database, "sequence_numbers")
{
    // One connection does everything, so the write-ahead log needs no shared memory and no locking a commit.
    m_database.run("PRAGMA locking_mode = EXCLUSIVE");
    const bool isNew = m_database.valueOf("SELECT count(*) FROM sqlite_master").toInt() == 0;
    if (!isNew && m_database.valueOf("PRAGMA application_id").toInt() != applicationId) {
        m_database.fail("it is not a Busbar store");
    }
    m_format = m_database.valueOf("PRAGMA user_version").toInt();
    if (m_format > formatVersion) {
        m_database.fail(QString("a newer Busbar wrote it, in format %1, and this one reads up to format %2")
                            .arg(m_format)
                            .arg(formatVersion));
    }
    for (const char* pragma :
         {"page_size = 16384", "journal_mode = WAL", "synchronous = FULL", "secure_delete = OFF",
          "wal_autocheckpoint = 3000", "journal_size_limit = 67108864", "cache_size = -8000", "temp_store = MEMORY"}) {
        m_database.run(QString("PRAGMA ") + pragma);
    }
    if (isNew) {
        m_database.transaction([this] { upgrade(); });
    }
}

void Tables::upgrade()
{
    if (m_format == formatVersion) {
        return;
    }
    for (const auto& [format, statement] : schema) {
        if (format > m_format) {
            m_database.run(statement);
        }
    }
    m_database.run(QString("PRAGMA application_id = %1").arg(applicationId));
    m_database.run(QString("PRAGMA user_version = %1").arg(formatVersion));
    m_format = formatVersion;
}

/// Checksums cannot show that a row is missing. Chunks are left out: they are most of the file, and entries name them.
void Tables::checkStructure()
{
    for (const char* table : {"sqlite_master", "broker", "entities", "sequence_numbers", "entries", "session_states",
                              "seen_ids", "documents"}) {
        if (m_database.valueOf(QString("PRAGMA integrity_check(%1)").arg(table)).toString() != "ok") {
            m_database.failAsDamaged(QString("the table %1 fails SQLite's integrity check").arg(table));
        }
    }
}

void Tables::load(const engine::Loader& loader)
{
    try {
        m_database.transaction([&] {
            upgrade();
            checkStructure();
            loadRecords(loader);
        });
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::Storage) {
            throw;
        }
        m_database.failAsDamaged("a record cannot be read. " + error.message().chopped(1));
    }
}

void Tables::loadRecords(const engine::Loader& loader)
{
    const auto forEach = [this](const QString& rows, const Database::Visit& visit) {
        m_database.forEachCheckedRow("SELECT * FROM " + rows, {}, visit);
    };
    QVariantHash named;
    forEach("broker", [&](const Row& row) { named.insert(row.value(0).toString(), row.value(1)); });
    loader.clockOffset(Duration(named.value("clockOffset").toLongLong()));

    QHash<quint64, qint64> lastSequenceNumbers;
    m_sequenceNumbers.forEach(
        [&](quint64 id, const amqp::Item& number) { lastSequenceNumbers[id] = number.toInteger(); });
    forEach("entities ORDER BY id", [&](const Row& row) {
        const engine::EntityId id = row.value(0).toUInt();
        loader.entity(readEntity(id, row.value(1).toString()), lastSequenceNumbers.value(id));
    });
    m_entries.forEach([&](quint64 id, const amqp::Item& record) {
        auto [place, entry] = readEntry(id, record);
        loader.entry(place, std::move(entry));
    });
    forEach("session_states", [&](const Row& row) {
        loader.sessionState(row.value(0).toUInt(), keyText(row.value(1)),
                            {row.value(3).toByteArray(), Time(Duration(row.value(2).toLongLong()))});
    });
    forEach("seen_ids ORDER BY entity, newest", [&](const Row& row) {
        const engine::EntityId entity = row.value(0).toUInt();
        const QByteArray records = row.value(2).toByteArray();
        for (amqp::Reader reader(records); !reader.atEnd();) {
            const auto [key, seenAt] = reader.take<2>();
            loader.seenId(entity, key.bytes().toByteArray(), seenAt.toTime());
        }
    });
    forEach("documents", [&](const Row& row) {
        loader.document(keyText(row.value(0)), keyText(row.value(1)), row.value(2).toByteArray());
    });
}

void Tables::commit(const Batch& batch)
{
    m_database.transaction([&] {
        if (batch.clockOffset) {
            m_database.insertChecked("INSERT OR REPLACE INTO broker VALUES (?, ?, ?)",
                                     {QString("clockOffset"), qint64{batch.clockOffset->count()}});
        }
        // Removals come first, so that this commit can reuse their space.
        for (const quint64 id : batch.removedChunks) {
            m_database.run(QStringLiteral("DELETE FROM chunks WHERE id = ?"), {static_cast<qint64>(id)});
        }
        for (const auto& [id, bytes] : batch.chunks) {
            m_database.insertChecked(QStringLiteral("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)"),
                                     {static_cast<qint64>(id), bytes});
        }
        m_entries.apply(batch.entries);
        writeSessionsAndIds(batch);
        writeEntities(batch);
        writeDocuments(batch);
    });
}

QByteArray Tables::chunk(quint64 id)
{
    QByteArray bytes;
    m_database.forEachCheckedRow(QStringLiteral("SELECT * FROM chunks WHERE id = ?"), {static_cast<qint64>(id)},
                                 [&](const Row& row) { bytes = row.value(1).toByteArray(); });
    return bytes;
}

void Tables::checkpoint()
{
    m_database.run("PRAGMA wal_checkpoint");
}

void Tables::writeEntities(const Batch& batch)
{
    for (const auto& [id, entity] : batch.entities) {
        m_database.insertChecked("INSERT OR REPLACE INTO entities VALUES (?, ?, ?)", {id, entityText(entity)});
    }
    RecordChanges numbers;
    for (auto last = batch.lastSequenceNumbers.begin(); last != batch.lastSequenceNumbers.end(); ++last) {
        numbers.put(last.key(), [&](amqp::Writer& writer) { writer.int64(last.value()); });
    }
    for (const engine::EntityId id : batch.removedEntities) {
        m_database.run("DELETE FROM entities WHERE id = ?", {id});
        m_database.run("DELETE FROM session_states WHERE entity = ?", {id});
        m_database.run("DELETE FROM seen_ids WHERE entity = ?", {id});
        numbers.remove(id);
    }
    m_sequenceNumbers.apply(numbers);
}

void Tables::writeSessionsAndIds(const Batch& batch)
{
    for (const auto& [session, state] : batch.sessionStates) {
        const auto& [entity, sessionId] = session;
        if (state) {
            m_database.insertChecked("INSERT OR REPLACE INTO session_states VALUES (?, ?, ?, ?, ?)",
                                     {entity, keyBytes(sessionId), milliseconds(state->updatedAt), state->bytes});
        } else {
            m_database.run("DELETE FROM session_states WHERE entity = ? AND session = ?",
                           {entity, keyBytes(sessionId)});
        }
    }
    for (const engine::EntityId entity : batch.clearedIds) {
        m_database.run("DELETE FROM seen_ids WHERE entity = ?", {entity});
    }
    for (const auto& [entity, seen] : batch.seenIds) {
        m_database.insertChecked("INSERT INTO seen_ids VALUES (?, ?, ?, ?)",
                                 {entity, milliseconds(seen.newest), seen.records.view().toByteArray()});
    }
    for (const auto& [entity, seenUpTo] : batch.forgottenIds) {
        m_database.run("DELETE FROM seen_ids WHERE entity = ? AND newest <= ?", {entity, milliseconds(seenUpTo)});
    }
}

void Tables::writeDocuments(const Batch& batch)
{
    for (const auto& [place, document] : batch.documents) {
        const auto& [collection, key] = place;
        if (document) {
            m_database.insertChecked("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)",
                                     {keyBytes(collection), keyBytes(key), *document});
        } else {
            m_database.run("DELETE FROM documents WHERE collection = ? AND key = ?",
                           {keyBytes(collection), keyBytes(key)});
        }
    }
}

} // namespace busbar::store
