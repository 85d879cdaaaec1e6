#pragma once

#include "ui/entities/catalog.h"

#include <QElapsedTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace busbar::ui {

/// The foot of the window: where the broker listens, whether it answers, how busy it is, and its clock.
class StatusStrip : public QWidget {
    Q_OBJECT

public:
    StatusStrip(const client::Namespace& broker, const Catalog& catalog, QWidget* parent = nullptr);

    void setInfo(const client::NamespaceInfo& info);

private:
    void showConnected(bool connected);
    void showClock(Duration offset);
    void measureRate();

    const Catalog& m_catalog;
    QLabel* m_online;
    QLabel* m_offline;
    QLabel* m_address;
    QToolButton* m_copy;
    QLabel* m_rate;
    QLabel* m_clock;
    QLabel* m_shiftedClock;
    QString m_connectionString;
    std::optional<qint64> m_arrived;
    QElapsedTimer m_sinceMeasured;
};

} // namespace busbar::ui
