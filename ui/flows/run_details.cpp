#include "ui/flows/run_details.h"

#include "ui/flows/flow_table.h"
#include "ui/flows/flow_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QAction>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTabWidget>
#include <QTableWidget>
#include <QToolButton>

namespace busbar::ui {
namespace {

QPlainTextEdit* newStepText(const QString& objectName, const QString& name)
{
    auto* view = named(new QPlainTextEdit, objectName, name);
    view->setReadOnly(true);
    view->setFont(fixedFont());
    view->setTabChangesFocus(true);
    view->setPlaceholderText(RunDetails::tr("Nothing"));
    return view;
}

/// Setting the same text again would lose the user's selection.
void showStepText(QPlainTextEdit& view, const QString& text)
{
    if (view.property("shown") != text) {
        view.setProperty("shown", text);
        view.setPlainText(text);
    }
}

/// The step that failed, or else the last one reached.
int mostTellingStep(const FlowRun& run)
{
    int last = 0;
    for (int index = 0; index < std::ssize(run.steps); ++index) {
        if (!run.steps[index].error.isEmpty()) {
            return index;
        }
        last = run.steps[index].status == RunStatus::Skipped ? last : index;
    }
    return last;
}

QString factsOf(const FlowRun& run)
{
    static const std::map<RunSettlement, const char*> fates{
        {RunSettlement::Completed, QT_TR_NOOP("The message was completed.")},
        {RunSettlement::DeadLettered, QT_TR_NOOP("The message was dead-lettered.")},
        {RunSettlement::Abandoned, QT_TR_NOOP("The message was abandoned, to be delivered again.")},
        {RunSettlement::LockLost, QT_TR_NOOP("The message's lock was lost, so it is delivered again.")}};
    QStringList facts{RunDetails::tr("Run %1.").arg(run.id)};
    if (!run.resubmitOf.isEmpty()) {
        facts += RunDetails::tr("It repeats run %1.").arg(run.resubmitOf);
    }
    if (!run.interchangeId.isEmpty()) {
        facts += RunDetails::tr("Interchange id %1.").arg(run.interchangeId.left(100));
    }
    if (fates.contains(run.settlement)) {
        facts += RunDetails::tr(fates.at(run.settlement));
    }
    if (run.keepsMessage) {
        facts += RunDetails::tr("This run holds the only copy of its message: resubmit it to try again.");
    }
    return facts.join(' ');
}

} // namespace

RunDetails::RunDetails(QWidget* parent)
    : QWidget(parent), m_title(named(headingLabel({}, 1.1), "runTitle", {})),
      m_facts(named(plainLabel({}, State::Muted), "runFacts", {})),
      m_trace(new QAction(icon("route"), tr("Trace"), this)), m_cancel(new QAction(icon("x"), tr("Cancel…"), this)),
      m_resubmit(new QAction(icon("rotate-ccw"), tr("Resubmit"), this)),
      m_steps(
          newFlowTable("runSteps", tr("Steps"), {tr("Step"), tr("Status"), tr("Took"), tr("Note")}, {110, 115, 75})),
      m_tabs(named(new QTabWidget, "stepTabs", tr("The chosen step"))), m_input(newStepText("stepInput", tr("Input"))),
      m_output(newStepText("stepOutput", tr("Output"))),
      m_attempts(newFlowTable("stepAttempts", tr("Attempts"), {tr("Time"), tr("Outcome")}, {150}))
{
    m_facts->setWordWrap(true);
    m_facts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_input, tr("Input"));
    m_tabs->addTab(m_output, tr("Output"));
    m_tabs->addTab(m_attempts, tr("Attempts"));
    m_tabs->setCurrentWidget(m_output);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_steps);
    splitter->addWidget(m_tabs);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({140, 200});
    rememberLayout(splitter, "runSteps");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 16, 10);
    layout->addLayout(makeHeader());
    layout->addWidget(m_facts);
    layout->addWidget(splitter, 1);
    connect(m_steps, &QTableWidget::currentCellChanged, this, &RunDetails::showStep);
}

