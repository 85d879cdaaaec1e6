#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "client/diagnostics.h"

namespace busbar::cli {
namespace {

using client::Diagnostics;

ExitStatus reportClock(const Arguments& arguments, const ClockState& clock)
{
    const QString distance = formatDuration(std::chrono::abs(clock.offset));
    QString relation = distance + (clock.offset > Duration::zero() ? " ahead of" : " behind");
    if (clock.offset == Duration::zero()) {
        relation = "the same as";
    }
    printAnswer(arguments, toJson(clock),
                QString("%1, %2%3 the wall clock.").arg(isoTime(clock.now), clock.paused ? "paused, " : "", relation));
    return ExitStatus::Success;
}

ExitStatus runShowClock(const Arguments& arguments)
{
    return reportClock(arguments, BrokerConnection(arguments).ask<ClockState>(&Diagnostics::clock));
}

ExitStatus runPauseClock(bool paused, const Arguments& arguments)
{
    return reportClock(arguments, BrokerConnection(arguments).ask<ClockState>(&Diagnostics::setClockPaused, paused));
}

QStringList expiriesRow(const Expiries& expiries)
{
    QStringList effects;
    const auto add = [&](qint64 count, const QString& noun, const QString& effect) {
        if (count > 0) {
            effects += counted(count, noun) + ' ' + effect;
        }
    };
    add(expiries.locks, "lock", "lost");
    add(expiries.sessionLocks, "session lock", "lost");
    add(expiries.scheduledDue, "scheduled message", "due");
    add(expiries.expiredAndDropped, "message", "expired and dropped");
    add(expiries.expiredAndDeadLettered, "message", "expired and dead-lettered");
    if (expiries.deletedAsIdle) {
        effects += "deleted as idle";
    }
    return {expiries.entity.path(), effects.join(", ")};
}

ExitStatus runAdvanceClock(const Arguments& arguments)
{
    const Duration amount = *arguments.read("DURATION", parseDuration);
    BrokerConnection broker(arguments);
    if (arguments.has("--dry-run")) {
        printList(arguments, broker.ask<std::vector<Expiries>>(&Diagnostics::previewAdvance, amount),
                  {"ENTITY", "WOULD HAVE"}, expiriesRow, "Nothing would expire or fall due.");
        return ExitStatus::Success;
    }
    broker.ask<Duration>(&client::Namespace::advanceClock, amount);
    return reportClock(arguments, broker.ask<ClockState>(&Diagnostics::clock));
}

} // namespace

Command clockCommand()
{
    const Command show{
        .name = "show",
        .summary = "Show the broker's time (the default)",
        .examples = {"busbar clock show --json"},
        .options = withClientOptions({}),
        .run = runShowClock,
    };
    const Command advance{
        .name = "advance",
        .summary = "Move the broker's clock forward",
        .details = "Everything stored ages at once: locks and messages expire, and scheduled messages arrive.\n"
                   "It cannot be undone. Times that SDKs see stay on the wall clock.",
        .examples = {"busbar clock advance 90d"},
        .options = withClientOptions({{"DURATION", {}, "Such as 30s, 1h30min or 14d", Option::Use::Required},
                                      {"--dry-run", {}, "Say what would expire, and change nothing"}}),
        .run = runAdvanceClock,
    };
    const Command pause{
        .name = "pause",
        .summary = "Stop the clock, so that no lock or message expires",
        .details = "Locks then outlast a breakpoint. A paused clock can still be advanced.",
        .examples = {"busbar clock pause"},
        .options = show.options,
        .run = std::bind_front(runPauseClock, true),
    };
    const Command resume{
        .name = "resume",
        .summary = "Let the clock run on from where it stopped",
        .examples = {"busbar clock resume"},
        .options = show.options,
        .run = std::bind_front(runPauseClock, false),
    };
    return {
        .name = "clock",
        .summary = "Show, advance or pause the broker's clock",
        .examples = {"busbar clock", "busbar clock advance 90d"},
        .options = show.options,
        .run = show.run,
        .subcommands = {show, advance, pause, resume},
    };
}

} // namespace busbar::cli
