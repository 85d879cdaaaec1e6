#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/topology/plan_printer.h"
#include "cli/topology/topology_file.h"
#include "topology/export.h"

#include <QFileInfo>

namespace busbar::cli {
namespace {

QString writableFormats()
{
    QStringList keys;
    for (const topology::FormatInfo& info : topology::formats) {
        if (info.fileName) {
            keys += info.key;
        }
    }
    return keys.join(", ");
}

topology::Format formatNamed(const QString& key)
{
    for (const topology::FormatInfo& info : topology::formats) {
        if (info.fileName && key.compare(info.key, Qt::CaseInsensitive) == 0) {
            return info.format;
        }
    }
    throw Error(ErrorKind::InvalidArgument, QString("'%1' is not one of %2.").arg(key, writableFormats()));
}

topology::Format formatOfFile(const QString& path)
{
    const QString name = QFileInfo(path).fileName();
    for (const topology::FormatInfo& info : topology::formats) {
        const QString usual = info.fileName;
        const QString suffix = usual.section(u'.', -1);
        if (!usual.isEmpty() && (suffix == "json" ? name.compare(usual, Qt::CaseInsensitive) == 0
                                                  : name.endsWith(u'.' + suffix, Qt::CaseInsensitive))) {
            return info.format;
        }
    }
    return topology::Format::Busbar;
}

Option partialOption()
{
    return {"--partial", {}, "Go on although a rule cannot be carried, and leave it out"};
}

std::vector<Option> withOutputOptions(std::vector<Option> options)
{
    options.push_back({"--format", "FORMAT", writableFormats() + " (default: by the file's name, else busbar)"});
    options.push_back(partialOption());
    return options;
}

void reportLosses(const QStringList& notes, const QStringList& gaps, bool mayGoOn)
{
    std::ranges::for_each(notes, printWarning);
    if (!gaps.isEmpty() && !mayGoOn) {
        throw Error(ErrorKind::NotAllowed, "Messages would be routed otherwise there, so nothing was done. To go on "
                                           "without these, pass --partial.\n" +
                                               gaps.join(u'\n'));
    }
    std::ranges::for_each(gaps, printWarning);
}

/// Reads the options first, so that bad usage shows before any work.
void writeTopology(const Arguments& arguments, const QString& pathOption, const std::function<Topology()>& source)
{
    const QString path = arguments.read(pathOption, someText).value_or("-");
    const topology::Format format = arguments.read("--format", formatNamed).value_or(formatOfFile(path));
    const topology::Export exported = topology::exportAs(source(), format);
    reportLosses(exported.notes, exported.gaps, arguments.has("--partial"));
    writeFile(path, exported.text);
    if (path != "-") {
        printNote(QString("Exported the topology to %1 (%2).").arg(path, topology::infoOf(format).label));
    }
}

client::Snapshot snapshotOf(BrokerConnection& broker)
{
    return broker.wait<client::Snapshot>([&](const auto& reply) { client::takeSnapshot(broker.space(), reply); });
}

ExitStatus runExport(const Arguments& arguments)
{
    writeTopology(arguments, "FILE", [&] {
        BrokerConnection broker(arguments);
        const client::Snapshot snapshot = snapshotOf(broker);
        std::ranges::for_each(snapshot.warnings, printWarning);
        return snapshot.contents;
    });
    return ExitStatus::Success;
}

ExitStatus runConvert(const Arguments& arguments)
{
    writeTopology(arguments, "OUTPUT", [&] { return readTopologyFile(arguments.text("FILE"), arguments).topology; });
    return ExitStatus::Success;
}

void printPlan(const Arguments& arguments, const topology::Plan& plan, const client::Snapshot& target)
{
    if (arguments.has("--json")) {
        printJsonLine(planAsJson(plan, target));
    } else {
        printLine(planAsText(plan, target));
    }
}

ExitStatus runDiff(const Arguments& arguments)
{
    arguments.allowOneOf({"OTHER", "--connection", "--data"});
    topology::Import wanted = readTopologyFile(arguments.text("FILE"), arguments);
    client::Snapshot current;
    if (arguments.has("OTHER")) {
        current.contents = std::exchange(wanted, readTopologyFile(arguments.text("OTHER"), arguments)).topology;
    } else {
        BrokerConnection broker(arguments);
        current = snapshotOf(broker);
    }
    const client::Proposal proposal = client::propose(wanted, current, true);
    reportLosses(proposal.notes, proposal.gaps, true);
    printPlan(arguments, proposal.plan, current);
    return proposal.plan.isEmpty() ? ExitStatus::Success : ExitStatus::Failure;
}

ExitStatus runApply(const Arguments& arguments)
{
    const topology::Import wanted = readTopologyFile(arguments.text("FILE"), arguments);
    BrokerConnection broker(arguments);
    const client::Snapshot current = snapshotOf(broker);
    const client::Proposal proposal = client::propose(wanted, current, arguments.has("--prune"));
    reportLosses(proposal.notes, proposal.gaps, arguments.has("--partial"));
    printPlan(arguments, proposal.plan, current);
    proposal.plan.requirePossible();
    if (arguments.has("--dry-run") || proposal.plan.isEmpty()) {
        printNote("Nothing was changed.");
        return ExitStatus::Success;
    }
    const auto start =
        arguments.has("--enable-flows") ? client::FlowStart::AsInTopology : client::FlowStart::LeaveDisabled;
    const auto warnings = broker.wait<QStringList>(
        [&](const auto& reply) { client::applyPlan(broker.space(), proposal.plan, start, reply); });
    std::ranges::for_each(warnings, printWarning);
    printNote("Applied.");
    return ExitStatus::Success;
}

ExitStatus runSchema(const Arguments&)
{
    writeOutput(topology::jsonSchema());
    return ExitStatus::Success;
}

} // namespace

Command topologyCommand()
{
    const Option file{
        "FILE", {}, "Busbar's JSON, Config.json, an ARM template or Service Bus Explorer's XML", Option::Use::Required};
    const QString outputHelp = "The file to write or replace (default: standard output)";
    const Command exporting{
        .name = "export",
        .summary = "Write a broker's entities, rules and flows to a file",
        .details = "The order is stable, and no key or message is included. Warnings say what the format cannot carry.",
        .examples = {"busbar topology export topology.json", "busbar topology export main.bicep"},
        .options = withClientOptions(withOutputOptions({{"FILE", {}, outputHelp}})),
        .run = runExport,
    };
    const Command converting{
        .name = "convert",
        .summary = "Write a topology file in another format, with no broker",
        .examples = {"busbar topology convert azuredeploy.json Config.json --parameters dev.parameters.json"},
        .options = withTopologyFileOptions(withOutputOptions({file, {"OUTPUT", {}, outputHelp}})),
        .run = runConvert,
    };
    const Command comparing{
        .name = "diff",
        .summary = "Show how a broker differs from a file, or one file from another",
        .details = "With one file, shows what 'apply --prune' would do. With two, shows what makes the first into the "
                   "second.\n"
                   "The exit status is 1 if there is a difference.",
        .examples = {"busbar topology diff topology.json"},
        .options =
            withClientOptions(withTopologyFileOptions({file, {"OTHER", {}, "A second file, in place of the broker"}})),
        .run = runDiff,
    };
    const Command applying{
        .name = "apply",
        .summary = "Make a broker match a file, showing the plan",
        .details = "Creates and updates what the file lists. Messages and other entities are kept, unless --prune says "
                   "otherwise.",
        .examples = {"busbar topology apply topology.json --dry-run"},
        .options = withClientOptions(withTopologyFileOptions({
            file,
            {"--dry-run", {}, "Show the plan and change nothing"},
            {"--prune", {}, "Delete what the file does not list, with its messages"},
            {"--enable-flows", {}, "Start the new and changed flows that the file has enabled"},
            partialOption(),
        })),
        .run = runApply,
    };
    const Command schema{.name = "schema",
                         .summary = "Print the JSON Schema of Busbar's JSON",
                         .examples = {"busbar topology schema > topology.schema.json"},
                         .run = runSchema};
    return {.name = "topology",
            .summary = "Export, convert, compare and apply topologies",
            .examples = {"busbar topology apply Config.json", "busbar topology export main.bicep"},
            .subcommands = {exporting, converting, comparing, applying, schema}};
}

} // namespace busbar::cli
