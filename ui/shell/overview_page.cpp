#include "ui/shell/overview_page.h"

#include "client/azure/remote.h"
#include "ui/entities/entity_text.h"
#include "ui/shell/actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QListWidget>
#include <QPushButton>

namespace busbar::ui {
namespace {

QPushButton* stepButton(QAction* action, const QString& label)
{
    auto* button = new QPushButton(action->icon(), label);
    button->setObjectName(action->objectName() + "Step");
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    const auto follow = [action, button] {
        button->setEnabled(action->isEnabled());
        button->setToolTip(action->toolTip());
    };
    QObject::connect(action, &QAction::changed, button, follow);
    follow();
    return button;
}

QLabel* explanationLabel(const QString& text)
{
    QLabel* label = plainLabel(text, State::Muted);
    label->setWordWrap(true);
    return label;
}

} // namespace

OverviewPage::OverviewPage(const Connection& connection, const Actions& actions, QWidget* parent)
    : QWidget(parent), m_catalog(connection.catalog()), m_loading(explanationLabel(tr("Reading the entities…"))),
      m_allWell(explanationLabel(tr("No dead letters, and no message went unmatched."))),
      m_trouble(named(new QListWidget, "trouble", tr("Needs attention")))
{
    m_firstSteps = makeFirstSteps(actions);
    m_summary = makeSummary();

    const client::RemoteNamespace* remote = connection.remote();
    auto* logo = new QLabel;
    onThemeChange(logo, [logo, remote] {
        logo->setPixmap((remote ? icon("cloud", State::Info) : applicationIcon()).pixmap(48));
    });
    auto* title = new QGridLayout;
    title->setHorizontalSpacing(14);
    title->setVerticalSpacing(0);
    title->addWidget(logo, 0, 0, 2, 1);
    QLabel* name = headingLabel(remote ? connection.name() : "Busbar", 2);
    name->setMinimumWidth(1);
    title->addWidget(name, 0, 1);
    title->addWidget(explanationLabel(remote ? remote->target().name() : tr("Azure Service Bus on your desk")), 1, 1);
    title->setColumnStretch(1, 1);

    auto* content = new QWidget;
    content->setMaximumWidth(860);
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(title);
    column->addSpacing(24);
    if (remote) {
        m_allWell->setText(tr("No dead letters."));
    } else {
        m_connection = named(new CopyField(tr("Connection string"), 2), "connectionString", {});
        column->addWidget(headingLabel(tr("Connect a program"), 1.1));
        column->addWidget(explanationLabel(
            tr("Give this connection string to any Azure Service Bus SDK. No other change is needed.")));
        column->addWidget(m_connection);
        column->addSpacing(24);
    }
    column->addWidget(m_loading);
    column->addWidget(m_firstSteps);
    column->addWidget(m_summary, 100);
    column->addStretch(1);

    auto* page = new QWidget;
    auto* margins = new QHBoxLayout(page);
    margins->setContentsMargins(40, 40, 40, 16);
    margins->addWidget(content);
    tightLayout<QVBoxLayout>(this)->addWidget(scrolling(page));
    connect(&m_catalog, &Catalog::changed, this, &OverviewPage::refresh);
}

QWidget* OverviewPage::makeFirstSteps(const Actions& actions)
{
    auto* steps = new QWidget;
    auto* grid = new QGridLayout(steps);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(10);
    grid->setColumnStretch(1, 1);
    grid->addWidget(headingLabel(tr("Add entities"), 1.1), 0, 0, 1, 2);
    const auto add = [grid](QAction* action, const QString& label, const QString& sentence) {
        QPushButton* button = stepButton(action, label);
        const int row = grid->rowCount();
        grid->addWidget(button, row, 0);
        grid->addWidget(explanationLabel(sentence), row, 1);
        return button;
    };
    add(actions.loadSample, tr("Load the sample"),
        tr("Purchase orders routed by supplier code, with an action and a catch-all."))
        ->setDefault(true);
    add(actions.importTopology, tr("Import a file…"),
        tr("An ARM template, the emulator's Config.json or an export. You can also drop it here."));
    add(actions.newQueue, tr("New queue…"), tr("Each message goes to one receiver."));
    add(actions.newTopic, tr("New topic…"), tr("Each subscription whose rules match gets a copy."));
    return steps;
}

QWidget* OverviewPage::makeSummary()
{
    auto* totals = new QGridLayout;
    totals->setVerticalSpacing(0);
    for (const QString& name : {tr("Queues"), tr("Topics"), tr("Subscriptions"), tr("Messages"), tr("Dead letters")}) {
        const int column = static_cast<int>(m_totals.size());
        totals->addWidget(m_totals.emplace_back(headingLabel({}, 2)), 0, column);
        totals->addWidget(plainLabel(name, State::Muted), 1, column);
        totals->setColumnStretch(column, 1);
    }

    m_trouble->setFrameShape(QFrame::NoFrame);
    m_trouble->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_trouble->setTextElideMode(Qt::ElideMiddle);
    m_trouble->viewport()->setAutoFillBackground(false);
    m_trouble->viewport()->setCursor(Qt::PointingHandCursor);
    m_trouble->setSelectionMode(QAbstractItemView::NoSelection);
    const auto open = [this](const QModelIndex& index) {
        emit goToRequested(Destination(m_destinations.at(index.row())));
    };
    connect(m_trouble, &QListWidget::clicked, this, open);
    connect(m_trouble, &QListWidget::activated, this, open);

    auto* summary = new QWidget;
    auto* column = new QVBoxLayout(summary);
    column->setContentsMargins(0, 0, 0, 0);
    column->addLayout(totals);
    column->addSpacing(24);
    column->addWidget(headingLabel(tr("Needs attention"), 1.1));
    column->addWidget(m_allWell);
    column->addWidget(m_trouble, 100);
    column->addStretch(1);
    return summary;
}

void OverviewPage::setConnectionString(const QString& connectionString)
{
    m_connection->setText(connectionString);
}

void OverviewPage::showEvent(QShowEvent*)
{
    refresh();
}

void OverviewPage::refresh()
{
    if (isVisible()) {
        m_loading->setVisible(!m_catalog.isLoaded());
        m_firstSteps->setVisible(m_catalog.isLoaded() && m_catalog.isEmpty());
        m_summary->setVisible(!m_catalog.isEmpty());
        showTotals();
        showTrouble();
    }
}

void OverviewPage::showTotals()
{
    std::map<EntityKind, qint64> kinds;
    qint64 messages = 0;
    qint64 deadLetters = 0;
    for (const EntityInfo* entity : m_catalog.entities()) {
        ++kinds[entity->description.kind];
        messages += waitingMessages(entity->counts);
        deadLetters += allDeadLetters(entity->counts);
    }
    const std::array totals{kinds[EntityKind::Queue], kinds[EntityKind::Topic], kinds[EntityKind::Subscription],
                            messages, deadLetters};
    for (size_t index = 0; index < totals.size(); ++index) {
        m_totals[index]->setText(formatCount(totals[index]));
    }
}

void OverviewPage::showTrouble()
{
    constexpr size_t mostListed = 100;
    m_destinations.clear();
    const auto list = [this](const Destination& destination, State state, const QString& text) {
        // Rows are reused, so that the current one stays while the counts move.
        QListWidgetItem* item = m_trouble->item(static_cast<int>(m_destinations.size()));
        item = item ? item : new QListWidgetItem(m_trouble);
        item->setIcon(stateIcon(state));
        item->setText(shortName(destination.entity) + ":  " + text);
        m_destinations.push_back(destination);
    };
    for (const EntityInfo* entity : m_catalog.entities()) {
        const EntityDescription& description = entity->description;
        if (m_destinations.size() >= mostListed) {
            break;
        }
        if (const qint64 count = allDeadLetters(entity->counts); count > 0) {
            list({description.address, Tab::DeadLetters}, State::Error, countOf(count, tr("dead letter")));
        }
        if (const qint64 count = droppedMessages(*entity); count > 0) {
            list({description.address, Tab::Routing}, State::Warning,
                 tr("%1 matched no subscription").arg(countOf(count, tr("message"))));
        }
    }
    while (m_trouble->count() > std::ssize(m_destinations)) {
        delete m_trouble->item(m_trouble->count() - 1);
    }
    m_trouble->setVisible(!m_destinations.empty());
    m_allWell->setVisible(m_destinations.empty());
}

} // namespace busbar::ui
