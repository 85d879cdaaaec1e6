#include "ui/shell/commands.h"

#include "client/azure/remote.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/entities/entity_text.h"
#include "ui/entities/new_entity_dialog.h"
#include "ui/flows/flows_page.h"
#include "ui/messages/send_dialog.h"
#include "ui/shell/actions.h"
#include "ui/shell/connect_dialog.h"
#include "ui/shell/go_to_dialog.h"
#include "ui/shell/sample.h"
#include "ui/shell/topology_commands.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/prompts.h"

namespace busbar::ui {

Commands::Commands(Workspace& workspace, const Connection& local, const Actions& actions, TestControls* controls)
    : QObject(&workspace), m_workspace(workspace), m_broker(workspace.connection().broker()),
      m_catalog(workspace.connection().catalog()), m_actions(actions), m_controls(controls),
      m_topology(new TopologyCommands(m_broker, m_catalog, &workspace.banner()))
{
    connectEntityActions();
    connectTopologyActions();
    if (controls) {
        connectTestActions();
    }
    if (workspace.connection().remote()) {
        connectRemoteActions(local);
    }
    connect(&m_broker, &client::Namespace::capabilitiesChanged, this, &Commands::enableActions);
    connect(&m_catalog, &Catalog::changed, this, &Commands::enableActions);
    connect(&workspace, &Workspace::moved, this, &Commands::enableActions);
}

void Commands::on(QAction* action, std::function<void()> run)
{
    connect(action, &QAction::triggered, this, [this, run = std::move(run)] {
        if (m_inFront) {
            run();
        }
    });
}

void Commands::connectEntityActions()
{
    on(m_actions.newQueue, [this] { createEntity(EntityKind::Queue); });
    on(m_actions.newTopic, [this] { createEntity(EntityKind::Topic); });
    on(m_actions.newSubscription, [this] { createEntity(EntityKind::Subscription); });
    on(m_actions.newFlow, [this] {
        m_workspace.settleEdits([this] {
            m_workspace.goTo(Destination::flow());
            qobject_cast<FlowsPage*>(m_workspace.pane())->chooseTemplate();
        });
    });
    on(m_actions.send, [this] { composeMessage(); });
    on(m_actions.deleteEntity, [this] { confirmDelete(); });
    on(m_actions.showConnect, [this] { (new ConnectDialog(m_broker, m_connectionString, &m_workspace))->open(); });
    on(m_actions.trace, [this] {
        m_workspace.goTo(Destination::trace());
        m_workspace.pane()->setFocus();
    });
    on(m_actions.goTo, [this] {
        auto* dialog = new GoToDialog(m_catalog, &m_workspace);
        connect(dialog, &GoToDialog::chosen, this, [this](const Address& entity) { m_workspace.goTo({entity}); });
        dialog->open();
    });
    on(m_actions.save, [this] {
        if (Pane* pane = m_workspace.pane(); pane && pane->hasUnsavedEdits()) {
            pane->save({this, [](const Result<>&) {}});
        }
    });
}

void Commands::connectTopologyActions()
{
    on(m_actions.importTopology, [this] { m_topology->chooseImport(); });
    on(m_actions.exportTopology, [this] { m_topology->chooseExport(); });
    on(m_actions.loadSample, [this] { m_topology->loadSample(); });
    on(m_actions.sendSample, [this] { m_topology->sendSampleOrders(); });
    connect(m_topology, &TopologyCommands::sampleLoaded, this, [this](const Address& topic) {
        m_workspace.goOnceKnown({topic, Tab::Routing});
        m_catalog.reload();
    });
}

void Commands::connectTestActions()
{
    on(m_actions.advanceClock, [this] { m_controls->chooseAdvance(); });
    on(m_actions.pauseClock, [this] { m_controls->setPaused(m_actions.pauseClock->isChecked()); });
    on(m_actions.injectFault, [this] { m_controls->chooseFault(m_workspace.destination().entity); });
    on(m_actions.reset, [this] { m_controls->confirmReset(); });
    connect(m_controls, &TestControls::changed, this, &Commands::enableActions);
}

void Commands::connectRemoteActions(const Connection& local)
{
    on(m_actions.copyToLocal, [this, &local] { m_topology->copyTo(local.broker()); });
    on(m_actions.compare, [this, &local] { m_topology->compareWith(local.broker(), m_workspace.connection().name()); });
    on(m_actions.unlock, [this] { confirmUnlock(); });
    on(m_actions.lock, [this] { m_workspace.connection().remote()->setReadOnly(true); });
}

void Commands::setInFront(bool inFront)
{
    m_inFront = inFront;
    enableActions();
    if (m_sendDialog && !inFront) {
        m_sendDialog->hide(); // Over another namespace's pages it would seem to send there.
    }
}

void Commands::setConnectionString(const QString& connectionString)
{
    m_connectionString = connectionString;
    enableActions();
}

void Commands::enableActions()
{
    if (!m_inFront) {
        return;
    }
    using client::Capability;
    const bool loaded = m_catalog.isLoaded();
    const bool hasEntities = !m_catalog.isEmpty();
    const bool hasTopic = std::ranges::any_of(
        m_catalog.entities(), [](const EntityInfo* entity) { return entity->description.kind == EntityKind::Topic; });
    const auto unless = [loaded](bool has, const QString& advice) { return has || !loaded ? QString() : advice; };
    const QString noEntity = unless(hasEntities, tr("Create a queue or a topic first."));
    const QString noTopic = unless(hasTopic, tr("Create a topic first."));
    const QString noSample = unless(m_catalog.find(sample::topic()) != nullptr, tr("Load the sample first."));
    const QString noneShown =
        unless(m_catalog.find(m_workspace.destination().entity) != nullptr, tr("Choose an entity first."));
    for (const auto& [action, capability, lack] : {
             std::tuple{m_actions.newQueue, Capability::Write, QString()},
             {m_actions.newTopic, Capability::Write, {}},
             {m_actions.newSubscription, Capability::Write, noTopic},
             {m_actions.newFlow, Capability::Flows, {}},
             {m_actions.deleteEntity, Capability::Write, noneShown},
             {m_actions.send, Capability::Write, noEntity},
             {m_actions.importTopology, Capability::Write, {}},
             {m_actions.loadSample, Capability::Write, {}},
             {m_actions.sendSample, Capability::Write, noSample},
             {m_actions.trace, Capability::Trace, {}},
             {m_actions.advanceClock, Capability::Clock, {}},
             {m_actions.pauseClock, Capability::Clock, {}},
             {m_actions.injectFault, Capability::Faults, noEntity},
             {m_actions.reset, Capability::Reset, noEntity},
         }) {
        const QString refusal = m_broker.whyNot(capability);
        allow(action, loaded, refusal.isEmpty() ? lack : refusal);
    }
    m_actions.save->setEnabled(loaded);
    allow(m_actions.exportTopology, loaded, noEntity);
    allow(m_actions.goTo, loaded, noEntity);
    m_actions.pauseClock->setChecked(m_controls && m_controls->clock().paused);

    const client::RemoteNamespace* remote = m_workspace.connection().remote();
    allow(m_actions.showConnect, !m_connectionString.isEmpty(),
          remote ? m_broker.whyNot(Capability::AccessKeys) : QString());
    for (const auto& [action, shown, enabled] : {std::tuple{m_actions.unlock, remote && remote->isReadOnly(), true},
                                                 {m_actions.lock, remote && !remote->isReadOnly(), true},
                                                 {m_actions.copyToLocal, remote != nullptr, hasEntities},
                                                 {m_actions.compare, remote != nullptr, loaded},
                                                 {m_actions.removeRemote, remote != nullptr, true}}) {
        action->setVisible(shown);
        action->setEnabled(shown && enabled);
    }
}

void Commands::importFiles(const QStringList& paths)
{
    if (const QString reason = m_broker.whyNot(client::Capability::Write); reason.isEmpty()) {
        m_topology->importFiles(paths);
    } else {
        m_workspace.banner().showMessage(State::Warning, reason);
    }
}

void Commands::createEntity(EntityKind kind)
{
    auto* dialog =
        new NewEntityDialog(kind, m_workspace.destination().entity.topic(), m_broker, m_catalog, &m_workspace);
    connect(dialog, &NewEntityDialog::created, this, [this](const Address& entity) {
        m_workspace.goTo({entity, entity.isSubscription() ? std::optional(Tab::Rules) : std::nullopt});
    });
    dialog->open();
}

void Commands::confirmDelete()
{
    const EntityDescription& entity = m_catalog.find(m_workspace.destination().entity)->description;
    const auto finish = [this, address = entity.address](const Result<>& result) {
        if (!result.ok()) {
            m_workspace.banner().showError(result.error());
            return;
        }
        if (m_workspace.destination().entity == address) {
            m_workspace.showDestination({address.isSubscription() ? address.topic() : Address()});
        }
        m_workspace.banner().showMessage(State::Success, tr("Deleted %1.").arg(shortName(address)));
    };
    const Connection& connection = m_workspace.connection();
    const QString where = connection.remote() ? tr(" from %1").arg(connection.name()) : QString();
    confirm(&m_workspace, tr("Delete the %1 %2%3?").arg(kindName(entity.kind), shortName(entity.address), where),
            describeLoss(m_catalog, entity.address), tr("Delete"),
            [this, address = entity.address, finish] { m_broker.remove(address, {this, finish}); });
}

void Commands::confirmUnlock()
{
    client::RemoteNamespace* remote = m_workspace.connection().remote();
    confirm(&m_workspace, tr("Unlock %1?").arg(m_workspace.connection().name()),
            tr("What you then send, edit, purge or delete happens on %1. It is read-only again when you lock it or "
               "close the window.")
                .arg(remote->target().name()),
            tr("Unlock"), [remote] { remote->setReadOnly(false); });
}

void Commands::composeMessage()
{
    if (!m_sendDialog) {
        m_sendDialog = new SendDialog(m_broker, m_catalog, &m_workspace);
        connect(m_sendDialog, &SendDialog::sent, this, [this](const Address& target) {
            m_workspace.banner().showMessage(State::Success, tr("Sent to %1.").arg(target.name));
        });
    }
    m_sendDialog->compose(m_workspace.destination().entity);
}

} // namespace busbar::ui
