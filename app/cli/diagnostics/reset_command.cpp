#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "client/diagnostics.h"

namespace busbar::cli {
namespace {

ExitStatus runReset(const Arguments& arguments)
{
    const auto count = BrokerConnection(arguments).ask<qint64>(&client::Diagnostics::reset);
    printAnswer(arguments, {{"count", count}},
                QString("Emptied every entity, deleting %1.").arg(counted(count, "message")));
    return ExitStatus::Success;
}

} // namespace

Command resetCommand()
{
    return {
        .name = "reset",
        .summary = "Empty every entity, and keep the topology",
        .details = "Messages, locks, schedules, session states, duplicate history and the trace go, in one step.\n"
                   "The clock and the faults stay as they are.",
        .examples = {"busbar reset"},
        .options = withClientOptions({}),
        .run = runReset,
    };
}

} // namespace busbar::cli
