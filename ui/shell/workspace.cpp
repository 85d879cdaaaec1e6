#include "ui/shell/workspace.h"

#include "ui/activity/activity_panel.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/activity/trace/trace_page.h"
#include "ui/entities/entity_view.h"
#include "ui/entities/tree_model.h"
#include "ui/flows/flows_page.h"
#include "ui/pubsub/pubsub_page.h"
#include "ui/shell/actions.h"
#include "ui/shell/commands.h"
#include "ui/shell/overview_page.h"
#include "ui/shell/remotes/remote_bar.h"
#include "ui/shell/status_strip.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {

Workspace::Workspace(const Connection& connection, const Connection& local, const Actions& actions, QWidget* parent)
    : QWidget(parent), m_connection(connection), m_outage(new Banner), m_banner(new Banner),
      m_stack(new QStackedWidget), m_overview(new OverviewPage(connection, actions)),
      m_entityView(new EntityView(connection, local, actions.deleteEntity)), m_status(new StatusStrip(connection))
{
    client::Namespace& broker = connection.broker();
    Catalog& catalog = connection.catalog();
    m_outage->setObjectName("outage");
    m_banner->setObjectName("notice");
    m_stack->addWidget(m_overview);
    m_stack->addWidget(m_entityView);
    // The panel below may take any share of the height, and the hidden pages must not stand in its way.
    m_stack->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_stack->setMinimumHeight(200);
    auto* rows = new QSplitter(Qt::Vertical);
    rows->setChildrenCollapsible(false);
    rows->addWidget(m_stack);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_outage);
    layout->addWidget(rows, 1);
    layout->addWidget(m_banner); // Below, so that nothing moves under the pointer when it comes and goes.

    TestControls* controls = nullptr;
    if (connection.remote()) {
        layout->insertWidget(0, new RemoteBar(connection, actions));
    } else {
        auto* trace = new TracePage(broker, catalog);
        connect(trace, &TracePage::trialRequested, this, [this](const Destination& rules, const Message& message) {
            showDestination(rules);
            m_entityView->tryOnRules(message);
        });
        addSection(Section::Trace, trace);
        addSection(Section::Flows, new FlowsPage(broker, catalog));
        addSection(Section::PubSub, new PubSubPage(broker, catalog));
        controls = new TestControls(broker, catalog, *m_banner);
        m_activity = new ActivityPanel(broker, catalog, *controls, actions.injectFault);
        rows->addWidget(m_activity);
        rows->setStretchFactor(0, 1);
        rows->setSizes({430, 220});
        rememberLayout(rows, "activity");
        m_status->addControls(*m_activity, *controls, {actions.advanceClock, actions.pauseClock});
        connect(m_activity, &ActivityPanel::goToRequested, this, &Workspace::goTo);
    }
    m_commands = new Commands(*this, local, actions, controls);

    connect(m_overview, &OverviewPage::goToRequested, this, &Workspace::goTo);
    connect(m_entityView, &EntityView::goToRequested, this, &Workspace::goTo);
    connect(m_entityView, &EntityView::noticed, m_banner, &Banner::showMessage);
    connect(m_entityView, &EntityView::sendRequested, m_commands, &Commands::composeMessage);
    connect(m_entityView, &EntityView::subscriptionRequested, actions.newSubscription, &QAction::trigger);
    connect(m_entityView, &EntityView::unsavedEditsChanged, this, &Workspace::leaveDeletedEntity, Qt::QueuedConnection);
    connectBroker();
}

void Workspace::addSection(Section section, Pane* pane)
{
    m_sections[section] = pane;
    m_stack->addWidget(pane);
    connect(pane, &Pane::goToRequested, this, &Workspace::goTo);
    connect(pane, &Pane::noticed, m_banner, &Banner::showMessage);
    connect(pane, &Pane::branchesChanged, this, std::bind_front(&Workspace::branchesChanged, this, section));
}

std::vector<Section> Workspace::sections() const
{
    std::vector<Section> sections;
    sections.reserve(m_sections.size());
    for (const auto& [section, pane] : m_sections) {
        sections.push_back(section);
    }
    return sections;
}

void Workspace::connectBroker()
{
    client::Namespace& broker = m_connection.broker();
    connect(&m_connection.catalog(), &Catalog::changed, this, &Workspace::follow);
    connect(&m_connection.catalog(), &Catalog::failed, m_banner, &Banner::showError);
    connect(&broker, &client::Namespace::disconnected, this, [this](const QString& reason) {
        const QString form = m_connection.catalog().isLoaded() ? tr("%1 What you see may be out of date. Reconnecting…")
                                                               : tr("%1 Trying again…");
        m_outage->showMessage(State::Error, form.arg(reason));
    });
    connect(&broker, &client::Namespace::connected, m_outage, &Banner::dismiss);
    if (m_connection.remote()) {
        return;
    }
    const auto takeInfo = [this](const Result<client::NamespaceInfo>& info) {
        try {
            m_status->setConnectionString(info.value().connectionString);
            m_overview->setConnectionString(info.value().connectionString);
            m_commands->setConnectionString(info.value().connectionString);
        } catch (const Error& error) {
            m_banner->showError(error);
        }
    };
    connect(&broker, &client::Namespace::connected, this,
            [this, takeInfo] { m_connection.broker().info({this, takeInfo}); });
}

