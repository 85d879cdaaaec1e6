#pragma once

#include "client/job.h"

#include <QTimer>

namespace busbar::cli {

/// Long work in a terminal: it shows its progress there, and Ctrl+C stops it at its next safe point. A second Ctrl+C
/// ends the program.
class ConsoleJob : public client::Job {
public:
    ConsoleJob();
    ~ConsoleJob() override;
    Q_DISABLE_COPY_MOVE(ConsoleJob)

private:
    void tick();

    QTimer m_timer;
    QByteArray m_progress;
    qsizetype m_widthShown = 0;
};

} // namespace busbar::cli
