#include "engine/clock.h"

#include "model/error.h"

namespace busbar::engine {
namespace {

using namespace std::chrono_literals;

class DelayedCall : public QObject {
public:
    DelayedCall(Clock& clock, Duration delay, QObject* context, std::function<void()> function)
        : QObject(context), m_alarm(
                                clock,
                                [this, function = std::move(function)] {
                                    deleteLater();
                                    function();
                                },
                                Alarm::Kind::Timeout)
    {
        m_alarm.set(clock.now() + delay);
    }

private:
    Alarm m_alarm;
};

} // namespace

Clock::Clock(std::function<Time()> wall) : m_wall(std::move(wall))
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Clock::ringDueAlarms);
}

void Clock::advance(Duration amount)
{
    constexpr Duration furthest = std::chrono::years(1000);
    if (amount < 0ms || amount > furthest - offset()) {
        throw Error(ErrorKind::InvalidArgument, "The clock goes forward only, and by at most 1000 years in all.");
    }
    m_offset += amount;
    m_advanced += amount;
    if (m_pausedAt) {
        *m_pausedAt += amount;
    }
    emit advanced();
    ringDueAlarms();
}

void Clock::setPaused(bool paused)
{
    if (paused != isPaused()) {
        m_offset = offset();
        m_pausedAt = paused ? std::optional(now()) : std::nullopt;
        emit advanced();
        startTimer();
    }
}

void Clock::restoreOffset(Duration offset)
{
    m_offset = offset;
}

void Clock::after(Duration delay, QObject* context, std::function<void()> function)
{
    if (delay > 0ms) {
        new DelayedCall(*this, delay, context, std::move(function));
    } else {
        function();
    }
}

void Clock::ringDueAlarms()
{
    for (const auto& [schedule, start] : {std::pair{&m_deadlines, now()}, std::pair{&m_timeouts, running()}}) {
        while (!schedule->empty() && schedule->begin()->first <= start) {
            Alarm* alarm = schedule->begin()->second;
            alarm->cancel();
            const auto ring = alarm->m_ring;
            ring();
        }
    }
    startTimer();
}

void Clock::startTimer()
{
    Duration wait = never;
    if (!m_deadlines.empty() && (!isPaused() || m_deadlines.begin()->first <= now())) {
        wait = m_deadlines.begin()->first - now();
    }
    if (!m_timeouts.empty()) {
        wait = std::min(wait, m_timeouts.begin()->first - running());
    }
    if (wait < never) {
        m_timer.start(std::clamp<Duration>(wait, 0ms, 1h));
    }
}

void Alarm::set(Time time)
{
    cancel();
    m_slot = schedule().emplace(scheduleTime(time), this);
    if (*m_slot == schedule().begin()) {
        m_clock.startTimer();
    }
}

void Alarm::setNoLaterThan(Time time)
{
    if (!m_slot || scheduleTime(time) < (*m_slot)->first) {
        set(time);
    }
}

void Alarm::cancel()
{
    if (m_slot) {
        schedule().erase(*m_slot);
        m_slot.reset();
    }
}

Time Alarm::scheduleTime(Time time) const
{
    return m_kind == Kind::Deadline ? time : m_clock.toWall(time) + m_clock.m_advanced;
}

} // namespace busbar::engine
