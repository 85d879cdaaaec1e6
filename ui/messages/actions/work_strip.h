#pragma once

#include "client/job.h"
#include "model/result.h"
#include "ui/messages/actions/action_text.h"

#include <QWidget>

namespace busbar::ui {

class Banner;
class ProgressStrip;

/// Runs one piece of long work at a time. It shows the progress with Cancel, and then the outcome.
class WorkStrip : public QWidget {
    Q_OBJECT

public:
    explicit WorkStrip(QWidget* parent = nullptr);

    /// `start` begins the work with the job and the reply that it is given; `describe` words its result.
    template <typename T>
    void run(const QString& doing, const std::function<void(client::Job&, Reply<T>)>& start,
             std::function<Outcome(const T&)> describe)
    {
        start(begin(doing),
              {this, [this, describe = std::move(describe)](const Result<T>& result) {
                   finish(result.ok() ? describe(result.value()) : Outcome{State::Error, result.error().message()});
               }});
    }

    bool isBusy() const { return m_job != nullptr; }
    void cancel();
    Banner& banner() const { return *m_banner; }

signals:
    void started();
    void finished(const busbar::ui::Outcome& outcome);

private:
    client::Job& begin(const QString& doing);
    void finish(Outcome outcome);

    ProgressStrip* m_progress;
    Banner* m_banner;
    client::Job* m_job = nullptr;
};

} // namespace busbar::ui
