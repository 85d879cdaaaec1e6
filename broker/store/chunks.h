#pragma once

#include "store/batch.h"

#include <QCache>

namespace busbar::store {

/// Message bytes on the engine's thread. Payloads are packed into chunks, one row each, which are written once and
/// deleted with the last entry that refers to them. Memory holds the unwritten chunks and a bounded cache.
class Chunks {
public:
    using ById = std::map<quint64, QByteArray>;

    Chunks();

    engine::PayloadRef append(const Bytes& first, const Bytes& second);
    void retain(const engine::Entry& entry);
    void release(const engine::Entry& entry);

    /// Null if it has to be read.
    const QByteArray* find(quint64 id);

    /// Moves what has to be written and deleted into the batch.
    void collect(Batch& batch);
    void committed();

    /// Caches chunks that were read, and keeps all of them, however large, while `use` runs.
    void lend(const ById& chunks, const std::function<void()>& use);

private:
    void seal();
    void remember(quint64 id, const QByteArray& bytes);

    quint64 m_lastId = 0;
    bool m_isOpen = false; ///< Whether the chunk m_lastId still grows, in the next.
    QByteArray m_growing;
    ById m_uncollected;
    ById m_committing;
    ById m_lent;
    QCache<quint64, QByteArray> m_cache;
    QHash<quint64, qint64> m_references;
    std::vector<quint64> m_possiblyUnused;
};

} // namespace busbar::store
