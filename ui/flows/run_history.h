#pragma once

#include "client/flows/flows.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QStackedWidget;
class QTableWidget;

namespace busbar::ui {

class EmptyState;
class RunDetails;
class SearchField;

/// A flow's runs, newest first, beside the chosen one. It reads them only while it is visible.
class RunHistory : public QWidget {
    Q_OBJECT

public:
    explicit RunHistory(client::Flows& flows, QWidget* parent = nullptr);

    /// Also after any change, which it then follows.
    void showFlow(const FlowInfo& flow);

signals:
    void traceRequested(const QString& id);
    void failed(const busbar::Error& error);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeList();
    void loadRuns();
    void takeRuns(const Result<std::vector<FlowRun>>& runs);
    void showRuns();
    void loadChosenRun();
    void cancelRun();
    void clearHistory();
    Reply<FlowRun> choosingTheAnswer();

    client::Flows& m_flows;
    FlowInfo m_flow;
    std::vector<FlowRun> m_runs;
    QString m_chosenId; ///< Empty while it follows the newest.
    int m_runLoads = 0; ///< Numbers the requests for a run; the newest wins.
    bool m_isLoading = false;
    bool m_loadsAgain = false; ///< Whatever changes during a load of the list shares the next one.
    SearchField* m_search;
    QCheckBox* m_onlyFailed;
    QTableWidget* m_table;
    QLabel* m_count;
    QStackedWidget* m_stack;
    EmptyState* m_empty;
    RunDetails* m_details;
};

} // namespace busbar::ui
