#include "ui/shell/workspace.h"

#include "ui/entities/entity_text.h"
#include "ui/entities/entity_tree.h"
#include "ui/entities/entity_view.h"
#include "ui/entities/new_entity_dialog.h"
#include "ui/messages/send_dialog.h"
#include "ui/shell/actions.h"
#include "ui/shell/connect_dialog.h"
#include "ui/shell/go_to_dialog.h"
#include "ui/shell/overview_page.h"
#include "ui/shell/sample.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status_strip.h"
#include "ui/shell/topology_commands.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {

Workspace::Workspace(const QString& name, client::Namespace& broker, Catalog& catalog, const Actions& actions,
                     QWidget* parent)
    : QWidget(parent), m_broker(broker), m_catalog(catalog), m_actions(actions),
      m_delete(new QAction(icon("trash-2"), tr("Delete…"), this)), m_outage(new Banner), m_banner(new Banner),
      m_stack(new QStackedWidget), m_overview(new OverviewPage(catalog, actions)),
      m_entityView(new EntityView(broker, catalog, m_delete)), m_status(new StatusStrip(broker, catalog)),
      m_awaited(Destination{Address::parse(QSettings().value("lastEntity").toString())})
{
    m_outage->setObjectName("outage");
    m_banner->setObjectName("notice");
    auto* sidebar = new Sidebar(name, catalog);
    m_tree = &sidebar->tree();
    m_stack->addWidget(m_overview);
    m_stack->addWidget(m_entityView);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(sidebar);
    splitter->addWidget(m_stack);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({240, 1040});
    rememberLayout(splitter, "sidebar");

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_outage);
    layout->addWidget(splitter, 1);
    layout->addWidget(m_banner); // Below, so that nothing moves under the pointer when it comes and goes.
    layout->addWidget(separatorLine());
    layout->addWidget(m_status);
    setFocusProxy(m_tree);

    // Queued, so that the tree has finished handling the click before a question opens or the selection goes back.
    connect(m_tree, &EntityTree::chosen, this, [this](const Address& entity) { goTo({entity}); }, Qt::QueuedConnection);
    connect(m_overview, &OverviewPage::goToRequested, this, &Workspace::goTo);
    connect(m_entityView, &EntityView::goToRequested, this, &Workspace::goTo);
    connect(m_entityView, &EntityView::sendRequested, this, &Workspace::composeMessage);
    connect(m_entityView, &EntityView::unsavedEditsChanged, this, &Workspace::leaveDeletedEntity, Qt::QueuedConnection);
    connectActions();
    connectTopologyActions();
    connectBroker();
    enableActions();
}

void Workspace::connectActions()
{
    const auto on = [this](QAction* action, std::function<void()> run) {
        connect(action, &QAction::triggered, this, std::move(run));
    };
    on(m_actions.newQueue, [this] { createEntity(EntityKind::Queue); });
    on(m_actions.newTopic, [this] { createEntity(EntityKind::Topic); });
    on(m_actions.newSubscription, [this] { createEntity(EntityKind::Subscription); });
    on(m_actions.send, [this] { composeMessage(); });
    on(m_delete, [this] { confirmDelete(); });
    on(m_actions.showConnect, [this] { (new ConnectDialog(m_broker, m_connectionString, this))->open(); });
    on(m_actions.goTo, [this] {
        auto* dialog = new GoToDialog(m_catalog, this);
        connect(dialog, &GoToDialog::chosen, this, [this](const Address& entity) { goTo({entity}); });
        dialog->open();
    });
    on(m_actions.save, [this] {
        if (Page& page = m_entityView->page(m_entityView->tab()); page.hasUnsavedEdits()) {
            page.save({this, [](const Result<>&) {}});
        }
    });

    m_delete->setObjectName("deleteEntity");
    m_delete->setToolTip(tr("Delete this entity"));
    m_delete->setShortcut(QKeySequence::Delete);
    m_delete->setShortcutContext(Qt::WidgetShortcut);
    m_tree->addActions({m_actions.send, m_actions.newQueue, m_actions.newTopic, m_actions.newSubscription, m_delete});
    for (int index = 0; index < 4; ++index) {
        new QShortcut(tr("Ctrl+%1").arg(index + 1), this, this, [this, index] { m_entityView->showTabAt(index); });
    }
}

void Workspace::connectTopologyActions()
{
    auto* commands = new TopologyCommands(m_broker, m_catalog, m_banner);
    connect(m_actions.importTopology, &QAction::triggered, commands, &TopologyCommands::chooseImport);
    connect(m_actions.exportTopology, &QAction::triggered, commands, &TopologyCommands::chooseExport);
    connect(m_actions.loadSample, &QAction::triggered, commands, &TopologyCommands::loadSample);
    connect(m_actions.sendSample, &QAction::triggered, commands, &TopologyCommands::sendSampleOrders);
    connect(commands, &TopologyCommands::sampleLoaded, this, [this](const Address& topic) {
        m_awaited = Destination{topic, Tab::Routing};
        m_catalog.reload();
    });
}

void Workspace::connectBroker()
{
    connect(&m_catalog, &Catalog::changed, this, &Workspace::follow);
    connect(&m_catalog, &Catalog::failed, m_banner, &Banner::showError);
    connect(&m_broker, &client::Namespace::disconnected, this, [this](const QString& reason) {
        m_outage->showMessage(State::Error, tr("%1 What you see may be out of date. Reconnecting…").arg(reason));
    });
    connect(&m_broker, &client::Namespace::connected, this, [this] {
        m_outage->dismiss();
        m_broker.info({this, [this](const Result<client::NamespaceInfo>& result) {
                           try {
                               m_status->setInfo(result.value());
                               m_connectionString = result.value().connectionString;
                               m_overview->setConnectionString(m_connectionString);
                           } catch (const Error& error) {
                               m_banner->showError(error);
                           }
                           enableActions();
                       }});
    });
}

