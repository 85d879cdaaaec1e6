#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/message_options.h"
#include "cli/messages/send_totals.h"

namespace busbar::cli {
namespace {

Message messageOf(const Arguments& arguments)
{
    arguments.allowOneOf({"BODY", "--file"});
    arguments.allowOneOf({"--schedule", "--delay"});

    const std::optional<QString> path = arguments.read("--template", someText);
    Message message = messageFieldsOf(arguments, path ? messageInFile(*path) : Message());
    if (arguments.has("--ttl")) {
        message.timeToLive = arguments.read("--ttl", parseDuration);
    }
    if (arguments.has("--schedule")) {
        message.scheduledEnqueueTime = arguments.read("--schedule", parseTime);
    }
    if (const std::optional<Duration> delay = arguments.read("--delay", parseDuration)) {
        message.scheduledEnqueueTime = std::min(wallTime() + *delay, latestTime);
    }
    if (arguments.has("--file")) {
        message.body = Body::fromData(readInput(arguments.text("--file")));
    } else if (arguments.has("BODY") || !path) {
        message.body = Body::fromData(arguments.text("BODY").toUtf8());
    }
    return message;
}

ExitStatus runSend(const Arguments& arguments)
{
    const Address target = entityOf(arguments);
    const Message message = messageOf(arguments);
    noteNumbersGivenAsText(arguments);
    if (const std::optional<qint64> count = arguments.read("--repeat", wholeNumber(1, 1'000'000'000))) {
        return sendAndPrintTotals(arguments, target, [&](auto& space, auto& job, const auto& reply) {
            client::sendCopies(space, target, message, *count, job, reply);
        });
    }
    const auto report = BrokerConnection(arguments).ask<client::SendReport>(&client::Namespace::sendAndReport, target,
                                                                            std::vector{message});
    const qint64 sequenceNumber =
        report.sequenceNumbers.empty() ? 0 : report.sequenceNumbers.front(); // Azure tells none.
    if (arguments.has("--json")) {
        printJsonLine({{"sequenceNumber", sequenceNumber},
                       {"unmatched", report.unmatched > 0},
                       {"dropped", report.dropped > 0},
                       {"duplicate", report.duplicates > 0}});
        return ExitStatus::Success;
    }
    if (report.duplicates > 0) {
        printWarning(QString("%1 dropped it as a duplicate, as Azure does.").arg(target.path()));
        return ExitStatus::Success;
    }
    const bool isScheduled = message.scheduledEnqueueTime > wallTime();
    printLine(QString("Sent %1 to %2%3.")
                  .arg(sequenceNumber > 0 ? QString("message %1").arg(sequenceNumber) : "a message", target.path(),
                       isScheduled ? ", scheduled for " + isoTime(*message.scheduledEnqueueTime) : QString()));
    if (report.dropped > 0) {
        printWarning("No subscription's rules matched, so the topic dropped it, as Azure does.");
    } else if (report.unmatched > 0) {
        printNote("No subscription's rules matched, so it went to the topic's catch-all.");
    }
    return ExitStatus::Success;
}

} // namespace

Command sendCommand()
{
    std::vector<Option> options{
        entityOption("A queue or topic"),
        {"BODY", {}, "The body, as text (default: empty)"},
        {"--file", "FILE", "Take the body from a file; - is standard input", Option::Use::Optional, "-f"},
        {"--template", "FILE", "Start from the message in this JSON file"},
        {"--repeat", "N", "Send it this many times; a message id gets -1, -2 and so on"},
    };
    std::ranges::move(messageFieldOptions(), std::back_inserter(options));
    options.push_back({"--ttl", "DURATION", "Its time to live, such as 30s or 14d (default: the entity's)"});
    options.push_back({"--schedule", "TIME", "Enqueue it at an ISO 8601 time; UTC if it names no zone"});
    options.push_back({"--delay", "DURATION", "Enqueue it after this long"});
    return {
        .name = "send",
        .summary = "Send a message",
        .details = "Types: " + valueTypeNames().join(", ") + '.',
        .examples = {"busbar send orders '{\"id\": 7}' -p region=EU -p total:int64=250",
                     "busbar send invoices --file invoice.xml --session customer-1 --delay 10min"},
        .options = withClientOptions(options),
        .run = runSend,
    };
}

} // namespace busbar::cli
