#pragma once

#include "engine/clock.h"
#include "model/flow.h"

namespace busbar::flows {

/// Repeats an attempt as a step's retry fields say.
class Retries {
public:
    Retries(engine::Clock& clock, const FlowStep& step, std::function<void()> attempt)
        : m_clock(clock), m_alarm(clock, std::move(attempt)), m_interval(step.retryInterval),
          m_longest(step.retry == RetryPolicy::Exponential ? 6 * m_interval : m_interval),
          m_left(step.retry == RetryPolicy::None ? 0 : step.retryCount)
    {
    }

    /// Schedules the next attempt, unless none is left.
    bool tryAgain()
    {
        if (m_left == 0) {
            return false;
        }
        --m_left;
        m_alarm.set(m_clock.now() + std::exchange(m_interval, std::min(2 * m_interval, m_longest)));
        return true;
    }

private:
    engine::Clock& m_clock;
    engine::Alarm m_alarm;
    Duration m_interval;
    Duration m_longest;
    qint64 m_left;
};

} // namespace busbar::flows
