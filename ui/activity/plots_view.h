#pragma once

#include "ui/activity/history.h"
#include "ui/activity/live_view.h"

#include <QTimer>

namespace busbar::ui {

class Plot;

/// The rates and the backlog of the entity that the window shows, or of the whole namespace.
class PlotsView : public LiveView {
    Q_OBJECT

public:
    explicit PlotsView(const Catalog& catalog, QWidget* parent = nullptr);

    void setEntity(const Address& entity) override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void redraw();

    History* m_history;
    Address m_entity;
    Plot* m_rates;
    Plot* m_backlog;
    QTimer m_next;
};

} // namespace busbar::ui
