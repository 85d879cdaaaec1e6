#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/message_printer.h"
#include "cli/messages/selection_options.h"
#include "client/message_tools.h"

namespace busbar::cli {
namespace {

using client::MessageTools;

ExitStatus runSearch(const Arguments& arguments)
{
    arguments.allowOneOf({"--count", "--all", "--total"});
    const Address source = selectedSourceOf(arguments);
    const bool onlyCounts = arguments.has("--total");
    const qint64 wanted = wantedCount(arguments, 10);
    SearchRequest request{selectionOf(arguments)};
    MessagePrinter printer(arguments);
    BrokerConnection broker(arguments);

    SearchSlice total;
    do {
        request.count = onlyCounts ? 0 : wanted - printer.printed();
        const auto slice = broker.ask<SearchSlice>(&MessageTools::search, source, request);
        for (const BrowsedMessage& message : slice.messages) {
            printer.print(message.received, message.lockedUntil);
        }
        total.matches += slice.matches;
        total.firstFilterFailure = total.filterFailures == 0 ? slice.firstFilterFailure : total.firstFilterFailure;
        total.filterFailures += slice.filterFailures;
        request.rest = slice.progress.rest;
    } while (request.rest && printer.printed() < wanted);

    if (total.filterFailures > 0) {
        printWarning(QString("The filter failed on %1. The first failure: %2")
                         .arg(counted(total.filterFailures, "message"), oneLine(total.firstFilterFailure)));
    }
    if (onlyCounts) {
        printAnswer(arguments, {{"count", total.matches}}, QString::number(total.matches));
    } else if (request.rest && !arguments.has("--count")) {
        printNote("More may follow: add --all.");
    } else if (total.matches == 0 && !arguments.has("--json")) {
        printNote(QString("No message in %1 matches.").arg(source.path()));
        broker.noteIfTopic(source);
    }
    return ExitStatus::Success;
}

ExitStatus runDeadLetterGroups(const Arguments& arguments)
{
    const Address source = entityOf(arguments);
    BrokerConnection broker(arguments);
    const auto groups = broker.ask<std::vector<DeadLetterGroup>>(&MessageTools::deadLetterGroups, source);
    printList(
        arguments, groups, {"COUNT", "REASON", "DESCRIPTION OF THE OLDEST"},
        [](const DeadLetterGroup& group) {
            return QStringList{QString::number(group.count), group.reason, group.description};
        },
        QString("%1 has no dead letters.").arg(source.entity().path()));
    if (groups.empty()) {
        broker.noteIfTopic(source);
    }
    return ExitStatus::Success;
}

} // namespace

Command searchCommand()
{
    return {
        .name = "search",
        .summary = "Find messages by text or a SQL filter, without locking them",
        .details = "With --json, each message is one line.",
        .examples = {"busbar search invoices --text 4711",
                     "busbar search invoices --dead-letters --filter \"region = 'EU' AND total > 100\" --total"},
        .options = withClientOptions(joined({
            {entityOption("A queue or subscription; a topic, for its scheduled messages"), deadLettersOption(),
             reasonOption()},
            conditionOptions(),
            {{"--count", "N", "At most this many (default: 10)", Option::Use::Optional, "-n"},
             {"--all", {}, "Every match"},
             {"--total", {}, "Print only how many match"},
             MessagePrinter::bodyOption()},
        })),
        .run = runSearch,
    };
}

Command deadLettersCommand()
{
    return {
        .name = "dead-letters",
        .summary = "Count dead letters by reason",
        .details = "'busbar search', 'resubmit' and 'messages' take a reason from this list as --reason.",
        .examples = {"busbar dead-letters orders/subscriptions/billing"},
        .options = withClientOptions({entityOption("A queue or subscription")}),
        .run = runDeadLetterGroups,
    };
}

} // namespace busbar::cli
