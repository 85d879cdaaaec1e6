#pragma once

#include "client/flows/flows.h"

class QAction;
class QWidget;

namespace busbar::ui {

/// What a user can do to a stored flow besides editing it. Each asks first if something would be lost or sent.
class FlowActions : public QObject {
    Q_OBJECT

public:
    FlowActions(client::Flows& flows, QWidget* view);

    void setFlow(const FlowInfo& flow);

    QAction* poll() const { return m_poll; }
    QAction* toggle() const { return m_toggle; }
    QAction* removal() const { return m_removal; }
    void replaceUrl();

signals:
    void changed(const busbar::FlowInfo& flow);
    void removed();
    void failed(const busbar::Error& error);

private:
    void enableOrDisable();
    void remove();
    Reply<FlowInfo> reporting();

    client::Flows& m_flows;
    QWidget* m_view;
    FlowInfo m_flow;
    QAction* m_poll;
    QAction* m_toggle;
    QAction* m_removal;
};

} // namespace busbar::ui
