#pragma once

#include "model/time.h"

#include <QObject>
#include <QTimer>

#include <functional>
#include <map>
#include <optional>

namespace busbar::engine {

class Alarm;

/// The broker's time: the wall clock plus an offset that advancing grows and pausing shrinks. Stored times are broker
/// times, so advancing ages them; times on the wire are converted, because SDKs compare them with their own clocks.
class Clock : public QObject {
    Q_OBJECT

public:
    explicit Clock(std::function<Time()> wall = wallTime);

    Time wall() const { return m_wall(); }
    Time now() const { return m_pausedAt ? *m_pausedAt : wall() + m_offset; }
    Duration offset() const { return m_pausedAt ? *m_pausedAt - wall() : m_offset; } ///< May be negative.
    Time toWall(Time time) const { return time - offset(); }
    Time fromWall(Time time) const { return time + offset(); }

    /// Rings every alarm that falls due before it returns. Throws Error for a negative or absurd amount.
    void advance(Duration amount);

    /// While it is paused nothing expires or falls due, unless it is advanced. A pause ends with the process.
    void setPaused(bool paused);
    bool isPaused() const { return m_pausedAt.has_value(); }

    void restoreOffset(Duration offset);

    /// Calls the function after a Timeout of that length, unless the context is destroyed first. No delay: at once.
    void after(Duration delay, QObject* context, std::function<void()> function);

signals:
    void advanced(); ///< Also when it is paused or resumed.

private:
    friend class Alarm;
    using Schedule = std::multimap<Time, Alarm*>;

    /// A time that advancing moves and pausing does not stop.
    Time running() const { return wall() + m_advanced; }

    void ringDueAlarms();
    void startTimer();

    std::function<Time()> m_wall;
    Duration m_offset{}; ///< Unless it is paused.
    Duration m_advanced{};
    std::optional<Time> m_pausedAt;
    Schedule m_deadlines;
    Schedule m_timeouts; ///< By running time.
    QTimer m_timer;
};

/// Calls a function at a broker time, unless destroyed first. The function may destroy the alarm.
class Alarm {
public:
    enum class Kind {
        Deadline, ///< Of something stored: a pause puts it off.
        Timeout,  ///< Of a client's wait or token: it runs on during a pause.
    };

    Alarm(Clock& clock, std::function<void()> ring, Kind kind = Kind::Deadline)
        : m_clock(clock), m_ring(std::move(ring)), m_kind(kind)
    {
    }
    ~Alarm() { cancel(); }
    Q_DISABLE_COPY_MOVE(Alarm)

    void set(Time time);
    void setNoLaterThan(Time time);
    void cancel();

private:
    friend class Clock;

    Clock::Schedule& schedule() const { return m_kind == Kind::Deadline ? m_clock.m_deadlines : m_clock.m_timeouts; }
    Time scheduleTime(Time time) const;

    Clock& m_clock;
    std::function<void()> m_ring;
    Kind m_kind;
    std::optional<Clock::Schedule::iterator> m_slot;
};

} // namespace busbar::engine
