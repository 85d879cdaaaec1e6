#pragma once

#include "ui/entities/connection.h"

#include <QElapsedTimer>
#include <QWidget>

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace busbar::ui {

class ActivityPanel;
class TestControls;

/// The foot of the window: where the broker is and whether it answers. For the local one also its live views, how busy
/// it is and its clock; the whole strip turns amber while that clock is off the real time.
class StatusStrip : public QWidget {
    Q_OBJECT

public:
    explicit StatusStrip(const Connection& connection, QWidget* parent = nullptr);

    void addControls(const ActivityPanel& panel, const TestControls& controls, const QList<QAction*>& clockActions);
    void setConnectionString(const QString& connectionString); ///< Throws Error.

private:
    void showConnected(bool connected);
    void showControls(const TestControls& controls);
    void measureRate();

    const Catalog& m_catalog;
    QHBoxLayout* m_row;
    QLabel* m_online;
    QLabel* m_offline;
    QLabel* m_address;
    QToolButton* m_copy;
    QLabel* m_faults;
    QLabel* m_rate;
    QLabel* m_clock;
    QLabel* m_shiftedClock;
    QString m_connectionString;
    std::optional<qint64> m_arrived;
    QElapsedTimer m_sinceMeasured;
};

} // namespace busbar::ui
