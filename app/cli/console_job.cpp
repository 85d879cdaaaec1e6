#include "cli/console_job.h"

#include "cli/platform.h"

#include <csignal>
#include <cstdio>

namespace busbar::cli {
namespace {

volatile std::sig_atomic_t wasInterrupted = 0; // A signal handler can reach nothing but a global.

void noteInterrupt(int number)
{
    wasInterrupted = 1;
    std::signal(number, SIG_DFL);
}

} // namespace

ConsoleJob::ConsoleJob()
{
    std::signal(SIGINT, noteInterrupt);
    connect(this, &Job::progressed, this, [this](qint64 done, qint64 total) {
        m_progress = QByteArray::number(done) + (total > 0 ? " of " + QByteArray::number(total) : QByteArray());
    });
    connect(&m_timer, &QTimer::timeout, this, &ConsoleJob::tick);
    m_timer.start(100);
}

ConsoleJob::~ConsoleJob()
{
    std::signal(SIGINT, SIG_DFL);
    if (m_widthShown > 0) {
        std::fputs(QByteArray('\r' + QByteArray(m_widthShown, ' ') + '\r').constData(), stderr);
    }
}

void ConsoleJob::tick()
{
    if (wasInterrupted != 0) {
        cancel();
    }
    if (!m_progress.isEmpty() && errorsGoToTerminal()) {
        m_widthShown = std::max(m_widthShown, m_progress.size());
        std::fputs(QByteArray('\r' + m_progress.leftJustified(m_widthShown)).constData(), stderr);
    }
}

} // namespace busbar::cli