QLayout* RunDetails::makeHeader()
{
    m_trace->setToolTip(tr("Show the message's journey through the broker"));
    m_resubmit->setToolTip(tr("Run the flow, as it is now, on a copy of this run's input"));
    connect(m_trace, &QAction::triggered, this, [this] { emit traceRequested(traceId()); });
    connect(m_cancel, &QAction::triggered, this, &RunDetails::cancelRequested);
    connect(m_resubmit, &QAction::triggered, this, &RunDetails::resubmitRequested);

    auto* row = new QHBoxLayout;
    row->addWidget(m_title, 1);
    row->addWidget(named(actionButton(m_trace), "traceRun", tr("Trace")));
    row->addWidget(named(actionButton(m_cancel), "cancelRun", tr("Cancel the run")));
    row->addWidget(named(actionButton(m_resubmit), "resubmitRun", tr("Resubmit the run")));
    return row;
}

void RunDetails::showRun(const FlowRun& run)
{
    const bool followsRun = run.id != m_run.id || m_steps->currentRow() == mostTellingStep(m_run);
    m_run = run;
    m_title->setText(markOf(run).text + " · " + formatTime(run.startedAt));
    m_facts->setText(factsOf(run));
    m_cancel->setEnabled(run.isActive());
    m_resubmit->setEnabled(!run.isActive());

    std::vector<std::vector<FlowCell>> rows;
    for (const StepRecord& step : run.steps) {
        const FlowMark mark = step.status == RunStatus::Skipped && run.isActive()
                                  ? FlowMark{tr("Not yet"), State::Muted}
                                  : markOf(step.status);
        rows.push_back({{step.name},
                        {mark.text, mark.state},
                        {timeTaken(step.startedAt, step.endedAt)},
                        {step.error.isEmpty() ? step.warning : step.error}});
    }
    fillFlowTable(*m_steps, rows);
    if (followsRun) {
        m_steps->setCurrentCell(mostTellingStep(run), 0);
    }
    showStep();
}

void RunDetails::showStep()
{
    const int row = m_steps->currentRow();
    const StepRecord step = row >= 0 && row < std::ssize(m_run.steps) ? m_run.steps[row] : StepRecord();
    QStringList output{step.error, step.warning, step.output};
    output.removeAll(QString());
    showStepText(*m_input, step.input);
    showStepText(*m_output, output.join("\n\n"));

    std::vector<std::vector<FlowCell>> attempts;
    attempts.reserve(step.attempts.size());
    for (const StepAttempt& attempt : step.attempts) {
        attempts.push_back({{formatTime(attempt.at)}, {attempt.outcome}});
    }
    fillFlowTable(*m_attempts, attempts);
    m_tabs->setTabText(m_tabs->indexOf(m_attempts),
                       attempts.empty() ? tr("Attempts") : tr("Attempts  %1").arg(attempts.size()));
    m_trace->setEnabled(!traceId().isEmpty());
}

/// Of the chosen step's message, or else of the first that passed through this broker.
QString RunDetails::traceId() const
{
    const auto idOf = [](const StepRecord& step) {
        return step.message && !step.message->isRemote ? step.message->messageId : QString();
    };
    if (const int row = m_steps->currentRow();
        row >= 0 && row < std::ssize(m_run.steps) && !idOf(m_run.steps[row]).isEmpty()) {
        return idOf(m_run.steps[row]);
    }
    for (const StepRecord& step : m_run.steps) {
        if (!idOf(step).isEmpty()) {
            return idOf(step);
        }
        if (step.kind == StepKind::Publish && step.status == RunStatus::Succeeded) {
            return m_run.id; // What it published carries the run's id.
        }
    }
    return {};
}

} // namespace busbar::ui
