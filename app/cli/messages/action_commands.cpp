#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/messages/acting.h"
#include "cli/messages/message_options.h"
#include "cli/messages/selection_options.h"

namespace busbar::cli {
namespace {

using Options = std::vector<Option>;

/// The entity, what chooses its messages, the command's own options, and those of every action.
Options actionOptions(const Options& own)
{
    return withClientOptions(
        joined({{entityOption("A queue or subscription"), numbersOption(), {"--all", {}, "Every message"}},
                conditionOptions(),
                own,
                actingOptions()}));
}

Options changeOptions()
{
    return {
        {"--action", "SQL", "Change each message, such as: SET region = 'EU'"},
        {"--replace", "FILE", "Change one message to the JSON in this file; - is standard input"},
        {"--new-message-id", {}, "Give each message a new id, which duplicate detection takes"},
    };
}

/// Choosing nothing never means everything.
MessageSelection requiredSelection(const Arguments& arguments)
{
    arguments.allowOneOf({"NUMBER", "--all"});
    MessageSelection selection = selectionOf(arguments);
    if (selection == MessageSelection() && !arguments.has("--all")) {
        throw UsageError("Give the messages' sequence numbers, a condition such as --filter, or --all.");
    }
    return selection;
}

/// So that `cancel --all` means all that are scheduled, and does not report the others as kept.
std::vector<ShownState> statesThatSuit(ActionKind kind)
{
    if (kind == ActionKind::CancelSchedule) {
        return {ShownState::Scheduled};
    }
    if (kind == ActionKind::Activate) {
        return {ShownState::Deferred, ShownState::Scheduled};
    }
    return {};
}

ExitStatus runAction(ActionKind kind, const Arguments& arguments)
{
    ActionRequest request{requiredSelection(arguments), {kind}};
    if (!arguments.has("NUMBER") && !arguments.has("--state")) {
        request.selection.states = statesThatSuit(kind);
    }
    MessageAction& action = request.action;
    if (const std::optional<QString> target = arguments.read("--to", someText)) {
        action.target = Address::parse(*target);
    }
    action.reason = arguments.text("--set-reason");
    action.description = arguments.text("--set-description");
    action.sqlAction = arguments.read("--action", someWords).value_or(QString());
    action.newMessageId = arguments.has("--new-message-id");
    if (const std::optional<QString> path = arguments.read("--replace", someText)) {
        action.replacement = messageInFile(*path);
    }
    return actAndReport(arguments, selectedSourceOf(arguments), request);
}

Command actionCommand(ActionKind kind, const QString& name, const QString& summary, const QString& example,
                      const Options& own = {})
{
    return {.name = name,
            .summary = summary,
            .details = "Choose the messages by number, by conditions, or with --all.\n"
                       "A message that must be kept is reported, and makes the exit status 1.",
            .examples = {QString("busbar messages %1 %2").arg(name, example)},
            .options = actionOptions(own),
            .run = std::bind_front(runAction, kind)};
}

ExitStatus runResubmit(const Arguments& arguments)
{
    return runAction(arguments.has("--through-topic") ? ActionKind::ResubmitThroughTopic : ActionKind::Resubmit,
                     arguments);
}

ExitStatus runPurge(const Arguments& arguments)
{
    arguments.allowOneOf({"--state", "--all"});
    ActionRequest request{selectionOf(arguments), {ActionKind::Delete}};
    std::vector<ShownState>& states = request.selection.states;
    if (arguments.has("--all")) {
        states = {ShownState::Active, ShownState::Locked, ShownState::Deferred, ShownState::Scheduled};
    } else if (states.empty()) {
        states = {ShownState::Active};
    }
    return actAndReport(arguments, sourceOf(arguments), request);
}

} // namespace

Command resubmitCommand()
{
    return {
        .name = "resubmit",
        .summary = "Put dead letters back on their queue or subscription",
        .details = "Rules and duplicate detection do not run again, and no other subscription gets a copy.\n"
                   "With --through-topic they do, and a dead letter that would reach nobody is kept.",
        .examples = {"busbar resubmit orders/subscriptions/billing --all", "busbar resubmit invoices 12 15",
                     "busbar resubmit invoices --reason BadRegion --action \"SET region = 'EU'\" --dry-run"},
        .options = actionOptions(joined(
            {{reasonOption(), {"--through-topic", {}, "Send them to the subscription's topic"}}, changeOptions()})),
        .run = runResubmit,
    };
}

Command purgeCommand()
{
    return {
        .name = "purge",
        .summary = "Delete the messages of a queue or subscription",
        .details = "As on Azure, locked, deferred and scheduled messages stay, unless --state or --all names them.",
        .examples = {"busbar purge orders/subscriptions/billing --dead-letters",
                     "busbar purge invoices --state deferred --state scheduled"},
        .options = withClientOptions(joined({{entityOption("A queue or subscription"),
                                              deadLettersOption(),
                                              stateOption(),
                                              {"--all", {}, "In every state"},
                                              {"--session", "ID", "Only those of this session"}},
                                             actingOptions()})),
        .run = runPurge,
    };
}

Command messagesCommand()
{
    const Options ofDeadLetters{deadLettersOption(), reasonOption()};
    const Options relocating = joined({ofDeadLetters,
                                       {{"--to", "ENTITY", "A queue, topic or subscription", Option::Use::Required}},
                                       changeOptions()});
    const Options deadLettering{{"--set-reason", "TEXT", "Its DeadLetterReason"},
                                {"--set-description", "TEXT", "Its DeadLetterErrorDescription"}};
    return {
        .name = "messages",
        .summary = "Delete, dead-letter, move, copy, activate, export or import messages",
        .examples = {"busbar messages delete invoices 12 20-30",
                     "busbar messages move invoices --filter \"region = 'US'\" --to invoices-us",
                     "busbar messages export invoices invoices.jsonl"},
        .subcommands = {actionCommand(ActionKind::Delete, "delete", "Delete chosen messages", "invoices 12 20-30",
                                      ofDeadLetters),
                        actionCommand(ActionKind::DeadLetter, "dead-letter", "Dead-letter chosen messages",
                                      "invoices 12 --set-reason Poison", deadLettering),
                        actionCommand(ActionKind::Move, "move", "Move chosen messages to another entity",
                                      "invoices --text 4711 --to archive", relocating),
                        actionCommand(ActionKind::Copy, "copy", "Copy chosen messages to an entity",
                                      "invoices --all --to archive", relocating),
                        actionCommand(ActionKind::CancelSchedule, "cancel", "Cancel scheduled messages",
                                      "reminders --all"),
                        actionCommand(ActionKind::Activate, "activate",
                                      "Make scheduled or deferred messages active now", "reminders 12"),
                        exportMessagesCommand(), importMessagesCommand()},
    };
}

} // namespace busbar::cli
