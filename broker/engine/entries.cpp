#include "engine/entries.h"

namespace busbar::engine {

const Entry* Entries::find(qint64 sequenceNumber) const
{
    const auto found = m_entries.find(sequenceNumber);
    return found == m_entries.end() ? nullptr : &found->second;
}

const Entry& Entries::insert(qint64 sequenceNumber, Entry entry)
{
    ++m_blockCounts[sequenceNumber / blockSize];
    return m_entries.emplace_hint(m_entries.end(), sequenceNumber, std::move(entry))->second;
}

Entry Entries::take(qint64 sequenceNumber)
{
    if (const auto block = m_blockCounts.find(sequenceNumber / blockSize); --block->second == 0) {
        m_blockCounts.erase(block);
    }
    const auto taken = existing(sequenceNumber);
    Entry entry = std::move(taken->second);
    m_latest = m_entries.erase(taken);
    return entry;
}

Entries::Map::iterator Entries::existing(qint64 sequenceNumber) const
{
    auto found = m_latest.value_or(m_entries.end());
    if (found != m_entries.end() && found->first < sequenceNumber) {
        ++found;
    }
    if (found == m_entries.end() || found->first != sequenceNumber) {
        found = m_entries.find(sequenceNumber);
    }
    if (found == m_entries.end()) {
        throw std::out_of_range("A queue has no such entry.");
    }
    m_latest = found;
    return found;
}

qint64 Entries::countBefore(qint64 sequenceNumber) const
{
    const qint64 ownBlock = sequenceNumber / blockSize;
    qint64 count = std::distance(from(std::min(ownBlock * blockSize, sequenceNumber)), from(sequenceNumber));
    for (auto block = m_blockCounts.begin(); block != m_blockCounts.end() && block->first < ownBlock; ++block) {
        count += block->second;
    }
    return count;
}

qint64 Entries::countBetween(qint64 first, qint64 last) const
{
    return last - first < blockSize ? std::distance(from(first), from(last + 1))
                                    : countBefore(last + 1) - countBefore(first);
}

Entries::Iterator Entries::atPosition(qint64 position) const
{
    for (const auto& [block, count] : m_blockCounts) {
        if (position < count) {
            return std::next(from(block * blockSize), position);
        }
        position -= count;
    }
    return end();
}

} // namespace busbar::engine
