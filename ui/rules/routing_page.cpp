#include "ui/rules/routing_page.h"

#include "rules/analysis.h"
#include "rules/lint.h"
#include "rules/rule_tests.h"
#include "ui/rules/editor/conversion.h"
#include "ui/rules/finding_list.h"
#include "ui/rules/routing/catch_all_dialog.h"
#include "ui/rules/routing/diagram.h"
#include "ui/rules/routing/test_list.h"
#include "ui/rules/trial/message_picker.h"
#include "ui/rules/trial/test_panel.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

namespace busbar::ui {
namespace {

enum CheckTab { FindingsTab, TestsTab };

std::vector<TestRun> runsOf(const rules::TopicRules& topic, const std::vector<RuleTest>& tests)
{
    std::vector<TestRun> runs;
    runs.reserve(tests.size());
    for (const RuleTest& test : tests) {
        runs.push_back({test, rules::runTest(topic, test)});
    }
    return runs;
}

} // namespace

RoutingPage::RoutingPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent)
    : Page(broker, catalog, parent), m_workbench(workbench), m_lanes(new Lanes(catalog, !workbench.peeks(), this)),
      m_banner(new Banner), m_search(named(new QLineEdit, "laneSearch", tr("Find a subscription or rule"))),
      m_onlyReached(named(new QCheckBox(tr("Only the test message's way")), "onlyReached", {})),
      m_diagram(new Diagram(*m_lanes)), m_checks(named(new QTabWidget, "checks", tr("Checks"))),
      m_findings(new FindingList), m_tests(new TestList(workbench, *m_banner)),
      m_test(new TestPanel(workbench, workbench.savedRules()))
{
    m_checks->addTab(m_findings, {});
    m_checks->addTab(m_tests, {});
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
    connect(m_tests, &TestList::addRequested, m_test, &TestPanel::saveAsTest);
    connect(&workbench, &Workbench::testMessageChanged, this, &RoutingPage::takeTestMessage);
    connect(&workbench, &Workbench::trafficChanged, this, &RoutingPage::startLint);
}

QWidget* RoutingPage::makeDiagramPane()
{
    m_search->setPlaceholderText(m_search->accessibleName());
    m_search->setClearButtonEnabled(true);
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

    const auto narrow = [this] {
        m_lanes->narrow(m_search->text(), m_onlyReached->isChecked());
        m_diagram->redraw();
        m_diagram->revealLitLane();
        explain();
    };
    connect(m_search, &QLineEdit::textChanged, this, narrow);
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
    m_findings->setAdvice({});
    m_tests->showRuns({});
    m_checks->setTabText(FindingsTab, tr("Findings"));
    m_checks->setTabText(TestsTab, tr("Tests"));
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
    m_diagram->redraw();
    explain();
    startChecks();
}

void RoutingPage::takeTestMessage()
{
    if (isLoaded()) {
        m_lanes->setOutcome(m_workbench.outcomeIn(m_workbench.savedRules()));
        m_diagram->redraw();
        if (!m_diagram->selectedLane()) {
            m_diagram->revealLitLane();
        }
        explain();
    }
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

void RoutingPage::startChecks()
{
    m_linted.reset();
    m_analysed.reset();
    m_findings->setEnabled(false); // Their fixes are for the rules as they were.
    startLint();
    m_analysing.start([topic = m_workbench.savedRules(),
                       tests = m_workbench.tests()] { return std::pair(rules::analyse(topic), runsOf(topic, tests)); },
                      [this](auto results) {
                          m_analysed = std::move(results.first);
                          showFindings();
                          showRuns(std::move(results.second));
                      });
}

/// Of the checks, only this one depends on the traffic.
void RoutingPage::startLint()
{
    if (isLoaded()) {
        m_linting.start([topic = m_workbench.savedRules(),
                         vocabulary = m_workbench.vocabulary()] { return rules::lint(topic, vocabulary); },
                        [this](std::vector<rules::Finding> findings) {
                            m_linted = std::move(findings);
                            showFindings();
                        });
    }
}

void RoutingPage::showFindings()
{
    if (!m_linted || !m_analysed) {
        return;
    }
    std::vector<rules::Finding> findings = combined(*m_linted, *m_analysed);
    std::ranges::stable_sort(findings, {}, &rules::Finding::severity);
    std::vector<Advice> advice;
    for (const rules::Finding& finding : findings) {
        const Address subscription{address().name, finding.subscription};
        const EntityInfo* info = subscription.isSubscription() ? catalog().find(subscription) : nullptr;
        if (!info) {
            advice.push_back(adviceFor(finding, {}, m_workbench, {}));
            continue;
        }
        advice.push_back(adviceFor(finding, placeName(finding.subscription, finding.rule), m_workbench,
                                   std::bind_front(&RoutingPage::applyFix, this, info->description.rules)));
        advice.back().offers.push_back({"pencil", tr("Open"), [this, subscription, rule = finding.rule] {
                                            emit goToRequested({subscription, Tab::Rules, rule});
                                        }});
    }
    if (advice.empty()) {
        advice.push_back({State::Success, tr("No mistakes found, and every message reaches a subscription.")});
    }
    m_checks->setTabText(FindingsTab, findings.empty() ? tr("Findings") : tr("Findings  %1").arg(findings.size()));
    m_checks->setTabIcon(FindingsTab, stateIcon(advice.front().state));
    m_findings->setAdvice(std::move(advice));
    m_findings->setEnabled(true);
}

void RoutingPage::showRuns(std::vector<TestRun> runs)
{
    const auto failing = std::ranges::count_if(runs, [](const TestRun& run) { return !run.failures.isEmpty(); });
    if (runs.empty()) {
        m_checks->setTabText(TestsTab, tr("Tests"));
        m_checks->setTabIcon(TestsTab, icon("flask-conical"));
    } else {
        m_checks->setTabText(TestsTab, tr("Tests  %1 of %2 pass").arg(std::ssize(runs) - failing).arg(runs.size()));
        m_checks->setTabIcon(TestsTab, stateIcon(failing > 0 ? State::Error : State::Success));
    }
    m_tests->showRuns(std::move(runs));
}

void RoutingPage::applyFix(const std::vector<Rule>& examined, const rules::Finding& finding, const rules::Fix& fix)
{
    const Address subscription{address().name, finding.subscription};
    const std::vector<Rule> repaired = rules::fixed(examined, finding, fix);
    replaceRules(subscription, examined, repaired, [=, this] {
        m_banner->showMessage(State::Success, tr("Saved in %1: %2").arg(finding.subscription, fix.title));
        m_banner->offer(tr("Undo"), [=, this] { replaceRules(subscription, repaired, examined, [] {}); });
    });
}

void RoutingPage::replaceRules(const Address& subscription, const std::vector<Rule>& from, const std::vector<Rule>& to,
                               const std::function<void()>& then)
{
    const EntityInfo* info = catalog().find(subscription);
    if (!info || !std::ranges::is_permutation(info->description.rules, from)) {
        m_banner->showMessage(
            State::Warning,
            tr("The rules of %1 have changed since, so they are left as they are.").arg(subscription.subscription));
        return;
    }
    broker().setRules(subscription, to, whileShown<EntityInfo>([this, then](const Result<EntityInfo>& result) {
                          if (result.ok()) {
                              catalog().record(result.value());
                              then();
                          } else {
                              m_banner->showError(result.error());
                          }
                      }));
}

bool RoutingPage::isLoaded() const
{
    return entity() && m_loaded == address();
}

} // namespace busbar::ui
