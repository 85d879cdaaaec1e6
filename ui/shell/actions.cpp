#include "ui/shell/actions.h"

#include "ui/theme/icons.h"

#include <QWidget>

namespace busbar::ui {
namespace {

QAction* command(QWidget* window, const QString& name, const QIcon& icon, const char* text, const char* help,
                 const QKeySequence& keys = {})
{
    auto* action = new QAction(icon, QAction::tr(text), window);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setToolTip(QAction::tr(help) +
                       (keys.isEmpty() ? "" : " (" + keys.toString(QKeySequence::NativeText) + ')'));
    action->setEnabled(false);
    window->addAction(action);
    return action;
}

} // namespace

Actions::Actions(QWidget* window)
    : newQueue(
          command(window, "newQueue", kindIcon(EntityKind::Queue), "New queue…", "Create a queue", QKeySequence::New)),
      newTopic(
          command(window, "newTopic", kindIcon(EntityKind::Topic), "New topic…", "Create a topic", {"Ctrl+Shift+T"})),
      newSubscription(command(window, "newSubscription", kindIcon(EntityKind::Subscription), "New subscription…",
                              "Create a subscription", {"Ctrl+Shift+N"})),
      newFlow(command(window, "newFlow", icon("workflow"), "New flow…", "Create a built-in consumer or publisher")),
      deleteEntity(command(window, "deleteEntity", icon("trash-2"), "Delete…", "Delete this entity")),
      send(command(window, "send", icon("send"), "Send…", "Send a message", {"Ctrl+M"})),
      importTopology(
          command(window, "import", icon("import"), "Import…", "Create entities from a topology file", {"Ctrl+I"})),
      exportTopology(
          command(window, "export", icon("upload"), "Export…", "Save every entity and rule to a file", {"Ctrl+E"})),
      loadSample(
          command(window, "loadSample", icon("play"), "Load the sample", "Purchase orders, routed by supplier code")),
      sendSample(
          command(window, "sendSample", icon("send"), "Send sample orders", "Ten orders for the sample's topic")),
      showConnect(command(window, "connect", icon("plug"), "Connect a program…",
                          "Connection strings, keys and the certificate")),
      goTo(command(window, "goTo", icon("search"), "Go to…", "Find an entity by name", {"Ctrl+K"})),
      save(command(window, "save", icon("save"), "Save", "Save this tab's edits", QKeySequence::Save)),
      trace(command(window, "trace", icon("route"), "Trace", "Find out what became of a message", {"Ctrl+T"})),
      advanceClock(command(window, "advanceClock", icon("fast-forward"), "Advance the clock…",
                           "Let locks, schedules and times to live pass at once")),
      pauseClock(command(window, "pauseClock", icon("pause"), "Pause the clock",
                         "Keep locks alive, as under a debugger", {"Ctrl+Shift+P"})),
      injectFault(
          command(window, "injectFault", icon("bug"), "Inject a fault…", "Make calls to an entity fail or wait")),
      reset(command(window, "reset", icon("eraser"), "Reset…", "Empty every entity and keep the topology")),
      addRemote(command(window, "addRemote", icon("cloud"), "Add remote…",
                        "Open a namespace on Azure, Microsoft's emulator or another Busbar")),
      unlock(command(window, "unlock", icon("lock-open"), "Unlock…", "Allow changes to this namespace")),
      lock(command(window, "lock", icon("lock"), "Lock", "Make this namespace read-only again")),
      copyToLocal(command(window, "copyToLocal", icon("download"), "Copy to local…",
                          "Create these entities and rules in the local broker")),
      compare(command(window, "compare", icon("git-compare-arrows"), "Compare…", "Compare with the local broker")),
      removeRemote(
          command(window, "removeRemote", icon("unplug"), "Disconnect…", "Close this connection and forget it"))
{
    // Delete must stay free for the tables and fields beside the tree.
    window->removeAction(deleteEntity);
    deleteEntity->setShortcut(QKeySequence::Delete);
    deleteEntity->setShortcutContext(Qt::WidgetShortcut);
    pauseClock->setCheckable(true);
}

} // namespace busbar::ui
