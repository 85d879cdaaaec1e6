#include "ui/activity/activity_panel.h"

#include "ui/activity/clients_view.h"
#include "ui/activity/controls/faults_view.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/activity/events_view.h"
#include "ui/activity/plots_view.h"
#include "ui/activity/requests_view.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QActionGroup>
#include <QToolButton>

namespace busbar::ui {

ActivityPanel::ActivityPanel(client::Namespace& broker, const Catalog& catalog, TestControls& controls,
                             QAction* injectFault, QWidget* parent)
    : QStackedWidget(parent), m_toggles(new QActionGroup(this))
{
    m_toggles->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    addView(new EventsView(broker), "showActivity", "activity", tr("Activity"), tr("What happens to each message"));
    addView(new RequestsView(broker), "showRequests", "globe", tr("HTTP"), tr("The HTTP requests that programs make"));
    addView(new ClientsView(*broker.diagnostics()), "showClients", "users", tr("Clients"),
            tr("The programs that are connected"));
    addView(new PlotsView(catalog), "showPlots", "chart-line", tr("Plots"),
            tr("Rates and backlog over the last minutes"));
    QAction* faults = addView(new FaultsView(controls, injectFault), "showFaults", "bug", tr("Faults"),
                              tr("The faults that you have injected"));
    connect(&controls, &TestControls::faultAdded, faults, [faults] { faults->setChecked(true); });
    hide();
}

QAction* ActivityPanel::addView(LiveView* view, const QString& name, const QString& iconName, const QString& title,
                                const QString& help)
{
    QAction* toggle = m_toggles->addAction(icon(iconName), title);
    toggle->setObjectName(name);
    toggle->setCheckable(true);
    toggle->setShortcut(tr("Alt+%1").arg(addWidget(view) + 1));
    toggle->setToolTip(QString("%1 (%2)").arg(help, toggle->shortcut().toString(QKeySequence::NativeText)));
    QToolButton* close = iconButton("x", tr("Hide this view"));
    close->setObjectName("hideView");
    view->addTool(close);
    m_views.push_back(view);
    connect(close, &QToolButton::clicked, toggle, &QAction::trigger);
    connect(toggle, &QAction::toggled, this, &ActivityPanel::showCheckedView);
    connect(view, &LiveView::goToRequested, this, &ActivityPanel::goToRequested);
    return toggle;
}

QList<QAction*> ActivityPanel::toggles() const
{
    return m_toggles->actions();
}

QString ActivityPanel::shownView() const
{
    return m_toggles->checkedAction() ? m_toggles->checkedAction()->objectName() : QString();
}

void ActivityPanel::showView(const QString& name)
{
    for (QAction* toggle : m_toggles->actions()) {
        toggle->setChecked(toggle->objectName() == name);
    }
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
