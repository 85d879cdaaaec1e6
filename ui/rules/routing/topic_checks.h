#pragma once

#include "rules/finding.h"
#include "ui/entities/destination.h"
#include "ui/rules/workbench.h"

#include <QTabWidget>

namespace busbar::ui {

class Banner;
class FindingList;
class TestList;
struct TestRun;

/// The findings across a topic's saved rules, and its rule tests, both worked out on other threads. A fix chosen here
/// is saved at once, and can be undone.
class TopicChecks : public QTabWidget {
    Q_OBJECT

public:
    /// It reports in the page's banner.
    TopicChecks(client::Namespace& broker, Catalog& catalog, Workbench& workbench, Banner& banner,
                QWidget* parent = nullptr);

    void forget();    ///< Before another topic.
    void start();     ///< On the workbench's topic, whenever its rules or tests have changed.
    void startLint(); ///< Of the checks, only this one depends on the traffic.

signals:
    void goToRequested(const busbar::ui::Destination& destination);
    void testRequested();

private:
    void showFindings();
    void showRuns(std::vector<TestRun> runs);
    void applyFix(const std::vector<Rule>& examined, const rules::Finding& finding, const rules::Fix& fix);
    void replaceRules(const Address& subscription, const std::vector<Rule>& from, const std::vector<Rule>& to,
                      const std::function<void()>& then);

    client::Namespace& m_broker;
    Catalog& m_catalog;
    Workbench& m_workbench;
    Banner& m_banner;
    Address m_topic;
    LatestJob m_linting;
    LatestJob m_analysing;
    std::optional<std::vector<rules::Finding>> m_linted; ///< These two are empty until they are of the present rules.
    std::optional<std::vector<rules::Finding>> m_analysed;
    FindingList* m_findings;
    TestList* m_tests;
};

} // namespace busbar::ui
