#include "model/background.h"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

namespace busbar {

void runInBackground(QThreadPool& pool, QObject* owner, std::function<void()> work, std::function<void()> then)
{
    const auto promise = std::make_shared<QPromise<void>>();
    auto* watcher = new QFutureWatcher<void>(owner);
    QObject::connect(watcher, &QFutureWatcherBase::finished, watcher, [watcher, then = std::move(then)] {
        watcher->deleteLater();
        then();
    });
    watcher->setFuture(promise->future());
    promise->start();
    pool.start([promise, work = std::move(work)] {
        work();
        promise->finish();
    });
}

} // namespace busbar
