#include "engine/clock.h"

#include "model/error.h"

namespace busbar::engine {

using namespace std::chrono_literals;

Clock::Clock(std::function<Time()> wall) : m_wall(std::move(wall))
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Clock::ringDueAlarms);
}

void Clock::advance(Duration amount)
{
    constexpr Duration furthest = std::chrono::years(1000);
    if (amount < 0ms || amount > furthest - m_offset) {
        throw Error(ErrorKind::InvalidArgument, "The clock goes forward only, and by at most 1000 years in all.");
    }
    m_offset += amount;
    emit advanced();
    ringDueAlarms();
}

void Clock::ringDueAlarms()
{
    const Time start = now();
    while (!m_schedule.empty() && m_schedule.begin()->first <= start) {
        Alarm* alarm = m_schedule.begin()->second;
        alarm->cancel();
        const auto ring = alarm->m_ring;
        ring();
    }
    startTimer();
}

void Clock::startTimer()
{
    if (!m_schedule.empty()) {
        m_timer.start(std::clamp<Duration>(m_schedule.begin()->first - now(), 0ms, 1h));
    }
}

void Alarm::set(Time time)
{
    cancel();
    m_slot = m_clock.m_schedule.emplace(time, this);
    if (*m_slot == m_clock.m_schedule.begin()) {
        m_clock.startTimer();
    }
}

void Alarm::setNoLaterThan(Time time)
{
    if (!m_slot || time < (*m_slot)->first) {
        set(time);
    }
}

void Alarm::cancel()
{
    if (m_slot) {
        m_clock.m_schedule.erase(*m_slot);
        m_slot.reset();
    }
}

} // namespace busbar::engine
