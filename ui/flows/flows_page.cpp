#include "ui/flows/flows_page.h"

#include "client/flows/flows.h"
#include "ui/flows/flow_overview.h"
#include "ui/flows/flow_text.h"
#include "ui/flows/flow_view.h"
#include "ui/flows/notifier.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"

#include <QStackedWidget>

namespace busbar::ui {

FlowsPage::FlowsPage(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Pane(broker, catalog, parent), m_stack(new QStackedWidget), m_overview(new FlowOverview),
      m_unavailable(named(new EmptyState("workflow"), "flowsUnavailable", {}))
{
    m_stack->addWidget(m_overview);
    m_stack->addWidget(m_unavailable);
    tightLayout<QVBoxLayout>(this)->addWidget(m_stack);
    if (!broker.control()) {
        take(Error(ErrorKind::NotImplemented, broker.whyNot(client::Capability::Flows)));
        return;
    }
    m_client = std::make_unique<client::Flows>(*broker.control());
    auto* notifier = new Notifier(this);
    connect(&broker, &client::Namespace::connected, this, &FlowsPage::load);
    connect(m_client.get(), &client::Flows::changed, this, &FlowsPage::load);
    connect(m_client.get(), &client::Flows::notified, notifier, &Notifier::notify);
    connect(notifier, &Notifier::shown, this, [this](const QString& text) { emit noticed(State::Info, text); });
    connect(notifier, &Notifier::clicked, this, [this](const QString& flow) {
        window()->activateWindow();
        emit goToRequested(Destination::flow(flow));
    });
    connect(m_overview, &FlowOverview::templateChosen, this, &FlowsPage::startFrom);
    connect(m_overview, &FlowOverview::flowChosen, this,
            [this](const QString& name) { emit goToRequested(Destination::flow(name)); });
}

FlowsPage::~FlowsPage()
{
    delete m_view; // Before the client that it uses.
}

void FlowsPage::reveal(const QString& name)
{
    if (m_stack->currentWidget() != m_unavailable) {
        m_chosen = name;
        showChosen();
    }
}

void FlowsPage::save(Reply<> reply)
{
    if (m_stack->currentWidget() == m_view) {
        m_view->save(std::move(reply));
    } else {
        Pane::save(std::move(reply));
    }
}

void FlowsPage::discard()
{
    if (m_view) {
        m_view->revert();
    }
}

void FlowsPage::chooseTemplate()
{
    if (!hasUnsavedEdits()) {
        reveal({});
        m_overview->focusTemplates();
    }
}

void FlowsPage::load()
{
    m_client->list({this, [this, load = ++m_loads](const Result<std::vector<FlowInfo>>& flows) {
                        if (load > m_outdatedLoads) {
                            m_outdatedLoads = load;
                            take(flows);
                        }
                    }});
}

void FlowsPage::take(const Result<std::vector<FlowInfo>>& flows)
{
    if (!flows.ok()) {
        if (!m_isWatching) { // Later on it is an outage, which the window reports.
            m_unavailable->setText(tr("Flows are not available"), flows.error().message());
            m_stack->setCurrentWidget(m_unavailable);
        }
        return;
    }
    m_flows = flows.value();
    showFlows();
    if (!std::exchange(m_isWatching, true)) {
        m_client->watch();
    }
    const bool showsOne = m_stack->currentWidget() == m_view;
    if (const FlowInfo* flow = find(m_chosen); flow && showsOne) {
        m_view->follow(*flow);
    } else if (!showsOne || (!m_view->isDraft() && !hasUnsavedEdits())) {
        showChosen();
    }
}

void FlowsPage::showFlows()
{
    std::vector<Branch> branches;
    for (const FlowInfo& flow : m_flows) {
        const FlowMark mark = markOf(flow);
        branches.push_back(
            {flow.flow.name, mark.text, mark.state == State::Success ? std::nullopt : std::optional(mark.state)});
    }
    setBranches(branches);
    m_overview->showFlows(m_flows);
}

void FlowsPage::showChosen()
{
    if (const FlowInfo* flow = find(m_chosen)) {
        view().showFlow(*flow);
        m_stack->setCurrentWidget(m_view);
    } else {
        m_stack->setCurrentWidget(m_overview);
    }
}

void FlowsPage::startFrom(Flow flow)
{
    const QString stem = flow.name;
    for (int number = 2; find(flow.name); ++number) {
        flow.name = stem + '-' + QString::number(number);
    }
    m_chosen.clear();
    m_stack->setCurrentWidget(&view());
    m_view->showDraft(flow);
}

/// Without waiting for the broker's notice, so that a new flow can be shown at once.
void FlowsPage::noteStored(const FlowInfo& flow)
{
    if (!find(flow.flow.name)) {
        m_flows.push_back(flow);
        showFlows();
    }
    m_outdatedLoads = m_loads;
    load();
    if (m_view->isDraft()) {
        reveal(flow.flow.name);
        emit goToRequested(Destination::flow(flow.flow.name));
    }
}

const FlowInfo* FlowsPage::find(const QString& name) const
{
    const auto found = std::ranges::find_if(
        m_flows, [&](const FlowInfo& flow) { return flow.flow.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found == m_flows.end() ? nullptr : &*found;
}

FlowView& FlowsPage::view()
{
    if (!m_view) {
        m_view = new FlowView(*m_client, catalog());
        m_stack->addWidget(m_view);
        connect(m_view, &FlowView::edited, this, [this] { setUnsavedEdits(m_view->isEdited()); });
        connect(m_view, &FlowView::stored, this, &FlowsPage::noteStored);
        connect(m_view, &FlowView::left, this, [this] {
            reveal({});
            emit goToRequested(Destination::flow());
        });
        connect(m_view, &FlowView::traceRequested, this,
                [this](const QString& id) { emit goToRequested(Destination::trace(id)); });
    }
    return *m_view;
}

} // namespace busbar::ui
