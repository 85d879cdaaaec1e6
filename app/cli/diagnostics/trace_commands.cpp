#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "client/diagnostics.h"

namespace busbar::cli {
namespace {

using client::Diagnostics;

/// Beyond so many, a topic's rules are cut short unless `--all-rules` is given.
constexpr std::size_t rulesShown = 20;

QString ruleLines(const TraceEvent& event, bool all, const QString& indent)
{
    Table rows;
    for (const RuleOutcome& outcome : event.rules) {
        if (rows.size() == rulesShown && !all) {
            rows.push_back({QString("and %1 more: add --all-rules").arg(event.rules.size() - rulesShown)});
            break;
        }
        rows.push_back({oneLine(outcome.subscription + (outcome.rule.isEmpty() ? "" : '/' + outcome.rule)),
                        outcome.verdict, oneLine(outcome.reason)});
    }
    return formatTable(rows, indent);
}

QString journeyText(const Journey& journey, bool allRules, const QString& indent)
{
    const std::optional<QString> messageId = journey.message ? journey.message->messageId : std::nullopt;
    QString text = indent + (messageId ? "Message " + oneLine(*messageId) : QString("A message"));
    text += journey.relation.isEmpty() ? "\n" : ", related by " + oneLine(journey.relation) + '\n';

    Table rows;
    for (const TraceEvent& event : journey.events) {
        rows.push_back({isoTime(event.at), oneLine(event.entity.path()), oneLine(event.summary())});
    }
    const QStringList lines = formatTable(rows, indent + "  ").split('\n');
    for (std::size_t index = 0; index < journey.events.size(); ++index) {
        text +=
            lines[static_cast<qsizetype>(index)] + '\n' + ruleLines(journey.events[index], allRules, indent + "      ");
    }
    if (journey.eventsLeftOut > 0) {
        text += indent + QString("  and %1\n").arg(counted(journey.eventsLeftOut, "more event"));
    }
    return text;
}

void printJourneyTree(const std::vector<Journey>& journeys, const QString& parentId, bool allRules, int depth)
{
    for (const Journey& journey : journeys) {
        if (journey.parentId == parentId) {
            printLine(journeyText(journey, allRules, QString(std::min(depth, 10) * 4, ' ')));
            printJourneyTree(journeys, journey.id, allRules, depth + 1);
        }
    }
}

ExitStatus runTrace(const Arguments& arguments)
{
    const QString id = *arguments.read("ID", someText);
    BrokerConnection broker(arguments);
    auto found = broker.ask<TraceResult>(&Diagnostics::findJourneys, id);
    if (found.journeys.empty()) {
        printNote(QString("The trace holds no message with the id %1.%2")
                      .arg(oneLine(id), found.since ? QString(" It goes back to %1.").arg(isoTime(*found.since)) : ""));
        return ExitStatus::Failure;
    }
    for (Journey& journey : found.journeys) {
        if (journey.matched) { // Only a journey that is asked for by itself has its rules' outcomes.
            auto whole = broker.ask<Journey>(&Diagnostics::journey, journey.id);
            journey.events = std::move(whole.events);
            journey.eventsLeftOut = whole.eventsLeftOut;
        }
        if (arguments.has("--json")) {
            printJsonLine(toJson(journey));
        }
    }
    if (!arguments.has("--json")) {
        printJourneyTree(found.journeys, {}, arguments.has("--all-rules"), 0);
    }
    if (found.more) {
        printNote("More messages are related than are shown.");
    }
    return ExitStatus::Success;
}

QStringList activityRow(const TraceEvent& event)
{
    return {isoTime(event.at), event.entity.path(), event.messageId.isEmpty() ? "-" : event.messageId, event.summary()};
}

ExitStatus runActivity(const Arguments& arguments)
{
    const client::ActivityRequest request{
        .count = arguments.read("--count", wholeNumber(1, 1000)).value_or(20),
        .entity = arguments.has("ENTITY") ? std::optional(entityOf(arguments)) : std::nullopt,
        .onlyProblems = arguments.has("--problems"),
    };
    printList(arguments, BrokerConnection(arguments).ask<std::vector<TraceEvent>>(&Diagnostics::activity, request),
              {"TIME", "ENTITY", "MESSAGE", "EVENT"}, activityRow, "The trace holds no such event.");
    return ExitStatus::Success;
}

} // namespace

Command traceCommand()
{
    return {
        .name = "trace",
        .summary = "Show what happened to a message, and to those related to it",
        .details = "The trace is kept in memory and is bounded. The exit status is 1 if it holds no such message.",
        .examples = {"busbar trace order-4711"},
        .options = withClientOptions({
            {"ID",
             {},
             "A MessageId, CorrelationId, InterchangeId, conversation id or workflow run id",
             Option::Use::Required},
            {"--all-rules", {}, "Explain every rule of a large topic"},
        }),
        .run = runTrace,
    };
}

Command activityCommand()
{
    return {
        .name = "activity",
        .summary = "Show what happened to messages lately",
        .examples = {"busbar activity orders --problems"},
        .options = withClientOptions({
            {"ENTITY", {}, "A queue, a subscription, or a topic with its subscriptions (default: all)"},
            {"--problems", {}, "Only refusals, drops, lost locks, dead letters and the like"},
            {"--count", "N", "The latest so many (default: 20)", Option::Use::Optional, "-n"},
        }),
        .run = runActivity,
    };
}

} // namespace busbar::cli
