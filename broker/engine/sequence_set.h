#pragma once

#include <QtGlobal>

#include <optional>
#include <set>

namespace busbar::engine {

/// An ordered set of sequence numbers, held as runs: an unbroken backlog costs one node however long it is.
class SequenceSet {
public:
    bool isEmpty() const { return m_runs.empty(); }
    qint64 size() const; ///< Counts the runs.
    qint64 first() const { return m_runs.begin()->first; }
    std::optional<qint64> firstFrom(qint64 number) const;

    void insert(qint64 number);
    void erase(qint64 number);

private:
    /// Runs never overlap, so moving their ends keeps their order.
    struct Run {
        mutable qint64 first;
        mutable qint64 last;
        bool operator<(const Run& other) const { return last < other.last; }
    };

    std::set<Run> m_runs;
};

} // namespace busbar::engine
