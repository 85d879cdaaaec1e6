#include "engine/sequence_set.h"

namespace busbar::engine {

qint64 SequenceSet::size() const
{
    qint64 count = 0;
    for (const Run& run : m_runs) {
        count += run.last - run.first + 1;
    }
    return count;
}

std::optional<qint64> SequenceSet::firstFrom(qint64 number) const
{
    const auto run = m_runs.lower_bound({number, number});
    return run == m_runs.end() ? std::nullopt : std::optional(std::max(number, run->first));
}

void SequenceSet::insert(qint64 number)
{
    const auto run = m_runs.lower_bound({number - 1, number - 1});
    if (run == m_runs.end() || run->first > number + 1) {
        m_runs.insert(run, {number, number});
    } else if (run->last >= number) {
        run->first = std::min(run->first, number);
    } else if (const auto next = std::next(run); next != m_runs.end() && next->first == number + 1) {
        next->first = run->first;
        m_runs.erase(run);
    } else {
        run->last = number;
    }
}

void SequenceSet::erase(qint64 number)
{
    const auto run = m_runs.lower_bound({number, number});
    if (run == m_runs.end() || run->first > number) {
        return;
    }
    if (run->first < number) {
        m_runs.insert(run, {run->first, number - 1});
    }
    if (run->last == number) {
        m_runs.erase(run);
    } else {
        run->first = number + 1;
    }
}

} // namespace busbar::engine
