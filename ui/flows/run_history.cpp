#include "ui/flows/run_history.h"

#include "ui/flows/flow_table.h"
#include "ui/flows/flow_text.h"
#include "ui/flows/run_details.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/search_field.h"

#include <QCheckBox>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableWidget>
#include <QToolButton>

namespace busbar::ui {

RunHistory::RunHistory(client::Flows& flows, QWidget* parent)
    : QWidget(parent), m_flows(flows), m_search(named(new SearchField, "runSearch", tr("Find runs"))),
      m_onlyFailed(named(new QCheckBox(tr("Failures")), "onlyFailedRuns", tr("Only runs in which a step failed"))),
      m_table(
          newFlowTable("runs", tr("Runs"), {tr("Started"), tr("Status"), tr("Took"), tr("Message")}, {90, 130, 70})),
      m_count(named(plainLabel({}, State::Muted), "runCount", {})), m_stack(new QStackedWidget),
      m_empty(named(new EmptyState("history"), "noRuns", {})), m_details(new RunDetails)
{
    m_stack->addWidget(m_empty);
    m_stack->addWidget(m_details);
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(makeList());
    splitter->addWidget(m_stack);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({450, 590});
    rememberLayout(splitter, "runs");
    tightLayout<QVBoxLayout>(this)->addWidget(splitter);

    connect(m_search, &SearchField::searchRequested, this, &RunHistory::loadRuns);
    connect(m_search, &SearchField::resultsRequested, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_onlyFailed, &QCheckBox::toggled, this, &RunHistory::loadRuns);
    connect(m_table, &QTableWidget::currentCellChanged, this, [this](int row) {
        m_chosenId = row >= 0 ? m_runs[row].id : QString();
        loadChosenRun();
    });
    connect(m_details, &RunDetails::traceRequested, this, &RunHistory::traceRequested);
    connect(m_details, &RunDetails::cancelRequested, this, &RunHistory::cancelRun);
    connect(m_details, &RunDetails::resubmitRequested, this,
            [this] { m_flows.resubmit(m_details->run().flow, m_details->run().id, choosingTheAnswer()); });
}

QWidget* RunHistory::makeList()
{
    m_search->setPlaceholderText(tr("Run, message or interchange id"));
    m_search->setToolTip(tr("Find runs by a whole id (Ctrl+Shift+F)"));
    m_onlyFailed->setToolTip(m_onlyFailed->accessibleName());
    new QShortcut(tr("Ctrl+Shift+F"), this, m_search, qOverload<>(&QWidget::setFocus));
    QToolButton* clear = named(iconButton("eraser", tr("Clear the history…")), "clearRuns", tr("Clear the history"));
    connect(clear, &QToolButton::clicked, this, &RunHistory::clearHistory);
    auto* tools = new QHBoxLayout;
    tools->addWidget(m_search, 1);
    tools->addWidget(m_onlyFailed);
    tools->addWidget(clear);

    auto* panel = new QWidget;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(16, 8, 12, 10);
    column->addLayout(tools);
    column->addWidget(m_table, 1);
    column->addWidget(m_count);
    return panel;
}

void RunHistory::showFlow(const FlowInfo& flow)
{
    const bool isAnother = flow.flow.name != m_flow.flow.name;
    m_flow = flow;
    if (isAnother) {
        const QSignalBlocker blocker(m_onlyFailed);
        m_search->setText({});
        m_onlyFailed->setChecked(false);
        m_chosenId.clear();
        m_runs.clear();
        showRuns();
    }
    loadRuns();
}

void RunHistory::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    loadRuns();
}

void RunHistory::loadRuns()
{
    m_loadsAgain = m_isLoading;
    if (m_isLoading || !isVisible() || m_flow.flow.name.isEmpty()) {
        return;
    }
    m_isLoading = true;
    m_flows.runs({m_flow.flow.name, m_search->text().trimmed(), m_onlyFailed->isChecked()},
                 {this, [this, name = m_flow.flow.name](const Result<std::vector<FlowRun>>& runs) {
                      m_isLoading = false;
                      if (name == m_flow.flow.name) {
                          takeRuns(runs);
                      }
                      if (m_loadsAgain) {
                          loadRuns();
                      }
                  }});
}

