#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/message_printer.h"

namespace busbar::cli {
namespace {

using client::Namespace;
using Messages = std::vector<ReceivedMessage>;

constexpr qint64 unlimited = std::numeric_limits<qint64>::max();
constexpr qint64 pageSize = 100;

int nextPage(qint64 wanted, const MessagePrinter& printer)
{
    return static_cast<int>(std::min(pageSize, wanted - printer.printed()));
}

ExitStatus runPeek(const Arguments& arguments)
{
    const Address source = sourceOf(arguments);
    const qint64 wanted = wantedCount(arguments, 10);
    qint64 from = arguments.read("--from", wholeNumber(0, unlimited)).value_or(0);
    MessagePrinter printer(arguments);
    BrokerConnection broker(arguments);

    while (printer.printed() < wanted) {
        const auto page = broker.ask<Messages>(&Namespace::peek, source, from, nextPage(wanted, printer));
        if (page.empty()) {
            break;
        }
        for (const ReceivedMessage& message : page) {
            printer.print(message);
        }
        from = page.back().stamp.sequenceNumber + 1;
    }

    const bool stoppedByDefault = printer.printed() == wanted && !arguments.has("--count");
    if (stoppedByDefault && !broker.ask<Messages>(&Namespace::peek, source, from, 1).empty()) {
        printNote(QString("More follow: add --all, or --from %1.").arg(from));
    } else if (printer.printed() == 0 && !arguments.has("--json")) {
        printNote(QString("No messages in %1.").arg(source.path()));
        broker.noteIfTopic(source);
    }
    return ExitStatus::Success;
}

/// Removes only what was printed. Should this program die in between, the locks expire and the messages return.
void printAndComplete(BrokerConnection& broker, const Address& source, const Messages& page, MessagePrinter& printer)
{
    std::vector<QUuid> printed;
    std::vector<QUuid> unprinted;
    std::optional<Error> failure;
    for (const ReceivedMessage& message : page) {
        try {
            if (!failure) {
                printer.print(message);
            }
        } catch (const Error& error) {
            failure = error;
        }
        (failure ? unprinted : printed).push_back(message.stamp.lock->token);
    }

    try {
        broker.ask(&Namespace::complete, source, printed);
    } catch (const Error& error) {
        throw error.within("Messages were printed but may be delivered again");
    }
    if (failure) {
        broker.ask(&Namespace::release, source, unprinted);
        throw Error(failure->kind(), failure->message() + " What was not printed stays in " + source.path() + '.');
    }
}

ExitStatus runReceive(const Arguments& arguments)
{
    arguments.allowOneOf({"--session", "--any-session"});
    const Address source = sourceOf(arguments);
    const qint64 wanted = wantedCount(arguments, 1);
    const Duration wait = arguments.read("--wait", parseDuration).value_or(Duration::zero());
    const std::optional<QString> session = arguments.read("--session", someText);
    MessagePrinter printer(arguments);
    BrokerConnection broker(arguments);

    // A long wait is made of short ones, so that a broker that has silently gone is noticed.
    Duration waitLeft = wait;
    while (printer.printed() < wanted) {
        const int count = nextPage(wanted, printer);
        const Duration poll = std::min<Duration>(waitLeft, std::chrono::minutes(1));
        const auto page = session || arguments.has("--any-session")
                              ? broker.ask<Messages>(&Namespace::receiveFromSession, source, session, count, poll)
                              : broker.ask<Messages>(&Namespace::receive, source, count, poll);
        if (!page.empty()) {
            printAndComplete(broker, source, page, printer);
            waitLeft = wait;
        } else if (waitLeft -= poll; waitLeft <= Duration::zero()) {
            break;
        }
    }
    if (printer.printed() == 0 && !arguments.has("--json")) {
        printNote(QString("No messages to receive from %1.").arg(source.path()));
    }
    return ExitStatus::Success;
}

} // namespace

Command peekCommand()
{
    return {
        .name = "peek",
        .summary = "Show messages without locking or removing them",
        .details = "With --json, each message is one line.",
        .examples = {"busbar peek orders/subscriptions/billing --dead-letters",
                     "busbar peek invoices --from 42 --count 1 --body > invoice.xml"},
        .options = withClientOptions({
            entityOption("A queue or subscription; a topic, for its scheduled messages"),
            deadLettersOption(),
            {"--count", "N", "At most this many (default: 10)", Option::Use::Optional, "-n"},
            {"--all", {}, "Every message"},
            {"--from", "NUMBER", "Start at this sequence number"},
            MessagePrinter::bodyOption(),
        }),
        .run = runPeek,
    };
}

Command receiveCommand()
{
    return {
        .name = "receive",
        .summary = "Print messages and remove them",
        .details = "A message is removed only after it has been printed. With --json, each message is one line.",
        .examples = {"busbar receive invoices --wait 30s",
                     "busbar receive orders/subscriptions/billing --all --json > billing.jsonl"},
        .options = withClientOptions({
            entityOption("A queue or subscription"),
            deadLettersOption(),
            {"--count", "N", "At most this many (default: 1)", Option::Use::Optional, "-n"},
            {"--all", {}, "Until there are no more"},
            {"--wait", "DURATION", "Wait this long for each message; 'never' never gives up (default: 0s)"},
            {"--session", "ID", "From this session"},
            {"--any-session", {}, "From whichever sessions are free"},
            MessagePrinter::bodyOption(),
        }),
        .run = runReceive,
    };
}

} // namespace busbar::cli
