#pragma once

#include "model/flow.h"
#include "ui/entities/pane.h"

#include <memory>

class QStackedWidget;

namespace busbar::client {
class Flows;
}

namespace busbar::ui {

class EmptyState;
class FlowOverview;
class FlowView;

/// The section Flows: all of them and the templates, or one. It follows the broker even while hidden, for the tree and
/// for notifications.
class FlowsPage : public Pane {
    Q_OBJECT

public:
    FlowsPage(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);
    ~FlowsPage() override;

    void reveal(const QString& name) override;
    void save(Reply<> reply) override;
    void discard() override;

public slots:
    void chooseTemplate();

private:
    void load();
    void take(const Result<std::vector<FlowInfo>>& flows);
    void showFlows();
    void showChosen();
    void startFrom(Flow flow);
    void noteStored(const FlowInfo& flow);
    const FlowInfo* find(const QString& name) const;
    FlowView& view();

    std::unique_ptr<client::Flows> m_client; ///< Null if the namespace has no flows.
    std::vector<FlowInfo> m_flows;
    QString m_chosen;
    int m_loads = 0;         ///< Numbers the requests for the list.
    int m_outdatedLoads = 0; ///< Answers up to this number are dropped.
    bool m_isWatching = false;
    QStackedWidget* m_stack;
    FlowOverview* m_overview;
    EmptyState* m_unavailable;
    FlowView* m_view = nullptr; ///< Made on first use.
};

} // namespace busbar::ui
