#include "engine/deadlines.h"

#include <algorithm>

namespace busbar::engine {

Deadlines::Deadlines(Context& context, std::function<void(qint64)> reached)
    : m_clock(context.clock), m_reached(std::move(reached)), m_alarm(m_clock, [this] { reportDue(); }),
      m_nextSlice(context.tasks, [this] { reportDue(); })
{
}

void Deadlines::add(Time time, qint64 sequenceNumber)
{
    m_heap.emplace_back(time, sequenceNumber);
    std::ranges::push_heap(m_heap, std::greater());
    m_alarm.setNoLaterThan(time);
}

void Deadlines::keepOnly(const std::function<bool(qint64)>& isPresent)
{
    std::erase_if(m_heap, [&](const Deadline& deadline) { return !isPresent(deadline.second); });
    m_heap.shrink_to_fit();
    std::ranges::make_heap(m_heap, std::greater());
}

void Deadlines::reportDue()
{
    constexpr int slice = 10'000;
    const Time now = m_clock.now();
    for (int count = 0; !m_heap.empty() && m_heap.front().first <= now; ++count) {
        if (count == slice) {
            m_nextSlice.schedule();
            return;
        }
        std::ranges::pop_heap(m_heap, std::greater());
        const qint64 sequenceNumber = m_heap.back().second;
        m_heap.pop_back();
        m_reached(sequenceNumber);
    }
    if (!m_heap.empty()) {
        m_alarm.set(m_heap.front().first);
    }
}

} // namespace busbar::engine
