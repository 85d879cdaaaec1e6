#include "ui/messages/actions/work_strip.h"

#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/progress_strip.h"

namespace busbar::ui {

WorkStrip::WorkStrip(QWidget* parent) : QWidget(parent), m_progress(new ProgressStrip), m_banner(new Banner)
{
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_banner);
    layout->addWidget(m_progress);
    connect(m_progress, &ProgressStrip::cancelRequested, this, &WorkStrip::cancel);
}

void WorkStrip::cancel()
{
    if (m_job) {
        m_job->cancel();
    }
}

client::Job& WorkStrip::begin(const QString& doing)
{
    m_job = new client::Job(this);
    connect(m_job, &client::Job::progressed, m_progress, &ProgressStrip::setProgress);
    m_banner->dismiss();
    m_progress->start(doing);
    emit started();
    return *m_job;
}

void WorkStrip::finish(Outcome outcome)
{
    if (m_job->isCancelled()) {
        outcome = {outcome.state == State::Success ? State::Info : outcome.state,
                   tr("Cancelled. %1").arg(outcome.text)};
    }
    std::exchange(m_job, nullptr)->deleteLater();
    m_progress->finish();
    m_banner->showMessage(outcome.state, outcome.text);
    emit finished(outcome);
}

} // namespace busbar::ui
