#include "ui/messages/actions/action_text.h"

#include "rules/changes.h"
#include "rules/printer.h"
#include "ui/messages/message_text.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

constexpr qsizetype mostListed = 6;

QString joinSome(QStringList parts, const QString& separator)
{
    if (const qsizetype others = parts.size() - mostListed; others > 0) {
        parts.resize(mostListed);
        parts.append(QString("and %1 more").arg(others));
    }
    return parts.join(separator);
}

QString listArrivals(const ActionReport& report)
{
    QStringList parts;
    for (const Arrivals& arrivals : report.arrivals) {
        const bool getsEach = arrivals.count == report.done.total();
        parts.append(placeName(arrivals.entity) + (getsEach ? QString() : " (" + formatCount(arrivals.count) + ')'));
    }
    return joinSome(parts, ", ");
}

QString listKept(const ActionReport& report, const QString& verb)
{
    QStringList parts;
    for (const KeptMessages& kept : report.kept) {
        const bool isOne = kept.count == 1 && !kept.sequenceNumbers.empty();
        const QString which = isOne ? QString("no. %1").arg(kept.sequenceNumbers.front()) : formatCount(kept.count);
        parts.append(QString("%1 %2: %3").arg(verb, which, kept.cause.left(300)));
    }
    return joinSome(parts, "\n");
}

QString listStates(StateCounts counts)
{
    QStringList parts;
    for (const ShownState state :
         {ShownState::Active, ShownState::Locked, ShownState::Deferred, ShownState::Scheduled}) {
        if (counts[state] > 0) {
            parts.append(formatCount(counts[state]) + ' ' + stateName(state).toLower());
        }
    }
    return parts.size() > 1 ? ": " + parts.join(", ") : QString();
}

QString describeValue(const std::optional<Value>& value)
{
    return value ? rules::describe(*value) : "absent";
}

} // namespace

ActionWords wordsFor(ActionKind kind)
{
    switch (kind) {
    case ActionKind::Delete:
        return {"Delete", "Deleting", "Deleted"};
    case ActionKind::DeadLetter:
        return {"Dead-letter", "Dead-lettering", "Dead-lettered"};
    case ActionKind::Move:
        return {"Move", "Moving", "Moved"};
    case ActionKind::Copy:
        return {"Copy", "Copying", "Copied"};
    case ActionKind::CancelSchedule:
        return {"Withdraw", "Withdrawing", "Withdrew"};
    case ActionKind::Activate:
        return {"Activate", "Activating", "Activated"};
    case ActionKind::Resubmit:
    case ActionKind::ResubmitThroughTopic:
        break;
    }
    return {"Resubmit", "Resubmitting", "Resubmitted"};
}

Outcome outcomeOf(ActionKind kind, const ActionReport& report)
{
    Outcome outcome{State::Success,
                    wordsFor(kind).done + ' ' + countOf(report.done.total(), "message") + listStates(report.done)};
    const bool goesElsewhere =
        kind == ActionKind::Move || kind == ActionKind::Copy || kind == ActionKind::ResubmitThroughTopic;
    outcome.text += goesElsewhere && !report.arrivals.empty() ? " to " + listArrivals(report) + '.' : QString('.');
    if (!report.kept.empty()) {
        outcome = {State::Warning, outcome.text + '\n' + listKept(report, "Kept")};
    }
    return outcome;
}

Outcome outcomeOf(const QString& done, const client::SendTotals& totals)
{
    QString text = done + ' ' + countOf(totals.sent, "message") + '.';
    if (totals.duplicates > 0) {
        text += QString(" Duplicate detection dropped %1: the message id had been used.")
                    .arg(formatCount(totals.duplicates));
    }
    if (totals.dropped > 0) {
        text += QString(" The topic dropped %1 that no subscription's rules matched.").arg(formatCount(totals.dropped));
    }
    return {totals.duplicates + totals.dropped > 0 ? State::Warning : State::Success, text};
}

Outcome forecastOf(const ActionReport& report)
{
    QStringList lines;
    if (report.done.total() > 0) {
        lines.append(QString("%1 will go to %2.").arg(countOf(report.done.total(), "message"), listArrivals(report)));
    }
    if (!report.kept.empty()) {
        lines.append(listKept(report, "Will keep"));
    }
    if (lines.isEmpty()) {
        return {State::Warning, "These messages are no longer here."};
    }
    return {report.kept.empty() ? State::Info : State::Warning, lines.join('\n')};
}

QString describeChanges(const Message& before, const Message& after)
{
    QStringList parts;
    for (const rules::PropertyChange& change : rules::changesBetween(before, after)) {
        if (!isDeadLetterProperty(change.property.name)) {
            parts.append(
                QString("%1: %2 → %3")
                    .arg(rules::print(change.property), describeValue(change.before), describeValue(change.after)));
        }
    }
    return joinSome(parts, ", ");
}

} // namespace busbar::ui
