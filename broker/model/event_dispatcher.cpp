#include "model/event_dispatcher.h"

#include <QThread>

#ifdef Q_OS_LINUX

#include <QAbstractEventDispatcher>
#include <QCoreApplication>
#include <QSocketNotifier>

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <set>
#include <span>
#include <thread>
#include <unordered_map>

namespace busbar {
namespace {

/// A thread's timers.
class TimerSchedule {
public:
    using Moment = std::chrono::steady_clock::time_point;
    using Info = QAbstractEventDispatcher::TimerInfo;

    void add(const Info& info, QObject* object)
    {
        const Moment due = std::chrono::steady_clock::now() + std::chrono::milliseconds(info.interval);
        m_timers.emplace(info.timerId, Timer{info, object, due});
        m_byDue.emplace(due, info.timerId);
        m_byObject.emplace(object, info.timerId);
    }

    bool remove(int id)
    {
        const auto timer = m_timers.extract(id);
        if (timer) {
            m_byDue.erase({timer.mapped().due, id});
            m_byObject.erase({timer.mapped().object, id});
        }
        return !timer.empty();
    }

    QList<Info> of(QObject* object) const
    {
        QList<Info> infos;
        for (auto next = m_byObject.lower_bound({object, 0}); next != m_byObject.end() && next->first == object;
             ++next) {
            infos << m_timers.at(next->second).info;
        }
        return infos;
    }

    // Both are -1 without a timer.
    int millisecondsToNext() const { return m_byDue.empty() ? -1 : millisecondsTo(m_byDue.begin()->first); }
    int millisecondsLeft(int id) const { return m_timers.contains(id) ? millisecondsTo(m_timers.at(id).due) : -1; }

    bool fireDue()
    {
        const Moment now = std::chrono::steady_clock::now();
        bool fired = false;
        // A timer that is started or repeated meanwhile is due after `now`, and so waits for the next turn.
        while (!m_byDue.empty() && m_byDue.begin()->first < now) {
            const Timer timer = m_timers.at(m_byDue.begin()->second);
            remove(timer.info.timerId);
            add(timer.info, timer.object);
            QTimerEvent event(timer.info.timerId);
            QCoreApplication::sendEvent(timer.object, &event);
            fired = true;
        }
        return fired;
    }

private:
    struct Timer {
        Info info;
        QObject* object;
        Moment due;
    };

    static int millisecondsTo(Moment moment)
    {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(moment - std::chrono::steady_clock::now());
        return static_cast<int>(std::clamp<qint64>(left.count(), 0, std::numeric_limits<int>::max()));
    }

