#include "ui/flows/flow_actions.h"

#include "ui/flows/flow_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/prompts.h"

#include <QAction>

namespace busbar::ui {

FlowActions::FlowActions(client::Flows& flows, QWidget* view)
    : QObject(view), m_flows(flows), m_view(view), m_poll(new QAction(icon("zap"), tr("Poll now"), this)),
      m_toggle(new QAction(this)), m_removal(new QAction(icon("trash-2"), tr("Delete the flow…"), this))
{
    m_poll->setToolTip(tr("Look for messages now, instead of after the poll or retry interval"));
    connect(m_poll, &QAction::triggered, this, [this] { m_flows.pollNow(m_flow.flow.name, reporting()); });
    connect(m_toggle, &QAction::triggered, this, &FlowActions::enableOrDisable);
    connect(m_removal, &QAction::triggered, this, &FlowActions::remove);
}

void FlowActions::setFlow(const FlowInfo& flow)
{
    m_flow = flow;
    const bool enabled = flow.flow.enabled;
    allow(m_poll, enabled, flow.flow.trigger.kind == StepKind::Message ? QString() : tr("Requests start this flow."));
    m_toggle->setText(enabled ? tr("Disable") : tr("Enable"));
    m_toggle->setIcon(icon(enabled ? "pause" : "play"));
}

void FlowActions::enableOrDisable()
{
    const Flow& flow = m_flow.flow;
    const auto proceed = [this, name = flow.name, enable = !flow.enabled] {
        m_flows.setEnabled(name, enable, reporting());
    };
    if (!flow.enabled && !hostsOf(flow).isEmpty()) {
        confirm(m_view, tr("Enable %1?").arg(flow.name),
                tr("It will call these hosts, and may send them your messages:\n\n%1").arg(hostsOf(flow).join('\n')),
                tr("Enable"), proceed);
    } else if (flow.enabled && m_flow.running > 0) {
        confirm(
            m_view, tr("Disable %1?").arg(flow.name),
            tr("This cancels %1. Messages that were locked are delivered again.").arg(countOf(m_flow.running, "run")),
            tr("Disable"), proceed);
    } else {
        proceed();
    }
}

void FlowActions::remove()
{
    const auto report = [this](const Result<>& result) {
        if (result.ok()) {
            emit removed();
        } else {
            emit failed(result.error());
        }
    };
    confirm(m_view, tr("Delete the flow %1?").arg(m_flow.flow.name),
            tr("Its history goes with it, and runs under way are cancelled.") + keptMessagesWarning(m_flow),
            tr("Delete"), [this, name = m_flow.flow.name, report] { m_flows.remove(name, {this, report}); });
}

void FlowActions::replaceUrl()
{
    confirm(m_view, tr("Regenerate the URL of %1?").arg(m_flow.flow.name),
            tr("The present URL stops working, and so do the callback URLs of waiting webhooks."), tr("Regenerate"),
            [this, name = m_flow.flow.name] { m_flows.regenerateKey(name, reporting()); });
}

Reply<FlowInfo> FlowActions::reporting()
{
    return {this, [this](const Result<FlowInfo>& flow) {
                if (flow.ok()) {
                    emit changed(flow.value());
                } else {
                    emit failed(flow.error());
                }
            }};
}

} // namespace busbar::ui