void Workspace::enableActions()
{
    const bool loaded = m_catalog.isLoaded();
    for (QAction* action :
         {m_actions.newQueue, m_actions.newTopic, m_actions.importTopology, m_actions.loadSample, m_actions.save}) {
        action->setEnabled(loaded);
    }
    for (QAction* action : {m_actions.send, m_actions.exportTopology, m_actions.goTo}) {
        action->setEnabled(!m_catalog.isEmpty());
    }
    m_actions.newSubscription->setEnabled(std::ranges::any_of(
        m_catalog.entities(), [](const EntityInfo* entity) { return entity->description.kind == EntityKind::Topic; }));
    m_actions.sendSample->setEnabled(m_catalog.find(sample::topic()) != nullptr);
    m_actions.showConnect->setEnabled(!m_connectionString.isEmpty());
    m_delete->setEnabled(m_catalog.find(m_entityView->address()) != nullptr);
}

void Workspace::follow(const CatalogChange& change)
{
    const Address shown = m_entityView->address();
    if (std::ranges::count(change.removed, shown) > 0) {
        if (hasUnsavedEdits()) {
            m_tree->select(shown);
            m_banner->showMessage(
                State::Warning,
                tr("%1 was deleted. Your unsaved edits stay until you leave it.").arg(shortName(shown)));
        } else {
            showDestination({});
            showDestination({m_catalog.find(shown) ? shown : shown.topic()});
        }
    }
    if (const auto awaited = std::exchange(m_awaited, {}); awaited && m_catalog.find(awaited->entity)) {
        goTo(*awaited);
    }
    enableActions();
}

void Workspace::leaveDeletedEntity()
{
    const Address shown = m_entityView->address();
    if (!shown.name.isEmpty() && !m_catalog.find(shown) && !hasUnsavedEdits()) {
        showDestination({shown.topic()});
    }
}

void Workspace::goTo(const Destination& destination)
{
    if (destination.entity == m_entityView->address() || !hasUnsavedEdits()) {
        showDestination(destination);
        return;
    }
    m_tree->select(m_entityView->address());
    settleEdits([this, destination] { showDestination(destination); });
}

void Workspace::showDestination(const Destination& destination)
{
    m_entityView->showDestination(destination);
    const Address& shown = m_entityView->address();
    m_stack->setCurrentIndex(shown.name.isEmpty() ? 0 : 1);
    m_tree->select(shown);

    enableActions();
}

void Workspace::rememberPlace() const
{
    QSettings().setValue("lastEntity", m_entityView->address().path());
}

bool Workspace::hasUnsavedEdits() const
{
    return m_entityView->firstUnsavedTab().has_value();
}

void Workspace::settleEdits(const std::function<void()>& proceed)
{
    const std::optional<Tab> tab = m_entityView->firstUnsavedTab();
    if (!tab) {
        proceed();
        return;
    }
    m_entityView->showTab(*tab);
    Page* page = &m_entityView->page(*tab);
    QMessageBox* box =
        newQuestion(this, tr("Save the %1 of %2?").arg(tabName(*tab).toLower(), shortName(page->address())),
                    tr("Otherwise your edits are lost."));
    QPushButton* save = box->addButton(QMessageBox::Save);
    QPushButton* discard = box->addButton(tr("Discard"), QMessageBox::DestructiveRole);
    save->setObjectName("saveEdits");
    discard->setObjectName("discardEdits");
    box->addButton(QMessageBox::Cancel)->setObjectName("cancel");
    box->setDefaultButton(save);
    connect(save, &QPushButton::clicked, this, [this, page, proceed] {
        page->save({this, [this, proceed](const Result<>& result) {
                        if (result.ok()) {
                            settleEdits(proceed);
                        }
                    }});
    });
    connect(discard, &QPushButton::clicked, this, [this, page, proceed] {
        page->discard();
        settleEdits(proceed);
    });
    box->open();
}

void Workspace::createEntity(EntityKind kind)
{
    auto* dialog = new NewEntityDialog(kind, m_entityView->address().topic(), m_broker, m_catalog, this);
    connect(dialog, &NewEntityDialog::created, this, [this](const Address& entity) {
        goTo({entity, entity.isSubscription() ? std::optional(Tab::Rules) : std::nullopt});
    });
    dialog->open();
}

void Workspace::confirmDelete()
{
    const EntityDescription& entity = m_catalog.find(m_entityView->address())->description;
    const auto finish = [this, address = entity.address](const Result<>& result) {
        if (!result.ok()) {
            m_banner->showError(result.error());
            return;
        }
        if (m_entityView->address() == address) {
            showDestination({address.isSubscription() ? address.topic() : Address()});
        }
        m_banner->showMessage(State::Success, tr("Deleted %1.").arg(shortName(address)));
    };
    confirm(this, tr("Delete the %1 %2?").arg(kindName(entity.kind), shortName(entity.address)),
            describeLoss(m_catalog, entity.address), tr("Delete"),
            [this, address = entity.address, finish] { m_broker.remove(address, {this, finish}); });
}

void Workspace::composeMessage()
{
    if (!m_sendDialog) {
        m_sendDialog = new SendDialog(m_broker, m_catalog, this);
        connect(m_sendDialog, &SendDialog::sent, this, [this](const Address& target) {
            m_banner->showMessage(State::Success, tr("Sent to %1.").arg(target.name));
        });
    }
    m_sendDialog->compose(m_entityView->address());
}

} // namespace busbar::ui
