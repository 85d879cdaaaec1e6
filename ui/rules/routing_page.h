#pragma once

#include "rules/finding.h"
#include "ui/entities/page.h"
#include "ui/rules/workbench.h"

class QCheckBox;
class QLineEdit;
class QTabWidget;

namespace busbar::ui {

class Banner;
class Diagram;
class FindingList;
class Lanes;
class TestList;
class TestPanel;
struct TestRun;

/// A topic's Routing tab: the diagram lit up for the test message, the findings across its rules, and its rule tests.
class RoutingPage : public Page {
    Q_OBJECT

public:
    RoutingPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent = nullptr);

    void setTestMessage(const Message& message);

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeDiagramPane();
    void takeRules();
    void takeTestMessage();
    void explain();
    void startChecks();
    void startLint();
    void showFindings();
    void showRuns(std::vector<TestRun> runs);
    void applyFix(const std::vector<Rule>& examined, const rules::Finding& finding, const rules::Fix& fix);
    void replaceRules(const Address& subscription, const std::vector<Rule>& from, const std::vector<Rule>& to,
                      const std::function<void()>& then);

    bool isLoaded() const;

    Workbench& m_workbench;
    Address m_loaded; ///< The topic that the lanes are of.
    LatestJob m_linting;
    LatestJob m_analysing;
    std::optional<std::vector<rules::Finding>> m_linted; ///< These two are empty until they are of the present rules.
    std::optional<std::vector<rules::Finding>> m_analysed;
    Lanes* m_lanes;
    Banner* m_banner;
    QLineEdit* m_search;
    QCheckBox* m_onlyReached;
    Diagram* m_diagram;
    QTabWidget* m_checks;
    FindingList* m_findings;
    TestList* m_tests;
    TestPanel* m_test;
};

} // namespace busbar::ui
