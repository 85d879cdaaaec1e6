#include "ui/shell/remotes/remote_bar.h"

#include "client/azure/remote.h"
#include "ui/shell/actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QToolButton>

namespace busbar::ui {

RemoteBar::RemoteBar(const Connection& connection, const Actions& actions, QWidget* parent)
    : QWidget(parent), m_connection(connection), m_icon(new QLabel), m_state(named(plainLabel(), "remoteState", {}))
{
    setAutoFillBackground(true);
    m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QLabel* name = headingLabel(connection.name());
    name->setMaximumWidth(240);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 2, 6, 2);
    row->addWidget(m_icon);
    row->addWidget(name);
    row->addWidget(m_state, 1);
    for (QAction* action : {actions.unlock, actions.lock, actions.copyToLocal, actions.compare, actions.removeRemote}) {
        QToolButton* button = actionButton(action);
        row->addWidget(button);
        button->setVisible(action->isVisible());
        connect(action, &QAction::visibleChanged, button,
                [action, button] { button->setVisible(action->isVisible()); });
    }
    connect(&connection.broker(), &client::Namespace::capabilitiesChanged, this, &RemoteBar::showLock);
    onThemeChange(m_icon, [this] { showLock(); });
}

void RemoteBar::showLock()
{
    const client::RemoteNamespace& remote = *m_connection.remote();
    const State state = remote.isReadOnly() ? State::Info : State::Error;
    const QString kind = remote.target().isAzure() ? tr("Azure") : tr("Remote");
    m_state->setText((remote.isReadOnly() ? tr("%1, read-only") : tr("%1, unlocked: changes here are real")).arg(kind));
    m_icon->setPixmap(icon("cloud", state).pixmap(16));
    QPalette tinted;
    tinted.setColor(QPalette::Window, stateBackground(state));
    setPalette(tinted);
}

} // namespace busbar::ui
