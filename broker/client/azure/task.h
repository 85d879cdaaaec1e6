#pragma once

#include "model/result.h"
#include "model/time.h"

#include <QTimer>

#include <coroutine>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

/// Talking to Azure is long sequences of round trips, so this folder writes them as coroutines on Qt's event loop.
///
/// GCC 12.2 destroys twice an aggregate or a lambda that is built inside a `co_await` expression. Give it a name
/// first, unless it holds nothing but references and numbers.
namespace busbar::client::azure {

/// A coroutine that starts at once, and yields a value or throws Error when awaited. Destroying it cancels it.
/// Arguments taken by reference must outlive it, as they do when the call is awaited on the spot.
template <typename T = Done>
class [[nodiscard]] Task {
    struct Returning {
        std::optional<T> value;
        void return_value(T returned) { value.emplace(std::move(returned)); }
    };
    struct Ending {
        std::optional<T> value;
        void return_void() { value.emplace(); }
    };

public:
    // NOLINTNEXTLINE(readability-identifier-naming): the language asks for this name.
    struct promise_type : std::conditional_t<std::is_same_v<T, Done>, Ending, Returning> {
        struct Handover : std::suspend_always {
            std::coroutine_handle<> next;
            std::coroutine_handle<> await_suspend(std::coroutine_handle<>) const noexcept { return next; }
        };

        Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
        std::suspend_never initial_suspend() const noexcept { return {}; }
        Handover final_suspend() const noexcept { return {{}, waiter}; }
        void unhandled_exception() { failure = std::current_exception(); }

        std::coroutine_handle<> waiter = std::noop_coroutine();
        std::exception_ptr failure;
    };

    struct Awaiter {
        bool await_ready() const { return handle.done(); }
        void await_suspend(std::coroutine_handle<> waiter) const { handle.promise().waiter = waiter; }
        T await_resume() const
        {
            if (handle.promise().failure) {
                std::rethrow_exception(handle.promise().failure);
            }
            return std::move(*handle.promise().value);
        }

        std::coroutine_handle<promise_type> handle;
    };

    Task(Task&& other) noexcept : m_handle(std::exchange(other.m_handle, {})) {}
    Task& operator=(Task&&) = delete;
    ~Task()
    {
        if (m_handle) {
            m_handle.destroy();
        }
    }

    Awaiter operator co_await() const { return {m_handle}; }

private:
    explicit Task(std::coroutine_handle<promise_type> handle) : m_handle(handle) {}

    std::coroutine_handle<promise_type> m_handle;
};

/// The task's value or its Error, for code that must await something after a failure, which `catch` does not allow.
template <typename T>
Task<Result<T>> attempt(Task<T> task)
{
    try {
        co_return co_await task;
    } catch (const Error& error) {
        co_return error;
    }
}

/// What to `co_return` for a result, which for Done is nothing. Throws its Error.
template <typename T>
auto unwrap(const Result<T>& result)
{
    if constexpr (std::is_same_v<T, Done>) {
        result.value();
    } else {
        return result.value();
    }
}

/// Awaits every one, and then throws the first failure.
Task<> allOf(std::vector<Task<>> tasks);

/// Awaits a time, or a signal for at most that time. The coroutine resumes from the event loop, never inside the
/// code that emitted.
class Pause : public std::suspend_always {
public:
    explicit Pause(Duration limit);

    template <typename Sender, typename Signal>
    Pause(Duration limit, Sender* sender, Signal signal) : Pause(limit)
    {
        QObject::connect(sender, signal, m_timer.get(), [timer = m_timer.get()] { timer->start(0); });
    }

    void await_suspend(std::coroutine_handle<> waiter) const;

private:
    std::unique_ptr<QTimer> m_timer;
};

/// Awaits `work(item)` for each item, by default as many at a time as Qt opens connections to an HTTP server.
/// The first failure ends the others.
template <typename Items, typename Work>
Task<> forEach(Items& items, Work work, std::size_t width = 6)
{
    std::deque<Task<>> running;
    for (auto next = items.begin(); next != items.end() || !running.empty();) {
        if (next != items.end() && running.size() < width) {
            running.push_back(work(*next++));
        } else {
            co_await running.front();
            running.pop_front();
        }
    }
}

/// Where coroutines meet callers that expect a Reply. Destroying it cancels those that still run.
class Tasks : public QObject {
public:
    /// `work` returns a Task and owns what that needs. It starts, and the reply comes, from the event loop.
    template <typename T, typename Work>
    void run(Reply<T> reply, Work work)
    {
        const qint64 id = ++m_lastId;
        m_running.emplace(id, answer<T>(id, std::move(reply), std::move(work)));
    }

private:
    template <typename T>
    Task<> answer(qint64 id, Reply<T> reply, std::function<Task<T>()> work)
    {
        co_await Pause({});
        const Result<T> result = co_await attempt(invoke(work));
        // Outside the coroutine, because a reply may destroy its owner.
        QTimer::singleShot(0, this, [this, id, reply, result] {
            m_running.erase(id);
            reply(result);
        });
    }

    /// Also turns what `work` throws before it has made a task into a task's failure.
    template <typename T>
    static Task<T> invoke(const std::function<Task<T>()>& work)
    {
        co_return unwrap(co_await attempt(work()));
    }

    qint64 m_lastId = 0;
    std::map<qint64, Task<>> m_running;
};

} // namespace busbar::client::azure
