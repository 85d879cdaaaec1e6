#include "stall_meter.h"

#include "model/error.h"

#include <QEventLoop>
#include <QTimer>

#include <cstdio>
#include <ctime>
#include <optional>

namespace busbar::test {
namespace {

using namespace std::chrono_literals;
using Milliseconds = std::chrono::duration<double, std::milli>;

Milliseconds readClock(clockid_t clock)
{
    timespec now{};
    clock_gettime(clock, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

/// The longest time between two ticks.
struct LongestGap {
    clockid_t clock;
    Milliseconds last = readClock(clock);
    Milliseconds longest{};

    void tick()
    {
        const Milliseconds before = std::exchange(last, readClock(clock));
        longest = std::max(longest, last - before);
    }
};

void measure(const QString& title, const std::function<void()>& act, const std::function<bool()>& done, bool timed)
{
    LongestGap wall{CLOCK_MONOTONIC};
    LongestGap processor{CLOCK_THREAD_CPUTIME_ID};
    const Milliseconds start = wall.last;
    std::optional<Milliseconds> took;
    QEventLoop loop;
    QTimer ticks;
    ticks.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticks, &QTimer::timeout, &loop, [&] {
        wall.tick();
        processor.tick();
        if (!took && done()) {
            took = wall.last - start;
            QTimer::singleShot(500ms, &loop, &QEventLoop::quit); // What it set off counts too.
        }
    });
    act();
    ticks.start(1ms);
    QTimer::singleShot(5min, &loop, &QEventLoop::quit);
    loop.exec();
    if (!took) {
        throw Error(ErrorKind::Timeout, title + " did not finish.");
    }
    const QString time = timed ? QString("%1 ms").arg(took->count(), 0, 'f', 0) : QString();
    std::printf("%-52s %10s %9.0f ms %9.0f ms\n", qPrintable(title), qPrintable(time), wall.longest.count(),
                processor.longest.count());
    std::fflush(stdout);
}

} // namespace

void printStallHeadings()
{
    std::printf("%-52s %10s %12s %12s\n", "The window", "Done after", "Worst stall", "Of it, CPU");
}

void measureStalls(const QString& title, const std::function<void()>& act, const std::function<bool()>& done)
{
    measure(title, act, done, true);
}

void measureStalls(const QString& title, const std::function<void()>& act, std::chrono::milliseconds length)
{
    const Milliseconds end = readClock(CLOCK_MONOTONIC) + length;
    measure(title, act, [end] { return readClock(CLOCK_MONOTONIC) >= end; }, false);
}

} // namespace busbar::test
