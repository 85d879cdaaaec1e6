#pragma once

#include "client/diagnostics.h"
#include "client/namespace.h"
#include "ui/activity/live_view.h"
#include "ui/activity/row_table.h"

class QCheckBox;

namespace busbar::ui {

class Poller;

/// What happens to messages, newest first. Opening a row goes to that message's trace.
class EventsView : public LiveView {
    Q_OBJECT

public:
    explicit EventsView(client::Namespace& broker, QWidget* parent = nullptr);

    void setEntity(const Address& entity) override;
    void showOnlyProblems();

private:
    void startOver();
    void ask();

    client::Diagnostics& m_diagnostics;
    RowTable<TraceEvent>* m_table;
    QCheckBox* m_onlyEntity;
    QCheckBox* m_onlyProblems;
    QCheckBox* m_frozen;
    Poller* m_poller;
    Address m_entity;
    qint64 m_newest = 0;
};

} // namespace busbar::ui
