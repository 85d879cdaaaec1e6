#pragma once

#include "client/job.h"
#include "model/result.h"

namespace busbar::client {

/// The base of long work that goes a step at a time. It lives until it has answered, or its job is gone; so it tells
/// the job of progress only as the last thing in a step.
template <typename Answer>
class JobWork : public QObject {
protected:
    JobWork(Job& job, Reply<Answer> reply) : QObject(&job), m_job(job), m_reply(std::move(reply)) {}

    Job& job() const { return m_job; }

    /// Goes on with a call's value, or ends with its error.
    template <typename T>
    Reply<T> then(std::function<void(const T&)> next)
    {
        return {this, [this, next = std::move(next)](const Result<T>& result) {
                    if (result.ok()) {
                        next(result.value());
                    } else {
                        const qint64 done = messagesDone();
                        finish(done == 0 ? result.error()
                                         : result.error().within(QString("After the first %1").arg(done)));
                    }
                }};
    }

    void finish(const Result<Answer>& result)
    {
        deleteLater();
        const Reply<Answer> reply = m_reply; // It may destroy the job, and this with it.
        reply(result);
    }

    /// How many stay done if the work fails now.
    virtual qint64 messagesDone() const { return 0; }

private:
    Job& m_job;
    Reply<Answer> m_reply;
};

} // namespace busbar::client
