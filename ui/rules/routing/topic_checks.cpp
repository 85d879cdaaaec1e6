#include "ui/rules/routing/topic_checks.h"

#include "rules/analysis.h"
#include "rules/lint.h"
#include "rules/rule_tests.h"
#include "ui/rules/editor/conversion.h"
#include "ui/rules/finding_list.h"
#include "ui/rules/routing/test_list.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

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

TopicChecks::TopicChecks(client::Namespace& broker, Catalog& catalog, Workbench& workbench, Banner& banner,
                         QWidget* parent)
    : QTabWidget(parent), m_broker(broker), m_catalog(catalog), m_workbench(workbench), m_banner(banner),
      m_findings(new FindingList), m_tests(new TestList(workbench, banner))
{
    named(this, "checks", tr("Checks"));
    addTab(m_findings, {});
    addTab(m_tests, {});
    setTabToolTip(FindingsTab, tr("Mistakes, overlaps and gaps in the topic's rules"));
    setTabToolTip(TestsTab, tr("Saved messages, and whether each still goes where it should"));
    connect(m_tests, &TestList::addRequested, this, &TopicChecks::testRequested);
}

void TopicChecks::forget()
{
    m_topic = {};
    m_findings->setAdvice({});
    setTabText(FindingsTab, tr("Findings"));
    showRuns({});
}

void TopicChecks::start()
{
    m_topic = m_workbench.topic();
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

void TopicChecks::startLint()
{
    m_linting.start([topic = m_workbench.savedRules(),
                     vocabulary = m_workbench.vocabulary()] { return rules::lint(topic, vocabulary); },
                    [this](std::vector<rules::Finding> findings) {
                        m_linted = std::move(findings);
                        showFindings();
                    });
}

void TopicChecks::showFindings()
{
    if (!m_linted || !m_analysed) {
        return;
    }
    std::vector<rules::Finding> findings = combined(*m_linted, *m_analysed);
    std::ranges::stable_sort(findings, {}, &rules::Finding::severity);
    std::vector<Advice> advice;
    for (const rules::Finding& finding : findings) {
        const Address subscription{m_topic.name, finding.subscription};
        const EntityInfo* info = subscription.isSubscription() ? m_catalog.find(subscription) : nullptr;
        if (!info) {
            advice.push_back(adviceFor(finding, {}, m_workbench, {}));
            continue;
        }
        advice.push_back(adviceFor(finding, placeName(finding.subscription, finding.rule), m_workbench,
                                   std::bind_front(&TopicChecks::applyFix, this, info->description.rules)));
        advice.back().offers.push_back({"pencil", tr("Open"), [this, subscription, rule = finding.rule] {
                                            emit goToRequested({subscription, Tab::Rules, rule});
                                        }});
    }
    if (advice.empty()) {
        advice.push_back({State::Success, tr("No mistakes found, and every message reaches a subscription.")});
    }
    setTabText(FindingsTab, findings.empty() ? tr("Findings") : tr("Findings  %1").arg(findings.size()));
    setTabIcon(FindingsTab, stateIcon(advice.front().state));
    m_findings->setAdvice(std::move(advice));
    m_findings->setEnabled(true);
}

void TopicChecks::showRuns(std::vector<TestRun> runs)
{
    const auto failing = std::ranges::count_if(runs, [](const TestRun& run) { return !run.failures.isEmpty(); });
    if (runs.empty()) {
        setTabText(TestsTab, tr("Tests"));
        setTabIcon(TestsTab, icon("flask-conical"));
    } else {
        setTabText(TestsTab, tr("Tests  %1 of %2 pass").arg(std::ssize(runs) - failing).arg(runs.size()));
        setTabIcon(TestsTab, stateIcon(failing > 0 ? State::Error : State::Success));
    }
    m_tests->showRuns(std::move(runs));
}

void TopicChecks::applyFix(const std::vector<Rule>& examined, const rules::Finding& finding, const rules::Fix& fix)
{
    const Address subscription{m_topic.name, finding.subscription};
    const std::vector<Rule> repaired = rules::fixed(examined, finding, fix);
    replaceRules(subscription, examined, repaired, [=, this] {
        m_banner.showMessage(State::Success, tr("Saved in %1: %2").arg(finding.subscription, fix.title));
        m_banner.offer(tr("Undo"), [=, this] { replaceRules(subscription, repaired, examined, [] {}); });
    });
}

void TopicChecks::replaceRules(const Address& subscription, const std::vector<Rule>& from, const std::vector<Rule>& to,
                               const std::function<void()>& then)
{
    const EntityInfo* info = m_catalog.find(subscription);
    if (!info || !std::ranges::is_permutation(info->description.rules, from)) {
        m_banner.showMessage(
            State::Warning,
            tr("The rules of %1 have changed since, so they are left as they are.").arg(subscription.subscription));
        return;
    }
    const auto finish = [this, then, topic = m_topic](const Result<EntityInfo>& result) {
        if (result.ok()) {
            m_catalog.record(result.value());
        }
        if (topic == m_topic && result.ok()) {
            then();
        } else if (topic == m_topic) {
            m_banner.showError(result.error());
        }
    };
    m_broker.setRules(subscription, to, {this, finish});
}

} // namespace busbar::ui
