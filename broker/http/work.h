#pragma once

#include "http/exchange.h"
#include "model/background.h"

#include <QThreadPool>

namespace busbar::http {

/// Runs `work` and then, on this thread, `act`; an Error from either fails the exchange. Work on many bytes runs on a
/// worker and must own what it uses. Work on few runs at once, so that it never queues behind the other kind.
template <typename T>
void compute(Exchange& exchange, qint64 bytes, std::function<T()> work, std::function<void(const T&)> act)
{
    constexpr qint64 fewBytes = 32 * 1024;
    if (bytes <= fewBytes) {
        exchange.attempt([&] { act(work()); });
        return;
    }
    computeInBackground<T>(*QThreadPool::globalInstance(), &exchange, std::move(work),
                           {&exchange, [&exchange, act = std::move(act)](const Result<T>& result) {
                                exchange.attempt([&] { act(result.value()); });
                            }});
}

} // namespace busbar::http
