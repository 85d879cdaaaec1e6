#include "ui/rules/routing_page.h"

#include "ui/rules/routing/catch_all_dialog.h"
#include "ui/rules/routing/diagram.h"
#include "ui/rules/routing/topic_checks.h"
#include "ui/rules/trial/message_picker.h"
#include "ui/rules/trial/test_panel.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/search_field.h"

#include <QCheckBox>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>
#include <QToolButton>

namespace busbar::ui {

RoutingPage::RoutingPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent)
    : Page(broker, catalog, parent), m_workbench(workbench), m_lanes(new Lanes(catalog, !workbench.peeks(), this)),
      m_banner(new Banner), m_search(named(new SearchField, "laneSearch", tr("Find a subscription or rule"))),
      m_onlyReached(named(new QCheckBox(tr("Only the test message's way")), "onlyReached", {})),
      m_diagram(new Diagram(*m_lanes)), m_empty(named(new EmptyState("funnel"), "noLanes", {})),
      m_subscribe(named(m_empty->addButton(tr("New subscription…")), "subscribeToTopic", {})),
      m_checks(new TopicChecks(broker, catalog, workbench, *m_banner)),
      m_test(new TestPanel(workbench, workbench.savedRules()))
{
    m_test->setPlaceholderText(tr("Select a rule in the diagram to see what it makes of the test message."));

    auto* rows = new QSplitter(Qt::Vertical);
    rows->setChildrenCollapsible(false);
    rows->addWidget(makeDiagramPane());
    rows->addWidget(m_checks);
    rows->setStretchFactor(0, 1);
    rows->setStretchFactor(1, 1);
    rows->setSizes({410, 190});
    rememberLayout(rows, "routing/rows");
    auto* columns = new QSplitter;
    columns->setChildrenCollapsible(false);
    columns->addWidget(rows);
    columns->addWidget(m_test);
    columns->setStretchFactor(0, 2);
    columns->setStretchFactor(1, 1);
    columns->setSizes({691, 340});
    rememberLayout(columns, "routing/columns");
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_banner);
    layout->addWidget(columns, 1);

    connect(m_diagram, &Diagram::laneSelected, this, &RoutingPage::explain);
    connect(m_diagram, &Diagram::opened, this, &RoutingPage::goToRequested);
    connect(m_diagram, &Diagram::unmatchedOpened, this,
            [this] { m_test->pickMessage(MessagePicker::unmatchedWord()); });
    connect(m_subscribe, &QPushButton::clicked, this, &RoutingPage::subscriptionRequested);
    connect(m_checks, &TopicChecks::goToRequested, this, &RoutingPage::goToRequested);
    connect(m_checks, &TopicChecks::testRequested, m_test, &TestPanel::saveAsTest);
    connect(&workbench, &Workbench::testMessageChanged, this, &RoutingPage::takeTestMessage);
    connect(&workbench, &Workbench::trafficChanged, this, [this] {
        if (isLoaded()) {
            m_checks->startLint();
        }
    });
}

QWidget* RoutingPage::makeDiagramPane()
{
    m_search->setPlaceholderText(m_search->accessibleName());
    m_search->setToolTip(tr("By name, or by text in a filter (Ctrl+Shift+F)"));
    m_onlyReached->setToolTip(tr("Hide the subscriptions that the test message does not reach"));
    auto* catchAll = new QAction(icon("wand-sparkles"), tr("Catch-all…"), this);
    catchAll->setToolTip(tr("Generate the rule that takes every message the others miss"));

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 5, 4, 5);
    bar->setSpacing(12);
    bar->addWidget(m_search, 1);
    bar->addWidget(m_onlyReached);
    bar->addWidget(named(actionButton(catchAll), "generateCatchAll", {}));
    auto* pane = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(pane);
    layout->addLayout(bar);
    layout->addWidget(m_diagram, 1);
    layout->addWidget(m_empty, 2);

    const auto narrow = [this] {
        m_lanes->narrow(m_search->text(), m_onlyReached->isChecked());
        showLanes();
        m_diagram->revealLitLane();
    };
    connect(m_search, &QLineEdit::textChanged, this, narrow);
    connect(m_search, &SearchField::resultsRequested, m_diagram, qOverload<>(&QWidget::setFocus));
    new QShortcut(tr("Ctrl+Shift+F"), this, m_search, qOverload<>(&QWidget::setFocus));
    connect(m_onlyReached, &QCheckBox::toggled, this, narrow);
    connect(catchAll, &QAction::triggered, this,
            [this] { (new CatchAllDialog(broker(), catalog(), m_workbench, this))->open(); });
    return pane;
}

