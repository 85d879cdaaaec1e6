#include "client/azure/task.h"

namespace busbar::client::azure {

Task<> allOf(std::vector<Task<>> tasks)
{
    std::optional<Error> failure;
    for (const Task<>& task : tasks) {
        try {
            co_await task;
        } catch (const Error& error) {
            failure = failure.value_or(error);
        }
    }
    if (failure) {
        throw Error(*failure);
    }
}

Pause::Pause(Duration limit) : m_timer(std::make_unique<QTimer>())
{
    m_timer->setSingleShot(true);
    m_timer->setTimerType(Qt::PreciseTimer);
    m_timer->start(std::clamp<Duration>(limit, {}, std::chrono::days(1)));
}

void Pause::await_suspend(std::coroutine_handle<> waiter) const
{
    QObject::connect(m_timer.get(), &QTimer::timeout, m_timer.get(), [waiter] { waiter.resume(); });
}

} // namespace busbar::client::azure
