#include "cli/console.h"
#include "cli/flows/flows_command.h"

namespace busbar::cli {
namespace {

QString runOutcome(const FlowRun& run)
{
    const bool isSettled = run.settlement != RunSettlement::None;
    return statusName(run.status) + (isSettled ? ", " + settlementName(run.settlement) : QString()) +
           (run.keepsMessage ? ", keeps its message" : "");
}

QString stepAsText(const StepRecord& step)
{
    QString text = QString("\n%1: %2").arg(step.name, statusName(step.status));
    text += step.endedAt ? QString(" in %1\n").arg(formatDuration(*step.endedAt - *step.startedAt)) : "\n";
    const auto addLine = [&](const QString& label, const QString& value) {
        QString margin = label;
        for (const QString& line : QString(value).remove('\r').split('\n', Qt::SkipEmptyParts)) {
            text += "  " + std::exchange(margin, {}).leftJustified(9) + oneLine(line) + '\n';
        }
    };
    if (step.message) {
        addLine("Message", step.message->messageId + " in " + step.message->entity.path());
    }
    addLine("Input", step.input);
    for (const StepAttempt& attempt : step.attempts) {
        addLine("Attempt", isoTime(attempt.at) + "  " + attempt.outcome);
    }
    addLine("Output", step.output);
    addLine("Warning", step.warning);
    addLine("Error", step.error);
    return text;
}

ExitStatus runListRuns(const Arguments& arguments)
{
    const RunQuery query{*arguments.read("FLOW", someText), arguments.read("--id", someText).value_or(QString()),
                         arguments.has("--failed"), arguments.read("--count", wholeNumber(1, 20'000)).value_or(20)};
    BrokerConnection broker(arguments);
    const auto runs = askFlows<std::vector<FlowRun>>(broker, &client::Flows::runs, query);
    const auto row = [](const FlowRun& run) -> QStringList {
        return {run.id, isoTime(run.startedAt), runOutcome(run), run.message ? run.message->messageId : "-", run.error};
    };
    printList(arguments, runs, {"RUN", "STARTED", "OUTCOME", "MESSAGE", "ERROR"}, row, "The history has no such run.");
    return ExitStatus::Success;
}

ExitStatus runClearRuns(const Arguments& arguments)
{
    BrokerConnection broker(arguments);
    requireNoKeptMessages(broker, arguments);
    askFlows(broker, &client::Flows::clearHistory, arguments.text("FLOW"));
    printAnswer(arguments, {{"cleared", toJson(arguments.text("FLOW"))}}, "Cleared the history.");
    return ExitStatus::Success;
}

Command runAction(const QString& name, const QString& summary,
                  void (client::Flows::*method)(const QString&, const QString&, Reply<FlowRun>))
{
    const auto act = [method](const Arguments& arguments) {
        BrokerConnection broker(arguments);
        const auto run =
            askFlows<FlowRun>(broker, method, *arguments.read("FLOW", someText), *arguments.read("RUN", someText));
        printAnswer(arguments, toJson(run), QString("Run %1: %2").arg(run.id, runOutcome(run)));
        if (method == &client::Flows::run && !arguments.has("--json")) {
            printLine("Started " + isoTime(run.startedAt) + ", interchange " + oneLine(run.interchangeId));
            for (const StepRecord& step : run.steps) {
                writeOutput(stepAsText(step).toUtf8());
            }
        }
        return ExitStatus::Success;
    };
    return {.name = name,
            .summary = summary,
            .examples = {QString("busbar flows %1 orders-in RUN").arg(name)},
            .options = withClientOptions(
                {flowOption(), {"RUN", {}, "The run's id, from 'busbar flows runs'", Option::Use::Required}}),
            .run = act};
}

} // namespace

std::vector<Command> flowRunCommands()
{
    return {
        {.name = "runs",
         .summary = "Show a flow's runs, newest first",
         .examples = {"busbar flows runs orders-in --failed"},
         .options =
             withClientOptions({flowOption(),
                                {"--failed", {}, "Only runs in which a step failed"},
                                {"--id", "ID", "Only runs with this message id or interchange id"},
                                {"--count", "N", "At most this many (default: 20)", Option::Use::Optional, "-n"}}),
         .run = runListRuns},
        runAction("inspect", "Show each step of a run: status, input, attempts and output", &client::Flows::run),
        runAction("cancel", "Cancel a run and abandon its message", &client::Flows::cancel),
        runAction("resubmit", "Run the flow again on a copy of an ended run's input", &client::Flows::resubmit),
        {.name = "clear",
         .summary = "Forget a flow's ended runs",
         .examples = {"busbar flows clear orders-in"},
         .options = withClientOptions({flowOption(), discardKeptOption()}),
         .run = runClearRuns},
    };
}

} // namespace busbar::cli
