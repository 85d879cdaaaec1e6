#pragma once

#include "ui/entities/page.h"
#include "ui/rules/workbench.h"

class QCheckBox;
class QPushButton;

namespace busbar::ui {

class Banner;
class Diagram;
class EmptyState;
class Lanes;
class SearchField;
class TestPanel;
class TopicChecks;

/// A topic's Routing tab: the diagram lit up for the test message, the findings across its rules, and its rule tests.
class RoutingPage : public Page {
    Q_OBJECT

public:
    RoutingPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent = nullptr);

    void setTestMessage(const Message& message);

signals:
    void subscriptionRequested();

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeDiagramPane();
    void takeRules();
    void takeTestMessage();
    void showLanes();
    void explain();

    bool isLoaded() const;

    Workbench& m_workbench;
    Address m_loaded; ///< The topic that the lanes are of.
    Lanes* m_lanes;
    Banner* m_banner;
    SearchField* m_search;
    QCheckBox* m_onlyReached;
    Diagram* m_diagram;
    EmptyState* m_empty; ///< Below a diagram that has nothing to show.
    QPushButton* m_subscribe;
    TopicChecks* m_checks;
    TestPanel* m_test;
};

} // namespace busbar::ui
