#include "tests/ui/explorer.h"

#include "client/azure/target.h"
#include "client/connect.h"
#include "support/running_broker.h"
#include "tests/ui/memory_keychain.h"
#include "topology/files.h"
#include "ui/shell/desk.h"
#include "ui/shell/main_window.h"
#include "ui/shell/remotes/remotes.h"
#include "ui/shell/sample.h"
#include "ui/shell/workspace.h"

#include <QAbstractButton>
#include <QApplication>
#include <QSettings>

namespace busbar::test {

void waitUntil(const QString& what, const std::function<bool()>& condition)
{
    if (!QTest::qWaitFor(condition, uiTimeout)) {
        throw Error(ErrorKind::Timeout, "Timed out waiting for " + what);
    }
}

ThrowawaySettings::ThrowawaySettings()
{
    QApplication::setOrganizationName("Busbar");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
    ui::applyScheme(ui::Scheme::Light);
}

Topology sampleTopology()
{
    return topology::readFile(ui::sample::topologyFile()).topology;
}

QWidget* findVisible(QWidget& root, const QMetaObject& type, const QString& name)
{
    QWidget* found = nullptr;
    waitUntil(QString("a visible %1 '%2'").arg(type.className(), name), [&] {
        for (QWidget* widget : root.findChildren<QWidget*>()) {
            const bool fits =
                type.cast(widget) && (name.isEmpty() || widget->objectName() == name) && widget->isVisible();
            if (fits && (!found || (widget->window()->isModal() && !found->window()->isModal()))) {
                found = widget;
            }
        }
        return found != nullptr;
    });
    return found;
}

void click(QWidget& root, const QString& buttonName)
{
    auto* button = find<QAbstractButton>(root, buttonName);
    waitUntil(buttonName + " to be enabled", [button] { return button->isEnabled(); });
    // A check box takes clicks only on its mark and label, at the left.
    QTest::mouseClick(button, Qt::LeftButton, {}, {6, button->height() / 2});
}

void screenshot(QWidget& window, const QString& name)
{
    QCoreApplication::processEvents();
    audit(window);
    if (const QString folder = qEnvironmentVariable("BUSBAR_SCREENSHOTS"); !folder.isEmpty()) {
        for (const auto& [scheme, ending] :
             {std::pair{ui::Scheme::Dark, "-dark.png"}, {ui::Scheme::Light, "-light.png"}}) {
            ui::applyScheme(scheme);
            QCoreApplication::processEvents();
            QWidget* dialog = QApplication::activeModalWidget();
            (dialog ? *dialog : window).grab().save(folder + '/' + name + ending);
        }
    }
}

Explorer::Explorer(const Topology& topology) : m_host(std::make_unique<RunningBroker>(topology))
{
    open(m_host->ownerConnectionString());
}

Explorer::Explorer(const QString& connectionString)
{
    open(connectionString);
}

Explorer::~Explorer() = default;

void Explorer::open(const QString& connectionString)
{
    QSettings().clear();
    m_broker = client::connectTo(connectionString);
    m_connectionString = connectionString;
    m_keychain = std::make_shared<MemoryKeychain>();
    restartWindow();
}

void Explorer::restartWindow()
{
    m_window.reset();
    m_window = std::make_unique<ui::MainWindow>(m_keychain);
    m_window->open(client::connectTo(m_connectionString), "Local broker");
    m_window->show();
    waitUntil("the window to open", [this] { return m_window->isActiveWindow() && catalog().isLoaded(); });
}

QWidget& Explorer::window() const
{
    return *m_window;
}

ui::Catalog& Explorer::catalog() const
{
    return m_window->desk()->local().connection().catalog();
}

client::Namespace& Explorer::broker() const
{
    return *m_broker;
}

EntityInfo Explorer::entity(const QString& path) const
{
    return ask<EntityInfo>([&](const auto& reply) { broker().entity(Address::parse(path), reply); });
}

void Explorer::send(const QString& path, const std::vector<Message>& messages) const
{
    ask([&](const auto& reply) { broker().send(Address::parse(path), messages, reply); });
}

std::vector<ReceivedMessage> Explorer::peek(const QString& path) const
{
    return ask<std::vector<ReceivedMessage>>(
        [&](const auto& reply) { broker().peek(Address::parse(path), 0, 250, reply); });
}

void Explorer::goTo(const QString& path, std::optional<ui::Tab> tab) const
{
    goTo(ui::Destination{Address::parse(path), tab});
}

void Explorer::goTo(const ui::Destination& destination) const
{
    m_window->desk()->front().goTo(destination);
}

void Explorer::addRemote(const QString& name, RunningBroker& remote) const
{
    client::RemoteTarget target = client::RemoteTarget::parse(remote.ownerConnectionString());
    if (const QString certificate = remote.certificatePath(); !certificate.isEmpty()) {
        target.connection.useDevelopmentEmulator = false;
        target.caFile = certificate;
    }
    const ui::Connection& connection = m_window->findChild<ui::Remotes*>()->open(name, target);
    waitUntil("the remote's entities", [&] { return connection.catalog().isLoaded(); });
}

void Explorer::unlock() const
{
    trigger("unlock");
    click("confirm");
}

void Explorer::trigger(const QString& actionName) const
{
    auto* action = m_window->findChild<QAction*>(actionName);
    waitUntil(actionName + " to be enabled", [action] { return action && action->isEnabled(); });
    action->trigger();
}

} // namespace busbar::test
