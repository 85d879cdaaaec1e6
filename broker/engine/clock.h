#pragma once

#include "model/time.h"

#include <QObject>
#include <QTimer>

#include <functional>
#include <map>
#include <optional>

namespace busbar::engine {

class Alarm;

/// The broker's time: the wall clock plus an offset that advance() grows. Stored times are broker times, so advancing
/// ages them; times on the wire are converted, because SDKs compare them with their own clocks.
class Clock : public QObject {
    Q_OBJECT

public:
    explicit Clock(std::function<Time()> wall = wallTime);

    Time wall() const { return m_wall(); }
    Time now() const { return wall() + m_offset; }
    Duration offset() const { return m_offset; }
    Time toWall(Time time) const { return time - m_offset; }
    Time fromWall(Time time) const { return time + m_offset; }

    /// Rings every alarm that falls due before it returns. Throws Error for a negative or absurd amount.
    void advance(Duration amount);

signals:
    void advanced();

private:
    friend class Alarm;
    using Schedule = std::multimap<Time, Alarm*>;

    void ringDueAlarms();
    void startTimer();

    std::function<Time()> m_wall;
    Duration m_offset{};
    Schedule m_schedule;
    QTimer m_timer;
};

/// Calls a function at a broker time, unless destroyed first. The function may destroy the alarm.
class Alarm {
public:
    Alarm(Clock& clock, std::function<void()> ring) : m_clock(clock), m_ring(std::move(ring)) {}
    ~Alarm() { cancel(); }
    Q_DISABLE_COPY_MOVE(Alarm)

    void set(Time time);
    void setNoLaterThan(Time time);
    void cancel();

private:
    friend class Clock;

    Clock& m_clock;
    std::function<void()> m_ring;
    std::optional<Clock::Schedule::iterator> m_slot;
};

} // namespace busbar::engine
