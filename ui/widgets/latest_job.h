#pragma once

#include <QThreadPool>

namespace busbar::ui {

/// Runs work on another thread, and hands back only the newest request's result.
class LatestJob : public QObject {
public:
    LatestJob() { m_pool.setMaxThreadCount(1); }
    ~LatestJob() override { cancel(); }
    Q_DISABLE_COPY_MOVE(LatestJob)

    /// `work` must own all that it reads. `done` takes its result, on this object's thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        cancel();
        m_pool.start([this, request = m_requests, work = std::move(work), done = std::move(done)] {
            QMetaObject::invokeMethod(this, [this, request, done, result = work()]() mutable {
                if (request == m_requests) {
                    done(std::move(result));
                }
            });
        });
    }

    void cancel()
    {
        ++m_requests;
        m_pool.clear();
    }

private:
    int m_requests = 0;
    QThreadPool m_pool; ///< Its destructor waits for the running work, which posts to this object.
};

} // namespace busbar::ui
