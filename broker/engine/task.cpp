#include "engine/task.h"

namespace busbar::engine {

void TaskQueue::runScheduled()
{
    m_posted = false;
    // Tasks scheduled from here on wait for the next turn, so that sockets are served between slices of long work.
    for (std::size_t left = m_scheduled.size(); left > 0 && !m_scheduled.empty(); --left) {
        Task* task = m_scheduled.front();
        task->cancel();
        const auto run = task->m_run;
        run();
    }
}

void Task::schedule()
{
    if (!m_slot) {
        m_slot = m_queue.m_scheduled.insert(m_queue.m_scheduled.end(), this);
    }
    if (!std::exchange(m_queue.m_posted, true)) {
        QMetaObject::invokeMethod(&m_queue, &TaskQueue::runScheduled, Qt::QueuedConnection);
    }
}

void Task::cancel()
{
    if (m_slot) {
        m_queue.m_scheduled.erase(*m_slot);
        m_slot.reset();
    }
}

} // namespace busbar::engine