void Workspace::follow(const CatalogChange& change)
{
    const Catalog& catalog = m_connection.catalog();
    if (const Address shown = m_shown.entity; std::ranges::count(change.removed, shown) > 0) {
        if (hasUnsavedEdits()) {
            m_banner->showMessage(
                State::Warning,
                tr("%1 was deleted. Your unsaved edits stay until you leave it.").arg(shortName(shown)));
        } else {
            showDestination({});
            showDestination({catalog.find(shown) ? shown : shown.topic()});
        }
    }
    if (const auto awaited = std::exchange(m_awaited, {});
        awaited && (awaited->section != Section::Entities || catalog.find(awaited->entity))) {
        goTo(*awaited);
    }
}

void Workspace::leaveDeletedEntity()
{
    const Address shown = m_shown.entity;
    if (!shown.name.isEmpty() && !m_connection.catalog().find(shown) && !hasUnsavedEdits()) {
        showDestination({shown.topic()});
    }
}

Pane* Workspace::pane() const
{
    if (m_shown.section != Section::Entities) {
        return m_sections.at(m_shown.section);
    }
    return m_shown.entity.name.isEmpty() ? nullptr : &m_entityView->page(m_entityView->tab());
}

void Workspace::goTo(const Destination& destination)
{
    const bool stays = destination.section == m_shown.section && destination.entity == m_shown.entity &&
                       (destination.section == Section::Entities || destination.item == m_shown.item);
    if (!hasUnsavedEdits() || (stays && destination.section == Section::Entities)) {
        showDestination(destination);
        return;
    }
    emit moved();
    if (!stays) {
        settleEdits([this, destination] { showDestination(destination); });
    }
}

void Workspace::goOnceKnown(const Destination& destination)
{
    m_awaited = destination;
}

void Workspace::rememberPlace() const
{
    QSettings settings;
    settings.setValue("place/entity", m_shown.entity.path());
    settings.setValue("place/tab", static_cast<int>(m_entityView->tab()));
    settings.setValue("place/section", static_cast<int>(m_shown.section));
    settings.setValue("place/liveView", m_activity->shownView());
}

void Workspace::restorePlace()
{
    const QSettings settings;
    goOnceKnown({.entity = Address::parse(settings.value("place/entity").toString()),
                 .tab = static_cast<Tab>(settings.value("place/tab").toInt()),
                 .section = static_cast<Section>(settings.value("place/section").toInt())});
    m_activity->showView(settings.value("place/liveView").toString());
}

void Workspace::showDestination(const Destination& destination)
{
    if (const auto section = m_sections.find(destination.section); section != m_sections.end()) {
        const QString item = destination.item;
        m_shown = {.item = item, .section = section->first};
        m_entityView->showDestination({});
        m_stack->setCurrentWidget(section->second);
        section->second->reveal(item);
    } else {
        m_entityView->showDestination(destination);
        m_shown = {m_entityView->address()};
        m_stack->setCurrentIndex(m_shown.entity.name.isEmpty() ? 0 : 1);
    }
    if (m_activity) {
        m_activity->setEntity(m_shown.entity);
    }
    emit moved();
}

void Workspace::showTabAt(int index)
{
    m_entityView->showTabAt(index);
}

bool Workspace::hasUnsavedEdits() const
{
    return m_entityView->firstUnsavedTab() || (pane() && pane()->hasUnsavedEdits());
}

void Workspace::settleEdits(const std::function<void()>& proceed)
{
    if (!hasUnsavedEdits()) {
        proceed();
        return;
    }
    QString question =
        tr("Save your edits to %1?").arg(m_shown.item.isEmpty() ? sectionName(m_shown.section) : m_shown.item);
    if (const std::optional<Tab> tab = m_entityView->firstUnsavedTab()) {
        m_entityView->showTab(*tab);
        question = tr("Save the %1 of %2?").arg(tabName(*tab).toLower(), shortName(m_shown.entity));
    }
    const QString readOnly = m_connection.broker().whyNot(client::Capability::Write);
    QMessageBox* box =
        newQuestion(this, question, readOnly.isEmpty() ? tr("Otherwise your edits are lost.") : readOnly);
    QPushButton* save = box->addButton(QMessageBox::Save);
    QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
    save->setObjectName("saveEdits");
    save->setEnabled(readOnly.isEmpty());
    discard->setObjectName("discardEdits");
    box->addButton(QMessageBox::Cancel)->setObjectName("cancel");
    box->setDefaultButton(readOnly.isEmpty() ? QMessageBox::Save : QMessageBox::Cancel);
    connect(save, &QPushButton::clicked, this, [this, edited = pane(), proceed] {
        edited->save({this, [this, proceed](const Result<>& result) {
                          if (result.ok()) {
                              settleEdits(proceed);
                          }
                      }});
    });
    connect(discard, &QPushButton::clicked, this, [this, edited = pane(), proceed] {
        edited->discard();
        settleEdits(proceed);
    });
    box->open();
}

} // namespace busbar::ui
