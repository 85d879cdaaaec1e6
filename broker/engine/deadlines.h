#pragma once

#include "engine/context.h"

#include <vector>

namespace busbar::engine {

/// When one queue's messages expire or fall due. Nothing is removed when a message leaves, which keeps that path
/// cheap; the owner ignores numbers that are gone, and calls keepOnly() when they are too many.
class Deadlines {
public:
    Deadlines(Context& context, std::function<void(qint64 sequenceNumber)> reached);

    std::size_t size() const { return m_heap.size(); }
    void add(Time time, qint64 sequenceNumber);
    void keepOnly(const std::function<bool(qint64 sequenceNumber)>& isPresent);

private:
    using Deadline = std::pair<Time, qint64>;

    void reportDue();

    Clock& m_clock;
    std::function<void(qint64)> m_reached;
    std::vector<Deadline> m_heap;
    Alarm m_alarm;
    Task m_nextSlice;
};

} // namespace busbar::engine
