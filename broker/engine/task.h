#pragma once

#include <QObject>

#include <functional>
#include <list>
#include <optional>

namespace busbar::engine {

class Task;

/// Runs scheduled tasks from the event loop, in order.
class TaskQueue : public QObject {
    friend class Task;

    void runScheduled();

    std::list<Task*> m_scheduled;
    bool m_posted = false;
};

/// Calls a function soon, once however often it was scheduled, unless destroyed first. The function may destroy it.
class Task {
public:
    Task(TaskQueue& queue, std::function<void()> run) : m_queue(queue), m_run(std::move(run)) {}
    ~Task() { cancel(); }
    Q_DISABLE_COPY_MOVE(Task)

    void schedule();

private:
    friend class TaskQueue;

    void cancel();

    TaskQueue& m_queue;
    std::function<void()> m_run;
    std::optional<std::list<Task*>::iterator> m_slot;
};

} // namespace busbar::engine