void RoutingPage::setTestMessage(const Message& message)
{
    m_workbench.setTestMessage({message});
}

void RoutingPage::load()
{
    m_loaded = {};
    m_banner->dismiss();
    m_search->clear();
    m_diagram->clearSelection();
    m_checks->forget();
    takeRules();
    m_diagram->scrollToTop();
    m_diagram->revealLitLane();
    m_workbench.refreshTraffic();
}

void RoutingPage::follow(const CatalogChange& change)
{
    if (!entity()) {
        return;
    }
    if (change.redefinesTopic(address())) {
        takeRules();
    }
    if (isVisible()) {
        m_diagram->redraw(); // Any entity may be a forward's target.
        m_workbench.refreshTraffic();
    }
}

void RoutingPage::showEvent(QShowEvent*)
{
    m_workbench.refreshTraffic();
}

void RoutingPage::takeRules()
{
    const QVariant selected = m_diagram->selectedLane() ? m_diagram->currentIndex().data() : QVariant();
    m_workbench.open(address());
    m_lanes->reset(m_workbench.savedRules(), m_workbench.outcomeIn(m_workbench.savedRules()));
    m_loaded = address();
    for (int row = 0; selected.isValid() && row < m_lanes->rowCount(); ++row) {
        if (m_lanes->index(row).data() == selected) {
            m_diagram->setCurrentIndex(m_lanes->index(row));
        }
    }
    showLanes();
    m_checks->start();
}

void RoutingPage::takeTestMessage()
{
    if (isLoaded()) {
        m_lanes->setOutcome(m_workbench.outcomeIn(m_workbench.savedRules()));
        showLanes();
        if (!m_diagram->selectedLane()) {
            m_diagram->revealLitLane();
        }
    }
}

void RoutingPage::showLanes()
{
    const bool hasSubscriptions = !m_lanes->topic().subscriptions().empty();
    if (hasSubscriptions) {
        m_empty->setText(tr("No subscription fits"), tr("Change the search, or the test message."));
    } else {
        m_empty->setText(tr("No subscriptions"), tr("A topic keeps nothing itself. Each subscription whose rules match "
                                                    "gets a copy of a message."));
    }
    m_subscribe->setVisible(!hasSubscriptions && broker().whyNot(client::Capability::Write).isEmpty());
    m_empty->setVisible(!hasSubscriptions || m_lanes->rowCount() == 0);
    m_diagram->redraw();
    explain();
}

/// The selected rule, or else the first few that the test message gets through, or else all if they are few.
void RoutingPage::explain()
{
    if (!isLoaded()) {
        return;
    }
    constexpr std::size_t most = 6;
    const Lane* selected = m_diagram->selectedLane();
    const bool all = m_lanes->outcome().routing.unmatched && std::cmp_less_equal(m_lanes->rowCount(), most);
    std::vector<rules::RulePlace> places;
    for (int row = 0; row < m_lanes->rowCount() && places.size() < most; ++row) {
        const Lane& lane = m_lanes->at(row);
        if (lane.kind == Lane::Kind::Rule && (selected ? &lane == selected : all || m_lanes->isLit(lane))) {
            places.push_back({*lane.subscription, lane.rule});
        }
    }
    m_test->showOutcome(m_lanes->outcome(), places);
}

bool RoutingPage::isLoaded() const
{
    return entity() && m_loaded == address();
}

} // namespace busbar::ui
