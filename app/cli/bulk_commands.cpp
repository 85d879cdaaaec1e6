#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace busbar::cli {
namespace {

ExitStatus reportCount(const Arguments& arguments, qint64 count, const QString& sentence)
{
    if (arguments.has("--json")) {
        printJsonLine({{"count", count}});
    } else {
        printLine(sentence);
    }
    return ExitStatus::Success;
}

ExitStatus runResubmit(const Arguments& arguments)
{
    const Address entity = entityOf(arguments);
    if (arguments.has("NUMBER") == arguments.has("--all")) {
        throw UsageError("Give either the dead letters' sequence numbers or --all.");
    }
    std::optional<std::vector<qint64>> numbers;
    if (arguments.has("NUMBER")) {
        numbers = arguments.readAll("NUMBER", wholeNumber(1, std::numeric_limits<qint64>::max()));
    }
    const auto count = BrokerConnection(arguments).ask<qint64>(&client::Namespace::resubmit, entity, numbers);
    return reportCount(arguments, count,
                       QString("Resubmitted %1 to %2.").arg(counted(count, "dead letter"), entity.entity().path()));
}

ExitStatus runPurge(const Arguments& arguments)
{
    const Address source = sourceOf(arguments);
    const auto count = BrokerConnection(arguments).ask<qint64>(&client::Namespace::purge, source);
    return reportCount(arguments, count, QString("Deleted %1 from %2.").arg(counted(count, "message"), source.path()));
}

} // namespace

Command resubmitCommand()
{
    return {
        .name = "resubmit",
        .summary = "Put dead letters back on their queue or subscription",
        .details = "Rules and duplicate detection do not run again, and no other subscription gets a copy.\n"
                   "'busbar peek ENTITY --dead-letters' shows the numbers.\n\n"
                   "Examples:\n"
                   "  busbar resubmit orders/subscriptions/billing --all\n"
                   "  busbar resubmit invoices 12 15",
        .options = withClientOptions({
            entityOption("A queue or subscription"),
            {"NUMBER", {}, "The sequence number of a dead letter", Option::Use::Repeated},
            {"--all", {}, "Every dead letter that is not locked"},
        }),
        .run = runResubmit,
    };
}

Command purgeCommand()
{
    return {
        .name = "purge",
        .summary = "Delete the messages of a queue or subscription",
        .details = "As on Azure, locked, deferred and scheduled messages stay.\n\n"
                   "Example:\n"
                   "  busbar purge orders/subscriptions/billing --dead-letters",
        .options = withClientOptions({entityOption("A queue or subscription"), deadLettersOption()}),
        .run = runPurge,
    };
}

} // namespace busbar::cli
