#include "ui/shell/actions.h"

#include "ui/theme/icons.h"

#include <QWidget>

namespace busbar::ui {
namespace {

QAction* command(QWidget* window, const QString& name, const QIcon& icon, const QString& text, const QString& help,
                 const QKeySequence& keys = {})
{
    QAction* action = window->addAction(icon, text, keys);
    action->setObjectName(name);
    action->setToolTip(keys.isEmpty() ? help : help + " (" + keys.toString(QKeySequence::NativeText) + ')');
    action->setEnabled(false);
    return action;
}

} // namespace

Actions::Actions(QWidget* window)
    : newQueue(command(window, "newQueue", kindIcon(EntityKind::Queue), QAction::tr("New queue…"),
                       QAction::tr("Create a queue"), QKeySequence::New)),
      newTopic(command(window, "newTopic", kindIcon(EntityKind::Topic), QAction::tr("New topic…"),
                       QAction::tr("Create a topic"), QAction::tr("Ctrl+Shift+T"))),
      newSubscription(command(window, "newSubscription", kindIcon(EntityKind::Subscription),
                              QAction::tr("New subscription…"), QAction::tr("Create a subscription"),
                              QAction::tr("Ctrl+Shift+N"))),
      send(command(window, "send", icon("send"), QAction::tr("Send…"), QAction::tr("Send a message"),
                   QAction::tr("Ctrl+M"))),
      importTopology(command(window, "import", icon("import"), QAction::tr("Import…"),
                             QAction::tr("Create entities from a topology file"), QAction::tr("Ctrl+I"))),
      exportTopology(command(window, "export", icon("upload"), QAction::tr("Export…"),
                             QAction::tr("Save every entity and rule to a file"), QAction::tr("Ctrl+E"))),
      loadSample(command(window, "loadSample", icon("play"), QAction::tr("Load the sample"),
                         QAction::tr("Purchase orders, routed by supplier code"))),
      sendSample(command(window, "sendSample", icon("send"), QAction::tr("Send sample orders"),
                         QAction::tr("Ten orders for the sample's topic"))),
      showConnect(command(window, "connect", icon("plug"), QAction::tr("Connect…"),
                          QAction::tr("Connection strings, keys and the certificate"))),
      goTo(command(window, "goTo", icon("search"), QAction::tr("Go to…"), QAction::tr("Find an entity by name"),
                   QAction::tr("Ctrl+K"))),
      save(command(window, "save", icon("save"), QAction::tr("Save"), QAction::tr("Save this tab's edits"),
                   QKeySequence::Save))
{
}

} // namespace busbar::ui
