#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace busbar::cli {
namespace {

ExitStatus reportClock(const Arguments& arguments, Duration offset)
{
    const Time now = wallTime() + offset;
    if (arguments.has("--json")) {
        printJsonLine({{"now", toJson(now)}, {"offset", toJson(offset)}});
    } else {
        printLine(isoTime(now) + (offset == Duration::zero()
                                      ? ", the same as the wall clock."
                                      : QString(", %1 ahead of the wall clock.").arg(formatDuration(offset))));
    }
    return ExitStatus::Success;
}

ExitStatus runShowClock(const Arguments& arguments)
{
    const auto info = BrokerConnection(arguments).ask<client::NamespaceInfo>(&client::Namespace::info);
    return reportClock(arguments, info.clockOffset);
}

ExitStatus runAdvanceClock(const Arguments& arguments)
{
    const Duration amount = *arguments.read("DURATION", parseDuration);
    return reportClock(arguments, BrokerConnection(arguments).ask<Duration>(&client::Namespace::advanceClock, amount));
}

} // namespace

Command clockCommand()
{
    const Command show{
        .name = "show",
        .summary = "Show the broker's time (the default)",
        .options = withClientOptions({}),
        .run = runShowClock,
    };
    const Command advance{
        .name = "advance",
        .summary = "Move the broker's clock forward",
        .details = "Everything stored ages at once: locks and messages expire, and scheduled messages arrive.\n"
                   "It cannot be undone. Times that SDKs see stay on the wall clock.\n\n"
                   "Example:\n"
                   "  busbar clock advance 90d",
        .options = withClientOptions({{"DURATION", {}, "Such as 30s, 1h30min or 14d", Option::Use::Required}}),
        .run = runAdvanceClock,
    };
    return {
        .name = "clock",
        .summary = "Show or advance the broker's clock",
        .options = show.options,
        .run = show.run,
        .subcommands = {show, advance},
    };
}

} // namespace busbar::cli