    std::unordered_map<int, Timer> m_timers;
    std::set<std::pair<Moment, int>> m_byDue;
    std::set<std::pair<QObject*, int>> m_byObject;
};

class EpollDispatcher final : public QAbstractEventDispatcher {
public:
    EpollDispatcher() : m_epoll(epoll_create1(EPOLL_CLOEXEC)), m_wakeUp(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
    {
        // On edges, so that it never has to be read.
        epoll_event wanted{EPOLLIN | EPOLLET, {.fd = m_wakeUp}};
        if (epoll_ctl(m_epoll, EPOLL_CTL_ADD, m_wakeUp, &wanted) != 0) {
            qFatal("An event loop cannot be made: %s", qPrintable(qt_error_string()));
        }
    }

    ~EpollDispatcher() override
    {
        close(m_wakeUp);
        close(m_epoll);
    }
    Q_DISABLE_COPY_MOVE(EpollDispatcher)

    bool processEvents(QEventLoop::ProcessEventsFlags flags) override
    {
        const bool wasWoken = m_state.exchange(State::Running) == State::Woken;
        emit awake();
        QCoreApplication::sendPostedEvents();

        // Another thread may have asked the loop to quit just before this call.
        const bool mayWait = !m_interrupted.exchange(false) && flags.testFlag(QEventLoop::WaitForMoreEvents);
        if (mayWait) {
            emit aboutToBlock();
        }
        std::array<epoll_event, 256> events;
        const auto count = static_cast<std::size_t>(std::max(collect(events, mayWait), 0));
        for (const epoll_event& event : std::span(events).first(count)) {
            activate(event);
        }
        return m_timers.fireDue() || count > 0 || wasWoken;
    }

    /// Qt calls this for each posted event, so it makes a system call only if the thread is asleep.
    void wakeUp() override
    {
        if (m_state.exchange(State::Woken) == State::Waiting) {
            eventfd_write(m_wakeUp, 1);
        }
    }

    void interrupt() override
    {
        m_interrupted = true;
        wakeUp();
    }

    void registerSocketNotifier(QSocketNotifier* notifier) override { watch(*notifier, notifier); }
    void unregisterSocketNotifier(QSocketNotifier* notifier) override { watch(*notifier, nullptr); }

    void registerTimer(int id, qint64 interval, Qt::TimerType type, QObject* object) override
    {
        m_timers.add({id, static_cast<int>(interval), type}, object);
    }

    bool unregisterTimer(int id) override { return m_timers.remove(id); }

    bool unregisterTimers(QObject* object) override
    {
        const QList<TimerInfo> timers = m_timers.of(object);
        for (const TimerInfo& timer : timers) {
            m_timers.remove(timer.timerId);
        }
        return !timers.isEmpty();
    }

    QList<TimerInfo> registeredTimers(QObject* object) const override { return m_timers.of(object); }
    int remainingTime(int id) override { return m_timers.millisecondsLeft(id); }

private:
    enum class State { Running, Waiting, Woken };

    /// One descriptor's notifiers, and the events that they ask for, by QSocketNotifier::Type.
    using Notifiers = std::array<QSocketNotifier*, 3>;
    static constexpr std::array<quint32, 3> eventOfType{EPOLLIN, EPOLLOUT, EPOLLPRI};

    int collect(std::span<epoll_event> events, bool mayWait)
    {
        const auto poll = [&](int timeout) {
            return epoll_wait(m_epoll, events.data(), static_cast<int>(events.size()), timeout);
        };

        // A commit, or a client's next call, mostly comes within this time, and waking a sleeping thread takes longer
        // than either's own work.
        const auto sleepAt = std::chrono::steady_clock::now() + std::chrono::microseconds(250);
        do {
            if (const int count = poll(0);
                count != 0 || !mayWait || m_state != State::Running || m_timers.millisecondsToNext() == 0) {
                return count;
            }
            std::this_thread::yield();
        } while (std::chrono::steady_clock::now() < sleepAt);

        State expected = State::Running;
        if (!m_state.compare_exchange_strong(expected, State::Waiting)) {
            return 0;
        }
        const int count = poll(m_timers.millisecondsToNext());
        expected = State::Waiting;
        m_state.compare_exchange_strong(expected, State::Running);
        return count;
    }

    void watch(const QSocketNotifier& place, QSocketNotifier* notifier)
    {
        const auto descriptor = static_cast<int>(place.socket());
        const auto [watched, isNew] = m_watched.try_emplace(descriptor);
        watched->second[place.type()] = notifier;
        epoll_event wanted{0, {.fd = descriptor}};
        for (std::size_t type = 0; type < eventOfType.size(); ++type) {
            wanted.events |= watched->second[type] ? eventOfType[type] : 0;
        }
        if (wanted.events == 0) {
            m_watched.erase(watched);
            epoll_ctl(m_epoll, EPOLL_CTL_DEL, descriptor, nullptr);
        } else if (epoll_ctl(m_epoll, isNew ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, descriptor, &wanted) != 0) {
            qWarning("Descriptor %d cannot be watched: %s", descriptor, qPrintable(qt_error_string()));
        }
    }

    void activate(const epoll_event& event)
    {
        const int descriptor = event.data.fd;
        for (std::size_t type = 0; type < eventOfType.size(); ++type) {
            // Looked up each time, since a notifier may remove the others.
            const auto watched = m_watched.find(descriptor);
            if ((event.events & (eventOfType[type] | EPOLLERR | EPOLLHUP)) != 0 && watched != m_watched.end() &&
                watched->second[type]) {
                QEvent activation(QEvent::SockAct);
                QCoreApplication::sendEvent(watched->second[type], &activation);
            }
        }
    }

    int m_epoll;
    int m_wakeUp;
    std::atomic<State> m_state = State::Running;
    std::atomic<bool> m_interrupted = false;
    std::unordered_map<int, Notifiers> m_watched;
    TimerSchedule m_timers;
};

} // namespace

void installEventDispatcher(QThread& thread)
{
    thread.setEventDispatcher(new EpollDispatcher);
}

} // namespace busbar

#else

void busbar::installEventDispatcher(QThread&) {}

#endif
