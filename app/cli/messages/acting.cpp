#include "cli/messages/acting.h"

#include "cli/broker_connection.h"
#include "cli/console.h"
#include "client/message_tools.h"

#include <set>

namespace busbar::cli {
namespace {

constexpr std::size_t previewsShown = 10;

struct Wording {
    const char* done;
    const char* planned;
};

/// %1 is the messages, %2 their source, and %3 where they go.
Wording wordingOf(ActionKind kind)
{
    constexpr std::array wordings{
        Wording{"Deleted %1 from %2", "Would delete %1 from %2"},
        Wording{"Dead-lettered %1 of %2", "Would dead-letter %1 of %2"},
        Wording{"Moved %1 from %2 to %3", "Would move %1 from %2 to %3"},
        Wording{"Copied %1 from %2 to %3", "Would copy %1 from %2 to %3"},
        Wording{"Cancelled %1 in %2", "Would cancel %1 in %2"},
        Wording{"Activated %1 in %2", "Would activate %1 in %2"},
        Wording{"Resubmitted %1 to %2", "Would resubmit %1 to %2"},
        Wording{"Resubmitted %1 of %2 through %3", "Would resubmit %1 of %2 through %3"},
    };
    return wordings.at(static_cast<std::size_t>(kind));
}

/// ` (3 active, 2 deferred)`, unless they were all active.
QString statesText(StateCounts counts)
{
    const QStringList names = namesOf(ShownState());
    QStringList parts;
    for (qsizetype index = 0; index < names.size(); ++index) {
        if (const qint64 count = counts[static_cast<ShownState>(index)]; count > 0) {
            parts += QString::number(count) + ' ' + names[index];
        }
    }
    return counts.active == counts.total() ? QString() : " (" + parts.join(", ") + ')';
}

QString outcomeSentence(const Address& source, const ActionRequest& request, const ActionReport& report)
{
    const ActionKind kind = request.action.kind;
    const bool resubmits = kind == ActionKind::Resubmit || kind == ActionKind::ResubmitThroughTopic;
    const QString messages = counted(report.done.total(), resubmits ? "dead letter" : "message");
    const QString from = (resubmits ? source.entity() : source).path();
    const QString pattern = request.dryRun ? wordingOf(kind).planned : wordingOf(kind).done;
    const QString sentence = pattern.contains("%3")
                                 ? pattern.arg(messages, from, request.action.target.value_or(source.topic()).path())
                                 : pattern.arg(messages, from);
    return sentence + statesText(report.done) + '.';
}

QString keptSentence(const KeptMessages& kept)
{
    QStringList numbers;
    for (const qint64 number : kept.sequenceNumbers) {
        numbers += QString::number(number);
    }
    if (numbers.size() < kept.count) {
        numbers += "...";
    }
    return QString("%1 (%2): %3").arg(counted(kept.count, "message"), numbers.join(", "), oneLine(kept.cause));
}

/// Every field and property by name, as JSON writes them.
std::map<QString, QString> flatFields(const Message& message)
{
    Json fields = toJson(message);
    fields.erase("headAmqp");
    fields.erase("properties");
    std::map<QString, QString> flat;
    for (const auto& [name, value] : fields.items()) {
        flat["sys." + QString::fromStdString(name)] = QString::fromUtf8(printJson(value));
    }
    for (const Property& property : message.properties) {
        if (!isDeadLetterProperty(property.name)) {
            flat[property.name] = QString::fromUtf8(printJson(valueToJson(property.value)));
        }
    }
    return flat;
}

Table changeRows(const ActionPreview& preview)
{
    std::map<QString, std::array<QString, 2>> fields;
    for (const auto& [name, text] : flatFields(preview.before)) {
        fields[name] = {text, "(none)"};
    }
    for (const auto& [name, text] : flatFields(preview.after.value_or(preview.before))) {
        fields.try_emplace(name, std::array<QString, 2>{"(none)"}).first->second[1] = text;
    }
    Table rows;
    for (const auto& [name, values] : fields) {
        if (values[0] != values[1]) {
            rows.push_back({QString::number(preview.sequenceNumber), name, values[0], values[1]});
        }
    }
    return rows;
}

void printDetails(const ActionRequest& request, const ActionReport& report)
{
    const std::optional<Address>& target = request.action.target;
    const bool wasRouted = request.action.kind == ActionKind::ResubmitThroughTopic ||
                           (target && !report.arrivals.empty() && report.arrivals.front().entity != *target);
    if (wasRouted) {
        for (const Arrivals& arrivals : report.arrivals) {
            printLine(QString("  %1 to %2").arg(QString::number(arrivals.count), arrivals.entity.path()));
        }
    }
    Table changes{{"MESSAGE", "PROPERTY", "BEFORE", "AFTER"}};
    for (std::size_t index = 0; index < std::min(previewsShown, report.previews.size()); ++index) {
        std::ranges::move(changeRows(report.previews[index]), std::back_inserter(changes));
    }
    if (changes.size() > 1) {
        printLine(report.previews.size() > previewsShown ? "\nChanges to the first ten:" : "");
        printTable(changes);
    }
}

ActionReport actOnAll(BrokerConnection& broker, const Address& source, const ActionRequest& request)
{
    return broker.work<ActionReport>([&](client::Job& job, const Reply<ActionReport>& reply) {
        broker.space().messageTools().actOnAll(source, request, job, reply);
    });
}

/// How many messages a selection names one by one; nothing if it has a range or a condition.
std::optional<qint64> countNamed(const MessageSelection& selection)
{
    if (!selection.sequenceNumbers || selection != MessageSelection{selection.sequenceNumbers}) {
        return std::nullopt;
    }
    std::set<qint64> numbers;
    for (const NumberRange& range : *selection.sequenceNumbers) {
        if (range.first != range.last) {
            return std::nullopt;
        }
        numbers.insert(range.first);
    }
    return std::ssize(numbers);
}

void requireAllPossible(BrokerConnection& broker, const Address& source, ActionRequest request, qint64 named)
{
    request.dryRun = true;
    const ActionReport trial = actOnAll(broker, source, request);
    if (broker.wasInterrupted()) {
        throw Error(ErrorKind::NotAllowed, "Stopped before anything was done.");
    }
    if (!trial.kept.empty()) {
        throw Error(ErrorKind::NotAllowed, "Nothing was done, because of " + keptSentence(trial.kept.front()));
    }
    if (trial.done.total() < named) {
        throw Error(ErrorKind::MessageNotFound, QString("Nothing was done: %1 lacks %2 of the numbers given.")
                                                    .arg(source.path(), QString::number(named - trial.done.total())));
    }
}

} // namespace

std::vector<Option> actingOptions()
{
    return {
        {"--dry-run", {}, "Say what would happen, and change nothing"},
        {"--break-locks", {}, "Take messages that a receiver has locked too"},
        {"--lock-others", {}, "On Azure: allow locking other messages to reach these"},
    };
}

ExitStatus actAndReport(const Arguments& arguments, const Address& source, ActionRequest request)
{
    request.dryRun = arguments.has("--dry-run");
    request.action.breakLocks =
        arguments.has("--break-locks") || std::ranges::count(request.selection.states, ShownState::Locked) > 0;
    BrokerConnection broker(arguments);
    const QString warning = broker.space().messageTools().lockWarning(source, request);
    if (!request.dryRun && !warning.isEmpty() && !arguments.has("--lock-others")) {
        throw Error(ErrorKind::NotAllowed, warning + " Pass --lock-others to go on.");
    }
    if (const std::optional<qint64> named = countNamed(request.selection); named && !request.dryRun) {
        requireAllPossible(broker, source, request, *named);
    }

    const ActionReport report = actOnAll(broker, source, request);
    if (arguments.has("--json")) {
        Json json{{"count", report.done.total()}};
        json.update(toJson(report));
        printJsonLine(json);
    } else {
        printLine(outcomeSentence(source, request, report));
        printDetails(request, report);
    }
    for (const KeptMessages& kept : report.kept) {
        printWarning((request.dryRun ? "It would keep " : "Kept ") + keptSentence(kept));
    }
    if (report.progress.rest) {
        printNote(QString("Stopped with %1 not looked at.").arg(counted(report.progress.remaining, "message")));
    } else if (report.done.total() == 0 && report.kept.empty()) {
        broker.noteIfTopic(source);
    }
    return report.kept.empty() && !report.progress.rest ? ExitStatus::Success : ExitStatus::Failure;
}

} // namespace busbar::cli
