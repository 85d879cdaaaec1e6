#pragma once

#include "model/flow_run.h"

#include <QTimer>

class QSystemTrayIcon;

namespace busbar::ui {

/// Shows what notify steps say on the desktop. A burst becomes one notification every few seconds.
class Notifier : public QObject {
    Q_OBJECT

public:
    explicit Notifier(QWidget* parent);

    void notify(const FlowNotification& notification);

signals:
    void shown(const QString& text); ///< For desktops without notifications, the window repeats it.
    void clicked(const QString& flow);

private:
    void showLatest();

    QWidget* m_widget;
    QSystemTrayIcon* m_tray = nullptr; ///< Made at the first notification, which needs one.
    QTimer m_quiet;
    FlowNotification m_latest;
    qint64 m_waiting = 0;
    QString m_shownFlow;
};

} // namespace busbar::ui
