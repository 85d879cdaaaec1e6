#include "store/chunks.h"

namespace busbar::store {
namespace {

/// Large enough that a row's cost vanishes; small enough that one message that stays does not hold much disk.
constexpr qsizetype chunkBytes = 64 * 1024;
constexpr qsizetype cacheBytes = 24 << 20;

void forEachChunkOf(const engine::Entry& entry, const auto& visit)
{
    visit(entry.payload.chunk);
    if (entry.details && entry.details->head.chunk != 0) {
        visit(entry.details->head.chunk);
    }
}

} // namespace

Chunks::Chunks() : m_cache(cacheBytes) {}

engine::PayloadRef Chunks::append(const Bytes& first, const Bytes& second)
{
    const qsizetype size = first.size() + second.size();
    if (m_growing.size() + size > chunkBytes) {
        seal();
    }
    if (!std::exchange(m_isOpen, true)) {
        m_growing.reserve(std::max(size, chunkBytes));
        ++m_lastId;
    }
    const engine::PayloadRef payload{m_lastId, static_cast<quint32>(m_growing.size()), static_cast<quint32>(size)};
    m_growing.append(first.view()).append(second.view());
    return payload;
}

void Chunks::retain(const engine::Entry& entry)
{
    forEachChunkOf(entry, [this](quint64 id) {
        ++m_references[id];
        m_lastId = std::max(m_lastId, id); // While loading: every stored chunk has an entry.
    });
}

void Chunks::release(const engine::Entry& entry)
{
    forEachChunkOf(entry, [this](quint64 id) {
        if (const auto references = m_references.find(id); --*references == 0) {
            m_references.erase(references);
            m_possiblyUnused.push_back(id); // Unless a message that is being moved takes it up again.
        }
    });
}

const QByteArray* Chunks::find(quint64 id)
{
    if (id == m_lastId) {
        seal();
    }
    for (const ById* held : {&m_uncollected, &m_committing, &m_lent}) {
        if (const auto found = held->find(id); found != held->end()) {
            return &found->second;
        }
    }
    return m_cache.object(id);
}

void Chunks::collect(Batch& batch)
{
    seal();
    for (const quint64 id : std::exchange(m_possiblyUnused, {})) {
        if (!m_references.contains(id) && !m_uncollected.contains(id)) {
            batch.removedChunks.push_back(id);
            m_cache.remove(id);
        }
    }
    m_committing = std::exchange(m_uncollected, {});
    std::erase_if(m_committing, [this](const auto& chunk) { return !m_references.contains(chunk.first); });
    batch.chunks = m_committing;
}

void Chunks::committed()
{
    for (const auto& [id, bytes] : std::exchange(m_committing, {})) {
        remember(id, bytes);
    }
}

void Chunks::lend(const ById& chunks, const std::function<void()>& use)
{
    for (const auto& [id, bytes] : chunks) {
        remember(id, bytes);
    }
    m_lent = chunks;
    use();
    m_lent.clear();
}

void Chunks::seal()
{
    if (!std::exchange(m_isOpen, false)) {
        return;
    }
    // A small one is copied. Shrinking it would leave a hole in the heap that is just too small for the next chunk.
    if (m_growing.size() < chunkBytes * 7 / 8) {
        m_uncollected.emplace(m_lastId, QByteArray(m_growing.constData(), m_growing.size()));
        m_growing.resize(0);
    } else {
        m_uncollected.emplace(m_lastId, std::exchange(m_growing, {}));
    }
}

void Chunks::remember(quint64 id, const QByteArray& bytes)
{
    constexpr qsizetype overhead = 128;
    if (m_references.contains(id)) {
        m_cache.insert(id, new QByteArray(bytes), bytes.size() + overhead);
    }
}

} // namespace busbar::store
