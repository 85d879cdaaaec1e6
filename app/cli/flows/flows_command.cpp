#include "cli/flows/flows_command.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "model/flow_fields.h"

namespace busbar::cli {
namespace {

using client::Flows;

/// Only `flows url` shows the trigger's URL, which is a secret.
FlowInfo withoutTriggerUrl(FlowInfo info)
{
    info.triggerUrl.clear();
    return info;
}

ExitStatus reportFlow(const Arguments& arguments, const FlowInfo& info)
{
    const QStringList hosts = hostsOf(info.flow);
    printAnswer(arguments, toJson(withoutTriggerUrl(info)),
                QString("The flow '%1' is %2. It calls %3.")
                    .arg(info.flow.name, info.flow.enabled ? "enabled" : "disabled",
                         hosts.isEmpty() ? "no other host" : hosts.join(", ")));
    return ExitStatus::Success;
}

template <typename Method, typename... Parameters>
FlowInfo askAboutFlow(const Arguments& arguments, Method method, const Parameters&... parameters)
{
    BrokerConnection broker(arguments);
    return askFlows<FlowInfo>(broker, method, *arguments.read("FLOW", someText), parameters...);
}

ExitStatus runListFlows(const Arguments& arguments)
{
    BrokerConnection broker(arguments);
    auto infos = askFlows<std::vector<FlowInfo>>(broker, &Flows::list);
    std::ranges::transform(infos, infos.begin(), withoutTriggerUrl);
    const auto row = [](const FlowInfo& info) -> QStringList {
        return {info.flow.name,
                info.flow.enabled ? "enabled" : "disabled",
                summaryOf(info.flow.trigger),
                QString::number(info.running),
                QString::number(info.succeeded),
                QString::number(info.failed),
                hostsOf(info.flow).join(", ")};
    };
    printList(arguments, infos, {"FLOW", "STATE", "TRIGGER", "RUNNING", "SUCCEEDED", "FAILED", "HOSTS"}, row,
              "The broker has no flows. 'busbar flows template' lists some to start from.");
    for (const FlowInfo& info : infos) {
        if (!info.problem.isEmpty()) {
            printWarning(info.flow.name + ": " + oneLine(info.problem));
        }
    }
    return ExitStatus::Success;
}

ExitStatus runShowFlow(const Arguments& arguments)
{
    writeOutput(printJson(toJson(askAboutFlow(arguments, &Flows::find).flow), arguments.has("--json") ? -1 : 2) + '\n');
    return ExitStatus::Success;
}

/// With an empty value for each field that the user must fill in.
Json templateJson(const Flow& flow)
{
    const auto addBlanks = [](const FlowStep& step, Json& json) {
        for (const FlowField& field : typeOf(step.kind).fields) {
            try {
                field.validate(step);
            } catch (const Error&) {
                json[field.key] = field.type == FlowField::Type::Hosts ? Json::array() : Json("");
            }
        }
    };
    Json json = toJson(flow);
    json.erase("enabled");
    addBlanks(flow.trigger, json["trigger"]);
    for (std::size_t index = 0; index < flow.steps.size(); ++index) {
        addBlanks(flow.steps[index], json["steps"][index]);
    }
    return json;
}

ExitStatus runFlowTemplate(const Arguments& arguments)
{
    const std::vector<FlowTemplate> templates = flowTemplates();
    Table table;
    QStringList keys;
    for (const FlowTemplate& one : templates) {
        table.push_back({one.key, one.description});
        keys.append(one.key);
    }
    const auto chosen = arguments.read("TEMPLATE", [&](const QString& key) { return choiceNamed(keys, key); });
    writeOutput(chosen ? printJson(templateJson(templates[*chosen].flow), 2) + '\n' : formatTable(table).toUtf8());
    return ExitStatus::Success;
}

ExitStatus runSaveFlow(const Arguments& arguments)
{
    Flow flow = readJsonFile(*arguments.read("FILE", someText), fromJson<Flow>);
    flow.enabled = arguments.has("--enable");
    BrokerConnection broker(arguments);
    reportFlow(arguments, askFlows<FlowInfo>(broker, &Flows::save, flow));
    if (!flow.enabled && !arguments.has("--json")) {
        printNote(QString("'busbar flows enable %1' starts it.").arg(flow.name));
    }
    return ExitStatus::Success;
}

ExitStatus runRemoveFlow(const Arguments& arguments)
{
    BrokerConnection broker(arguments);
    requireNoKeptMessages(broker, arguments);
    askFlows(broker, &Flows::remove, arguments.text("FLOW"));
    const QString name = arguments.text("FLOW");
    printAnswer(arguments, {{"removed", toJson(name)}}, QString("Removed the flow '%1'.").arg(name));
    return ExitStatus::Success;
}

ExitStatus runFlowUrl(const Arguments& arguments)
{
    const FlowInfo info = askAboutFlow(arguments, &Flows::find);
    if (info.triggerUrl.isEmpty()) {
        throw Error(ErrorKind::NotAllowed, QString("The flow '%1' has no request trigger.").arg(info.flow.name));
    }
    printAnswer(arguments, {{"triggerUrl", toJson(info.triggerUrl)}}, info.triggerUrl);
    return ExitStatus::Success;
}

/// A command that makes one call about a flow, and reports the flow.
template <typename Method, typename... Parameters>
Command flowAction(const QString& name, const QString& summary, Method method, Parameters... parameters)
{
    return {.name = name,
            .summary = summary,
            .examples = {QString("busbar flows %1 orders-in").arg(name)},
            .options = withClientOptions({flowOption()}),
            .run = [=](const Arguments& arguments) {
                return reportFlow(arguments, askAboutFlow(arguments, method, parameters...));
            }};
}

} // namespace

Option flowOption()
{
    return {"FLOW", {}, "The flow's name", Option::Use::Required};
}

Option discardKeptOption()
{
    return {"--force", {}, "Also discard the messages that failed runs keep"};
}

void requireNoKeptMessages(BrokerConnection& broker, const Arguments& arguments)
{
    const qint64 kept = askFlows<FlowInfo>(broker, &Flows::find, *arguments.read("FLOW", someText)).keptMessages;
    if (kept > 0 && !arguments.has("--force")) {
        throw Error(ErrorKind::NotAllowed,
                    QString("The history holds the only copy of %1. Resubmit those runs, or add --force.")
                        .arg(counted(kept, "message")));
    }
}

Command flowsCommand()
{
    std::vector<Command> subcommands{
        {.name = "list",
         .summary = "Show every flow, its counts and the hosts it calls (the default)",
         .examples = {"busbar flows list"},
         .options = withClientOptions({}),
         .run = runListFlows},
        {.name = "template",
         .summary = "List the templates, or print one to fill in",
         .examples = {"busbar flows template call-endpoint > flow.json"},
         .options = {{"TEMPLATE", {}, "Such as call-endpoint"}},
         .run = runFlowTemplate},
        {.name = "save",
         .summary = "Create or replace a flow from a JSON file",
         .details = "Without --enable the flow is left disabled, which cancels its runs.\n"
                    "A secret that reads REDACTED keeps its stored value.",
         .examples = {"busbar flows save flow.json --enable"},
         .options = withClientOptions({{"FILE", {}, "One flow; - is standard input", Option::Use::Required},
                                       {"--enable", {}, "Let it run, and call the hosts it names"}}),
         .run = runSaveFlow},
        {.name = "show",
         .summary = "Print a flow's JSON, without its secrets",
         .examples = {"busbar flows show orders-in > flow.json"},
         .options = withClientOptions({flowOption()}),
         .run = runShowFlow},
        flowAction("enable", "Let a flow run", &Flows::setEnabled, true),
        flowAction("disable", "Stop a flow: cancel its runs and abandon their messages", &Flows::setEnabled, false),
        flowAction("poll", "Look for messages now, instead of after the poll or retry interval", &Flows::pollNow),
        {.name = "url",
         .summary = "Print the signed URL of a flow's request trigger",
         .examples = {"curl \"$(busbar flows url orders-in)\" -d '{\"id\":7}'"},
         .options = withClientOptions({flowOption()}),
         .run = runFlowUrl},
        flowAction("regenerate-key", "Invalidate a flow's trigger URL and its pending callback URLs",
                   &Flows::regenerateKey),
        {.name = "remove",
         .summary = "Delete a flow and its history",
         .examples = {"busbar flows remove orders-in"},
         .options = withClientOptions({flowOption(), discardKeptOption()}),
         .run = runRemoveFlow},
    };
    std::ranges::move(flowRunCommands(), std::back_inserter(subcommands));
    return {
        .name = "flows",
        .summary = "Manage flows, the broker's built-in consumers, and their runs",
        .details = "Only for the broker's owner: the user whose data folder it runs on, or whoever has a secret key.",
        .examples = {"busbar flows template call-endpoint > flow.json", "busbar flows save flow.json --enable"},
        .options = withClientOptions({}),
        .run = runListFlows,
        .subcommands = std::move(subcommands),
    };
}

} // namespace busbar::cli
