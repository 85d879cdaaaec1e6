#pragma once

#include "host/host_thread.h"

class QWidget;

namespace busbar::ui {
class MainWindow;
}

namespace busbar::explorer {

/// Gives the window a broker: its own, or the one that already runs on the data folder. When neither can be had, the
/// window says why and offers a way on.
class Launcher : public QObject {
    Q_OBJECT

public:
    /// Returns at once. Destroying it stops the broker that it started.
    Launcher(ui::MainWindow& window, host::Options options);

private:
    void start();
    void recover(const host::StartFailure& failure);
    void open(const QString& connectionString, const QString& name);
    void offerAnotherPort(quint16 taken);
    void substitutePort(quint16 taken, quint16 other);
    void showProblem(const QString& title, const QString& sentence, const QList<QWidget*>& remedies = {});

    ui::MainWindow& m_window;
    host::Options m_options;
    std::unique_ptr<host::HostThread> m_host;
    QList<quint16> m_takenPorts;
    QStringList m_notices; ///< Shown once the namespace is open.
};

} // namespace busbar::explorer
