#include "ui/activity/activity_panel.h"

#include "ui/activity/clients_view.h"
#include "ui/activity/controls/faults_view.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/activity/events_view.h"
#include "ui/activity/plots_view.h"
#include "ui/activity/requests_view.h"
#include "ui/theme/icons.h"

#include <QActionGroup>

namespace busbar::ui {

ActivityPanel::ActivityPanel(client::Namespace& broker, const Catalog& catalog, TestControls& controls,
                             QAction* injectFault, QWidget* parent)
    : QStackedWidget(parent), m_toggles(new QActionGroup(this))
{
    m_toggles->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    addView(new EventsView(broker), "showActivity", "activity", tr("Activity"));
    addView(new RequestsView(broker), "showRequests", "globe", tr("HTTP"));
    addView(new ClientsView(*broker.diagnostics()), "showClients", "users", tr("Clients"));
    addView(new PlotsView(catalog), "showPlots", "chart-line", tr("Plots"));
    QAction* faults = addView(new FaultsView(controls, injectFault), "showFaults", "bug", tr("Faults"));
    connect(&controls, &TestControls::faultAdded, faults, [faults] { faults->setChecked(true); });
    hide();
}

QAction* ActivityPanel::addView(LiveView* view, const QString& name, const QString& iconName, const QString& title)
{
    QAction* toggle = m_toggles->addAction(icon(iconName), title);
    toggle->setObjectName(name);
    toggle->setCheckable(true);
    toggle->setShortcut(tr("Alt+%1").arg(addWidget(view) + 1));
    toggle->setToolTip(tr("Show or hide (%1)").arg(toggle->shortcut().toString(QKeySequence::NativeText)));
    m_views.push_back(view);
    connect(toggle, &QAction::toggled, this, &ActivityPanel::showCheckedView);
    connect(view, &LiveView::goToRequested, this, &ActivityPanel::goToRequested);
    return toggle;
}

QList<QAction*> ActivityPanel::toggles() const
{
    return m_toggles->actions();
}

void ActivityPanel::showCheckedView()
{
    const qsizetype index = toggles().indexOf(m_toggles->checkedAction());
    setCurrentIndex(static_cast<int>(index));
    setVisible(index >= 0);
}

void ActivityPanel::setEntity(const Address& entity)
{
    for (LiveView* view : m_views) {
        view->setEntity(entity);
    }
}

} // namespace busbar::ui
