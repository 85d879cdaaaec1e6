#pragma once

#include "model/result.h"

#include <memory>
#include <optional>

class QThreadPool;

namespace busbar {

/// Runs `work`, which must not throw, on the pool, and then `then` on this thread unless `owner` is gone by then.
void runInBackground(QThreadPool& pool, QObject* owner, std::function<void()> work, std::function<void()> then);

/// The same for work that returns a value or throws Error. It must own what it uses, since it may outlive the owner.
template <typename T>
void computeInBackground(QThreadPool& pool, QObject* owner, std::function<T()> work, Reply<T> reply)
{
    const auto result = std::make_shared<std::optional<Result<T>>>();
    runInBackground(
        pool, owner,
        [result, work = std::move(work)] {
            try {
                result->emplace(work());
            } catch (const Error& error) {
                result->emplace(error);
            }
        },
        [result, reply = std::move(reply)] { reply(**result); });
}

} // namespace busbar
