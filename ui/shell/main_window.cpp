#include "ui/shell/main_window.h"

#include "ui/shell/desk.h"
#include "ui/shell/help.h"
#include "ui/shell/remotes/remotes.h"
#include "ui/shell/workspace.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenu>
#include <QSettings>
#include <QShortcut>
#include <QToolBar>
#include <QToolButton>

namespace busbar::ui {
namespace {

Scheme savedScheme()
{
    return static_cast<Scheme>(std::clamp(QSettings().value("scheme").toInt(), 0, static_cast<int>(Scheme::Dark)));
}

QToolButton* withMenu(QToolButton* button, QMenu* menu)
{
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    menu->setToolTipsVisible(true); // They say why a command is not possible.
    return button;
}

QToolButton* withMenu(QToolButton* button, const QList<QAction*>& actions)
{
    auto* menu = new QMenu(button);
    menu->addActions(actions);
    return withMenu(button, menu);
}

} // namespace

MainWindow::MainWindow(std::shared_ptr<Keychain> keychain, QWidget* parent)
    : QMainWindow(parent), m_actions(this), m_keychain(std::move(keychain))
{
    applyScheme(savedScheme());
    setWindowTitle("Busbar");
    setWindowIcon(applicationIcon());
    setContextMenuPolicy(Qt::NoContextMenu);
    makeToolBar();
    keepTabOrder(this);
    resize(1280, 720);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
}

MainWindow::~MainWindow() = default;

void MainWindow::makeToolBar()
{
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    QToolBar* bar = addToolBar(tr("Commands"));
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addWidget(withMenu(textButton("plus", tr("New"), tr("Create an entity or a flow")),
                            {m_actions.newQueue, m_actions.newTopic, m_actions.newSubscription, m_actions.newFlow}));
    bar->addAction(m_actions.send);
    bar->addSeparator();
    bar->addActions({m_actions.importTopology, m_actions.exportTopology});
    bar->addSeparator();
    bar->addAction(m_actions.trace);
    bar->addWidget(withMenu(textButton("flask-conical", tr("Test"), tr("Control time, inject faults or reset")),
                            {m_actions.advanceClock, m_actions.pauseClock, m_actions.injectFault, m_actions.reset}));
    bar->addSeparator();
    bar->addActions({m_actions.showConnect, m_actions.addRemote});
    bar->addWidget(gap);
    bar->addAction(m_actions.goTo);
    QToolButton* more = withMenu(iconButton("ellipsis", tr("More")), makeMoreMenu());
    bar->addWidget(more);
    new QShortcut(Qt::Key_F10, this, more, &QToolButton::showMenu);
    for (QToolButton* button : bar->findChildren<QToolButton*>()) {
        button->setFocusPolicy(Qt::TabFocus); // A toolbar leaves its buttons to the mouse.
    }
    m_actions.goTo->setIconText(tr("Go to (%1)").arg(m_actions.goTo->shortcut().toString(QKeySequence::NativeText)));
}

QMenu* MainWindow::makeMoreMenu()
{
    auto* menu = new QMenu(this);
    menu->addActions({m_actions.loadSample, m_actions.sendSample});
    menu->addSeparator();
    auto* schemes = new QActionGroup(this);
    for (const auto& [scheme, name, label] : {std::tuple{Scheme::System, "systemScheme", tr("The desktop's colours")},
                                              {Scheme::Light, "lightScheme", tr("Light colours")},
                                              {Scheme::Dark, "darkScheme", tr("Dark colours")}}) {
        QAction* action = menu->addAction(label, this, [scheme] {
            QSettings().setValue("scheme", static_cast<int>(scheme));
            applyScheme(scheme);
        });
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(scheme == savedScheme());
        schemes->addAction(action);
    }
    menu->addSeparator();
    QAction* keys =
        menu->addAction(tr("Keyboard shortcuts"), Qt::Key_F1, this, [this] { showShortcuts(this, m_actions); });
    addAction(keys);
    menu->addAction(tr("About Busbar"), this, [this] { showAbout(this, m_dataFolder); })->setObjectName("about");
    addAction(menu->addAction(tr("Quit"), tr("Ctrl+Q"), this, &QWidget::close));
    return menu;
}

void MainWindow::showPlaceholder(QWidget* page)
{
    setCentralWidget(page);
}

void MainWindow::open(std::unique_ptr<client::Namespace> broker, const QString& name)
{
    m_desk = std::make_unique<Desk>(std::make_unique<Connection>(name, std::move(broker)), m_actions);
    new Remotes(*m_desk, m_actions, m_keychain);
    setCentralWidget(m_desk.get());
    m_desk->setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_desk && m_desk->front().hasUnsavedEdits()) {
        event->ignore();
        m_desk->front().settleEdits([this] { close(); });
        return;
    }
    QSettings().setValue("layout/window", saveGeometry());
    if (m_desk) {
        m_desk->rememberPlace();
    }
}

} // namespace busbar::ui
