#include "ui/shell/desk.h"

#include "ui/entities/entity_tree.h"
#include "ui/shell/actions.h"
#include "ui/shell/commands.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status_strip.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QDropEvent>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {
namespace {

QStringList droppedFiles(const QDropEvent& event)
{
    QStringList paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile()) {
            paths.append(url.toLocalFile());
        }
    }
    return paths;
}

/// `orders › billing – staging (remote) – Busbar`
QString titleOf(const Workspace& workspace)
{
    const Destination& shown = workspace.destination();
    const Connection& connection = workspace.connection();
    QStringList parts{shown.section == Section::Entities ? shortName(shown.entity) : sectionName(shown.section),
                      connection.remote() ? Desk::tr("%1 (remote)").arg(connection.name()) : QString(), "Busbar"};
    parts.removeAll(QString());
    return parts.join(" – ").replace("[*]", "[*][*]"); // Qt keeps a single one for the mark of unsaved edits.
}

} // namespace

Desk::Desk(std::unique_ptr<Connection> local, const Actions& actions, QWidget* parent)
    : QWidget(parent), m_actions(actions), m_workspaces(new QStackedWidget), m_strips(new QStackedWidget)
{
    auto* sidebar = new Sidebar;
    m_tree = &sidebar->tree();
    m_tree->addAction(actions.deleteEntity);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_strips->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(sidebar);
    splitter->addWidget(m_workspaces);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({240, 1040});
    rememberLayout(splitter, "sidebar");

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(splitter, 1);
    layout->addWidget(separatorLine());
    layout->addWidget(m_strips);
    setFocusProxy(m_tree);
    setAcceptDrops(true);

    // Queued, so that the tree has finished handling the click before a question opens or the selection goes back.
    connect(m_tree, &EntityTree::chosen, this, &Desk::goTo, Qt::QueuedConnection);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &Desk::showMenu, Qt::QueuedConnection);
    for (int index = 0; index < 5; ++index) {
        new QShortcut(tr("Ctrl+%1").arg(index + 1), this, this, [this, index] { m_front->showTabAt(index); });
    }

    new QShortcut(Qt::Key_F6, this, this, &Desk::switchFocus);

    m_tree->setCollapsedRows(QSettings().value("place/collapsed").toStringList());
    add(std::move(local));
    bringToFront(workspaceOf(m_open.front()));
    m_front->restorePlace();
}

Desk::~Desk()
{
    // Widgets go before the connections that they refer to.
    delete m_tree->parentWidget();
    delete m_strips;
    delete m_workspaces;
}

const Connection& Desk::add(std::unique_ptr<Connection> connection)
{
    m_tree->rows().add(*connection);
    return *m_open.emplace_back(Open{std::move(connection)}).connection;
}

void Desk::remove(const Connection& connection)
{
    const auto open = std::ranges::find(m_open, &connection, [](const Open& each) { return each.connection.get(); });
    if (open->workspace == m_front) {
        bringToFront(local());
    }
    m_tree->rows().remove(connection);
    if (open->workspace) {
        delete &open->workspace->statusStrip();
        delete open->workspace;
    }
    m_open.erase(open);
}

QStringList Desk::names() const
{
    QStringList names;
    for (const Open& open : m_open) {
        names.append(open.connection->name());
    }
    return names;
}

Workspace& Desk::workspaceOf(Open& open)
{
    if (!open.workspace) {
        const Connection& connection = *open.connection;
        open.workspace = new Workspace(connection, *m_open.front().connection, m_actions);
        m_workspaces->addWidget(open.workspace);
        m_strips->addWidget(&open.workspace->statusStrip());
        for (const Section section : open.workspace->sections()) {
            m_tree->rows().setBranches(connection, section, {});
        }
        connect(open.workspace, &Workspace::branchesChanged, m_tree,
                [this, &connection](Section section, const std::vector<Branch>& branches) {
                    m_tree->rows().setBranches(connection, section, branches);
                });
        connect(open.workspace, &Workspace::moved, m_tree, [this] { markPlace(); });
        connection.broker().watch();
    }
    return *open.workspace;
}

void Desk::bringToFront(Workspace& workspace)
{
    if (m_front) {
        m_front->commands().setInFront(false);
    }
    m_front = &workspace;
    m_workspaces->setCurrentWidget(m_front);
    m_strips->setCurrentWidget(&m_front->statusStrip());
    m_front->commands().setInFront(true);
    markPlace();
}

void Desk::markPlace()
{
    m_tree->select({&m_front->connection(), m_front->destination()});
    window()->setWindowTitle(titleOf(*m_front));
}

void Desk::goTo(const Place& place)
{
    if (place.connection == &m_front->connection()) {
        m_front->goTo(place.destination);
        return;
    }
    if (m_front->hasUnsavedEdits()) {
        markPlace();
    }
    m_front->settleEdits([this, place] {
        for (Open& open : m_open) {
            if (open.connection.get() == place.connection) {
                workspaceOf(open).showDestination(place.destination);
                bringToFront(*open.workspace);
            }
        }
    });
}

void Desk::rememberPlace() const
{
    QSettings().setValue("place/collapsed", m_tree->collapsedRows());
    local().rememberPlace();
}

void Desk::switchFocus()
{
    if (m_tree->hasFocus()) {
        chainTabOrder(this);
        focusNextChild();
    } else {
        m_tree->setFocus(Qt::ShortcutFocusReason);
    }
}

void Desk::showMenu(const QPoint& point)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    if (m_front->destination().section == Section::Flows) {
        menu->addAction(m_actions.newFlow);
    } else {
        menu->addActions({m_actions.send, m_actions.newQueue, m_actions.newTopic, m_actions.newSubscription});
    }
    menu->addSeparator();
    if (m_front->destination().entity.name.isEmpty()) {
        menu->addActions(
            {m_actions.unlock, m_actions.lock, m_actions.copyToLocal, m_actions.compare, m_actions.removeRemote});
    } else {
        menu->addActions({m_actions.injectFault, m_actions.deleteEntity});
    }
    menu->popup(m_tree->viewport()->mapToGlobal(point));
}

void Desk::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFiles(*event).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void Desk::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction); // After a move, the file's owner would delete it.
    event->accept();
    m_front->commands().importFiles(droppedFiles(*event));
}

} // namespace busbar::ui
