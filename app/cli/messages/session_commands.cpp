#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/message_printer.h"
#include "client/message_tools.h"

namespace busbar::cli {
namespace {

using client::MessageTools;

QStringList sessionRow(const SessionInfo& session)
{
    return {session.id, QString::number(session.messages),
            session.stateUpdatedAt ? counted(session.stateSize, "byte") : "-",
            session.lockedUntil ? isoTime(*session.lockedUntil) : "-", session.lockedUntil ? session.holder : "-"};
}

QStringList sessionColumns()
{
    return {"SESSION", "MESSAGES", "STATE", "LOCKED UNTIL", "HELD BY"};
}

ExitStatus runListSessions(const Arguments& arguments)
{
    const Address source = entityOf(arguments);
    BrokerConnection broker(arguments);
    std::vector<SessionInfo> sessions;
    for (std::optional<QString> after;; after = sessions.back().id) {
        const auto page = broker.ask<std::vector<SessionInfo>>(&MessageTools::sessions, source, after, 1000);
        if (page.empty()) {
            break;
        }
        sessions.insert(sessions.end(), page.begin(), page.end());
    }
    printList(arguments, sessions, sessionColumns(), sessionRow, QString("%1 has no sessions.").arg(source.path()));
    return ExitStatus::Success;
}

ExitStatus runShowSession(const Arguments& arguments)
{
    arguments.allowOneOf({"--json", "--state"});
    const auto session = BrokerConnection(arguments).ask<SessionInfo>(&MessageTools::session, entityOf(arguments),
                                                                      *arguments.read("ID", someText));
    if (arguments.has("--state")) {
        writeOutput(session.state.value_or(QByteArray()));
        return ExitStatus::Success;
    }
    printList(arguments, std::vector{session}, sessionColumns(), sessionRow, {});
    if (session.state && !arguments.has("--json")) {
        printLine(labelledBytes("State", *session.state));
    }
    return ExitStatus::Success;
}

ExitStatus runReleaseSession(const Arguments& arguments)
{
    const QString id = *arguments.read("ID", someText);
    BrokerConnection(arguments).ask(&MessageTools::releaseSession, entityOf(arguments), id);
    printAnswer(arguments, Json::object(), QString("Released the session %1.").arg(oneLine(id)));
    return ExitStatus::Success;
}

ExitStatus runSetSessionState(const Arguments& arguments)
{
    arguments.allowOneOf({"STATE", "--file", "--clear"});
    const QString id = *arguments.read("ID", someText);
    std::optional<QByteArray> state;
    if (arguments.has("STATE") || arguments.has("--file")) {
        state = arguments.has("--file") ? readInput(arguments.text("--file")) : arguments.text("STATE").toUtf8();
    } else if (!arguments.has("--clear")) {
        throw UsageError("Give the state, --file or --clear.");
    }
    BrokerConnection(arguments).ask(&MessageTools::setSessionState, entityOf(arguments), id, state);
    printAnswer(arguments, Json::object(),
                QString("%1 the state of the session %2.").arg(state ? "Set" : "Cleared", oneLine(id)));
    return ExitStatus::Success;
}

} // namespace

Command sessionsCommand()
{
    const Option entity = entityOption("A queue or subscription that requires sessions");
    const Option id{"ID", {}, "The session", Option::Use::Required};
    return {
        .name = "sessions",
        .summary = "See who holds a session, release it, or change its state",
        .details = "'busbar search ENTITY --session ID' shows a session's messages.",
        .examples = {"busbar sessions list chats", "busbar sessions release chats customer-1"},
        .subcommands =
            {
                {.name = "list",
                 .summary = "Show the sessions that have messages, a state or a holder",
                 .examples = {"busbar sessions list chats"},
                 .options = withClientOptions({entity}),
                 .run = runListSessions},
                {.name = "show",
                 .summary = "Show one session with its state",
                 .examples = {"busbar sessions show chats customer-1"},
                 .options = withClientOptions({entity, id, {"--state", {}, "Print only the state's bytes"}}),
                 .run = runShowSession},
                {.name = "release",
                 .summary = "Take a session's lock from its holder",
                 .details = "Its messages are unlocked without counting a delivery.",
                 .examples = {"busbar sessions release chats customer-1"},
                 .options = withClientOptions({entity, id}),
                 .run = runReleaseSession},
                {.name = "set-state",
                 .summary = "Replace or clear a session's state",
                 .examples = {"busbar sessions set-state chats customer-1 --clear"},
                 .options = withClientOptions(
                     {entity,
                      id,
                      {"STATE", {}, "The state, as text"},
                      {"--file", "FILE", "Take it from a file; - is standard input", Option::Use::Optional, "-f"},
                      {"--clear", {}, "Remove it"}}),
                 .run = runSetSessionState},
            },
    };
}

} // namespace busbar::cli
