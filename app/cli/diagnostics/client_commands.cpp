#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "client/diagnostics.h"

namespace busbar::cli {
namespace {

using client::Diagnostics;

QStringList linkRow(const LinkInfo& link)
{
    QStringList notes{counted(link.messages, "transfer")};
    if (link.role == LinkRole::Receiver) {
        notes += QString("credit %1").arg(link.credit);
        notes += link.receivesAndDeletes ? "receive-and-delete" : "peek-lock";
    }
    if (link.sessionId) {
        notes += "session " + *link.sessionId;
    }
    return {wordFor(link.role), link.entity.path(), notes.join(", ")};
}

ExitStatus runClients(const Arguments& arguments)
{
    const auto clients = BrokerConnection(arguments).ask<std::vector<ClientInfo>>(&Diagnostics::clients);
    for (const ClientInfo& client : clients) {
        printAnswer(
            arguments, toJson(client),
            QString("%1, %2, since %3").arg(oneLine(client.name), client.transport, isoTime(client.connectedAt)));
        if (!arguments.has("--json")) {
            Table links;
            std::ranges::transform(client.links, std::back_inserter(links), linkRow);
            printTable(links, "  ");
        }
    }
    if (clients.empty() && !arguments.has("--json")) {
        printNote("No AMQP client is connected.");
    }
    return ExitStatus::Success;
}

QStringList requestRow(const HttpRecord& record)
{
    return {QString::number(record.id),
            isoTime(record.time),
            record.status == 0 ? "-" : QString::number(record.status),
            formatDuration(record.duration),
            record.method,
            record.target};
}

ExitStatus runRequests(const Arguments& arguments)
{
    arguments.allowOneOf({"--curl", "--count"});
    arguments.allowOneOf({"--curl", "--json"});
    const std::optional<qint64> id = arguments.read("--curl", wholeNumber(1, std::numeric_limits<qint64>::max()));
    const qint64 count = arguments.read("--count", wholeNumber(1, 1000)).value_or(20);
    auto records =
        BrokerConnection(arguments).ask<std::vector<HttpRecord>>(&Diagnostics::httpRequests, id.value_or(1) - 1);
    if (!id) {
        records.erase(records.begin(), records.end() - std::min<qint64>(count, std::ssize(records)));
        printList(arguments, records, {"ID", "TIME", "STATUS", "TOOK", "METHOD", "TARGET"}, requestRow,
                  "The broker has had no HTTP requests.");
    } else if (!records.empty() && records.front().id == *id) {
        printLine(curlCommand(records.front()));
    } else {
        throw Error(ErrorKind::InvalidArgument, QString("The log holds no request %1.").arg(*id));
    }
    return ExitStatus::Success;
}

} // namespace

Command clientsCommand()
{
    return {
        .name = "clients",
        .summary = "Show the connected AMQP clients and their links",
        .details = "A receiver's credit is how many more messages it has asked for: at 0 it gets none.",
        .examples = {"busbar clients"},
        .options = withClientOptions({}),
        .run = runClients,
    };
}

Command requestsCommand()
{
    return {
        .name = "requests",
        .summary = "Show the latest HTTP requests, with their secrets masked",
        .examples = {"busbar requests --count 5", "busbar requests --curl 12"},
        .options = withClientOptions({
            {"--count", "N", "The latest so many (default: 20)", Option::Use::Optional, "-n"},
            {"--curl", "ID", "Print one of them as a curl command"},
        }),
        .run = runRequests,
    };
}

} // namespace busbar::cli
