#pragma once

#include "engine/storage.h"

#include <map>

namespace busbar::engine {

/// A queue's entries by sequence number. It also counts them in blocks of numbers, so that a position among a million
/// is found without walking there.
class Entries {
public:
    using Map = std::map<qint64, Entry>;
    using Iterator = Map::const_iterator;

    Iterator begin() const { return m_entries.begin(); }
    Iterator end() const { return m_entries.end(); }
    Iterator from(qint64 sequenceNumber) const { return m_entries.lower_bound(sequenceNumber); }
    qint64 size() const { return std::ssize(m_entries); }

    const Entry* find(qint64 sequenceNumber) const;
    const Entry& at(qint64 sequenceNumber) const { return existing(sequenceNumber)->second; }
    Entry& at(qint64 sequenceNumber) { return existing(sequenceNumber)->second; }

    const Entry& insert(qint64 sequenceNumber, Entry entry);
    Entry take(qint64 sequenceNumber);

    qint64 countBefore(qint64 sequenceNumber) const;
    qint64 countBetween(qint64 first, qint64 last) const; ///< Both included.
    Iterator atPosition(qint64 position) const;

private:
    static constexpr qint64 blockSize = 1024;

    Map::iterator existing(qint64 sequenceNumber) const;

    mutable Map m_entries;                         ///< Mutable only to yield m_latest.
    mutable std::optional<Map::iterator> m_latest; ///< The next call is mostly for this entry, or the one after it.
    std::map<qint64, qint64> m_blockCounts;
};

} // namespace busbar::engine
