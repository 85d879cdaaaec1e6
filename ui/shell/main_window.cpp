#include "ui/shell/main_window.h"

#include "model/version.h"
#include "ui/shell/workspace.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace busbar::ui {
namespace {

Scheme savedScheme()
{
    return static_cast<Scheme>(std::clamp(QSettings().value("scheme").toInt(), 0, static_cast<int>(Scheme::Dark)));
}

QToolButton* menuButton(const QString& iconName, const QString& name, QMenu* menu)
{
    QToolButton* button = iconButton(iconName, name);
    button->setText(name);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

} // namespace

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent), m_actions(this)
{
    applyScheme(savedScheme());
    setWindowTitle("Busbar");
    setWindowIcon(applicationIcon());
    setContextMenuPolicy(Qt::NoContextMenu);
    makeToolBar();
    resize(1280, 720);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
}

MainWindow::~MainWindow() = default;

void MainWindow::makeToolBar()
{
    auto* kinds = new QMenu(this);
    kinds->addActions({m_actions.newQueue, m_actions.newTopic, m_actions.newSubscription});
    QToolButton* create = menuButton("plus", tr("New"), kinds);
    create->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    create->setEnabled(false);
    connect(m_actions.newQueue, &QAction::enabledChanged, create, &QWidget::setEnabled);

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    QToolBar* bar = addToolBar(tr("Commands"));
    bar->setMovable(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addWidget(create);
    bar->addAction(m_actions.send);
    bar->addSeparator();
    bar->addActions({m_actions.importTopology, m_actions.exportTopology});
    bar->addSeparator();
    bar->addAction(m_actions.showConnect);
    bar->addWidget(gap);
    bar->addAction(m_actions.goTo);
    bar->addWidget(menuButton("ellipsis", tr("More"), makeMoreMenu()));
    m_actions.goTo->setIconText(tr("Go to (%1)").arg(m_actions.goTo->shortcut().toString(QKeySequence::NativeText)));
}

QMenu* MainWindow::makeMoreMenu()
{
    auto* menu = new QMenu(this);
    menu->addActions({m_actions.loadSample, m_actions.sendSample});
    menu->addSeparator();
    auto* schemes = new QActionGroup(this);
    for (const auto& [scheme, name, label] : {std::tuple{Scheme::System, "systemScheme", tr("Follow the desktop")},
                                              {Scheme::Light, "lightScheme", tr("Light")},
                                              {Scheme::Dark, "darkScheme", tr("Dark")}}) {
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
    menu->addAction(tr("About Busbar"), this, &MainWindow::showAbout);
    addAction(menu->addAction(tr("Quit"), tr("Ctrl+Q"), this, &QWidget::close));
    return menu;
}

void MainWindow::showAbout()
{
    QMessageBox* box = newQuestion(this, tr("Busbar %1: Azure Service Bus on your desk").arg(version()),
                                   tr("Built with Qt %1 and QScintilla. Icons by Lucide.").arg(qVersion()));
    box->setIconPixmap(applicationIcon().pixmap(48));
    box->addButton(QMessageBox::Close);
    box->open();
}

void MainWindow::showPlaceholder(QWidget* page)
{
    setCentralWidget(page);
}

void MainWindow::open(std::unique_ptr<client::Namespace> broker, const QString& name)
{
    m_broker = std::move(broker);
    m_catalog = std::make_unique<Catalog>(*m_broker);
    m_workspace = std::make_unique<Workspace>(name, *m_broker, *m_catalog, m_actions);
    setCentralWidget(m_workspace.get());
    m_workspace->setFocus();
    m_broker->watch();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_workspace && m_workspace->hasUnsavedEdits()) {
        event->ignore();
        m_workspace->settleEdits([this] { close(); });
        return;
    }
    QSettings().setValue("layout/window", saveGeometry());
    if (m_workspace) {
        m_workspace->rememberPlace();
    }
}

} // namespace busbar::ui