void RunHistory::takeRuns(const Result<std::vector<FlowRun>>& runs)
{
    if (runs.ok()) {
        m_runs = runs.value();
        showRuns();
    } else if (runs.error().kind() != ErrorKind::EntityNotFound) { // The page notices a deleted flow.
        emit failed(runs.error());
    }
}

void RunHistory::showRuns()
{
    std::vector<std::vector<FlowCell>> rows;
    for (const FlowRun& run : m_runs) {
        const FlowMark mark = markOf(run);
        rows.push_back({{formatTime(run.startedAt)},
                        {mark.text, mark.state},
                        {timeTaken(run.startedAt, run.endedAt)},
                        {run.message ? run.message->messageId : tr("HTTP request")}});
    }
    const auto chosen = std::ranges::find(m_runs, m_chosenId, &FlowRun::id);
    {
        const QSignalBlocker blocker(m_table);
        m_table->setAutoScroll(false); // The user may be reading elsewhere.
        fillFlowTable(*m_table, rows);
        m_table->resizeColumnToContents(0);
        m_table->setCurrentCell(chosen == m_runs.end() ? 0 : static_cast<int>(chosen - m_runs.begin()), 0);
        m_table->setAutoScroll(true);
    }
    m_count->setText(std::ssize(m_runs) < RunQuery().count
                         ? countOf(std::ssize(m_runs), "run")
                         : tr("The latest %1. Search for older ones.").arg(countOf(std::ssize(m_runs), "run")));

    const FlowStep& trigger = m_flow.flow.trigger;
    if (!m_search->text().isEmpty()) {
        m_empty->setText(tr("No run matches"), tr("The search takes a whole id, not a part of one."));
    } else if (m_onlyFailed->isChecked()) {
        m_empty->setText(tr("No failures"), tr("No step has failed in the runs that are kept."));
    } else if (trigger.kind == StepKind::Request) {
        m_empty->setText(tr("No runs yet"), tr("Each POST to the URL above starts one."));
    } else {
        m_empty->setText(tr("No runs yet"), tr("Each message in %1 starts one.").arg(trigger.entity));
    }
    loadChosenRun();
}

void RunHistory::loadChosenRun()
{
    const int load = ++m_runLoads;
    if (m_runs.empty()) {
        m_stack->setCurrentWidget(m_empty);
        return;
    }
    m_flows.run(m_flow.flow.name, m_runs[std::max(m_table->currentRow(), 0)].id,
                {this, [this, load](const Result<FlowRun>& run) {
                     if (load == m_runLoads && run.ok()) { // The list will show that a run has left the history.
                         m_details->showRun(run.value());
                         m_stack->setCurrentWidget(m_details);
                     }
                 }});
}

void RunHistory::cancelRun()
{
    const FlowRun run = m_details->run();
    confirm(this, tr("Cancel this run?"),
            run.message ? tr("Its message is abandoned, so it is delivered again. A waiting webhook is unsubscribed.")
                        : tr("Its remaining steps are skipped. A waiting webhook is unsubscribed."),
            tr("Cancel the run"), [this, run] { m_flows.cancel(run.flow, run.id, choosingTheAnswer()); });
}

void RunHistory::clearHistory()
{
    confirm(this, tr("Clear the history of %1?").arg(m_flow.flow.name),
            tr("Every run that has ended is forgotten.") + keptMessagesWarning(m_flow), tr("Clear"),
            [this, name = m_flow.flow.name] {
                m_flows.clearHistory(name, {this, [this](const Result<>& cleared) {
                                                if (!cleared.ok()) {
                                                    emit failed(cleared.error());
                                                }
                                            }});
            });
}

Reply<FlowRun> RunHistory::choosingTheAnswer()
{
    return {this, [this](const Result<FlowRun>& run) {
                if (!run.ok()) {
                    emit failed(run.error());
                    return;
                }
                m_chosenId = run.value().id;
                loadRuns();
            }};
}

} // namespace busbar::ui
