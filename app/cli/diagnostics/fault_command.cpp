#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "client/diagnostics.h"

namespace busbar::cli {
namespace {

using client::Diagnostics;

/// `0.25` or `25%`
double readShare(const QString& text)
{
    bool isNumber = false;
    const double share = text.endsWith('%') ? text.chopped(1).toDouble(&isNumber) / 100 : text.toDouble(&isNumber);
    if (isNumber && share > 0 && share <= 1) {
        return share;
    }
    throw UsageError(QString("'%1' is not a share such as 0.25 or 25%.").arg(text));
}

QStringList faultRow(const Fault& fault)
{
    QStringList calls;
    std::ranges::transform(fault.calls, std::back_inserter(calls), wordFor<FaultCall>);
    return {QString::number(fault.id),
            wordFor(fault.kind) + (fault.kind == FaultKind::Latency ? ' ' + formatDuration(fault.delay) : QString()),
            fault.entity ? fault.entity->path() : "(all)",
            calls.isEmpty() ? "(all)" : calls.join(", "),
            QString::number(fault.share * 100) + '%',
            QString::number(fault.strikes) + (fault.count ? QString(" of %1").arg(*fault.count) : QString())};
}

ExitStatus printFaults(const Arguments& arguments, const std::vector<Fault>& faults)
{
    printList(arguments, faults, {"ID", "FAULT", "ENTITY", "CALLS", "SHARE", "STRUCK"}, faultRow,
              "There are no faults.");
    return ExitStatus::Success;
}

ExitStatus runListFaults(const Arguments& arguments)
{
    return printFaults(arguments, BrokerConnection(arguments).ask<std::vector<Fault>>(&Diagnostics::faults));
}

ExitStatus runAddFault(const Arguments& arguments)
{
    const Fault fault{
        .entity = arguments.has("ENTITY") ? std::optional(entityOf(arguments)) : std::nullopt,
        .kind = *arguments.read("KIND", named<FaultKind>),
        .calls = arguments.readAll("--on", named<FaultCall>),
        .count = arguments.read("--count", wholeNumber(1, std::numeric_limits<qint64>::max())),
        .share = arguments.read("--share", readShare).value_or(1),
        .delay = arguments.read("--delay", parseDuration).value_or(Duration::zero()),
    };
    if (arguments.has("--delay") != (fault.kind == FaultKind::Latency)) {
        throw UsageError("latency needs --delay, and no other fault takes it.");
    }
    return printFaults(arguments, {BrokerConnection(arguments).ask<Fault>(&Diagnostics::addFault, fault)});
}

ExitStatus runRemoveFault(const Arguments& arguments)
{
    const qint64 id = *arguments.read("ID", wholeNumber(1, std::numeric_limits<qint64>::max()));
    BrokerConnection(arguments).ask(&Diagnostics::removeFault, id);
    printAnswer(arguments, Json::object(), QString("Removed fault %1.").arg(id));
    return ExitStatus::Success;
}

ExitStatus runClearFaults(const Arguments& arguments)
{
    BrokerConnection(arguments).ask(&Diagnostics::clearFaults);
    printAnswer(arguments, Json::object(), "Removed every fault.");
    return ExitStatus::Success;
}

} // namespace

Command faultCommand()
{
    const Command list{
        .name = "list",
        .summary = "Show the faults and how often each has struck (the default)",
        .examples = {"busbar fault list"},
        .options = withClientOptions({}),
        .run = runListFaults,
    };
    const Command add{
        .name = "add",
        .summary = "Make clients' calls fail or wait",
        .details = "Faults strike SDK, REST and PubSub clients, and end with the broker's process.",
        .examples = {"busbar fault add server-busy orders --on send --count 3",
                     "busbar fault add latency invoices --delay 2s --share 25%"},
        .options = withClientOptions({
            {"KIND", {}, "server-busy, lock-lost, latency or drop-connection", Option::Use::Required},
            {"ENTITY", {}, "A queue, a subscription, or a topic with its subscriptions (default: all)"},
            {"--on", "CALL", "Only these calls: send, receive or settle (default: all)", Option::Use::Repeated},
            {"--count", "N", "Strike this many times (default: until it is removed)", Option::Use::Optional, "-n"},
            {"--share", "SHARE", "Strike this share of the calls, evenly spread (default: 100%)"},
            {"--delay", "DURATION", "For latency: how late the answer comes"},
        }),
        .run = runAddFault,
    };
    const Command remove{
        .name = "remove",
        .summary = "Remove one fault",
        .examples = {"busbar fault remove 1"},
        .options = withClientOptions({{"ID", {}, "From 'busbar fault list'", Option::Use::Required}}),
        .run = runRemoveFault,
    };
    const Command clear{.name = "clear",
                        .summary = "Remove every fault",
                        .examples = {"busbar fault clear"},
                        .options = list.options,
                        .run = runClearFaults};
    return {
        .name = "fault",
        .summary = "Inject faults: server busy, lock lost, latency, a dropped connection",
        .examples = {"busbar fault add server-busy orders --count 3", "busbar fault clear"},
        .options = list.options,
        .run = list.run,
        .subcommands = {list, add, remove, clear},
    };
}

} // namespace busbar::cli
