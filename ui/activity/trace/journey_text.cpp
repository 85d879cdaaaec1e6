#include "ui/activity/trace/journey_text.h"

#include "ui/entities/entity_text.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {
namespace {

/// What a copy's last event says of it. The worst come first.
enum class Ending {
    Refused,
    Unmatched,
    Duplicate,
    DeadLettered,
    Expired,
    Removed,
    Locked,
    Deferred,
    Scheduled,
    Waiting,
    Done,
    PassedOn
};

Ending endingOf(const TraceEvent& last)
{
    switch (last.kind) {
    case TraceKind::Refused:
        return Ending::Refused;
    case TraceKind::Unmatched:
        return Ending::Unmatched;
    case TraceKind::Duplicate:
        return Ending::Duplicate;
    case TraceKind::DeadLettered:
        return Ending::DeadLettered;
    case TraceKind::Expired:
        return Ending::Expired;
    case TraceKind::Cancelled:
    case TraceKind::Deleted:
        return Ending::Removed;
    case TraceKind::Delivered:
    case TraceKind::Run:
        return Ending::Locked;
    case TraceKind::Deferred:
        return Ending::Deferred;
    case TraceKind::Scheduled:
        return Ending::Scheduled;
    case TraceKind::Taken:
    case TraceKind::Completed:
        return Ending::Done;
    case TraceKind::Routed:
        return Ending::PassedOn;
    default:
        return last.entity.subQueue == SubQueue::Main ? Ending::Waiting : Ending::DeadLettered;
    }
}

Fate wordingOf(Ending ending)
{
    const std::array<Fate, 11> wordings{{
        {State::Error, "Refused", "Refused by %1."},
        {State::Error, "Unmatched", "Dropped by %1: no subscription's rules matched it."},
        {State::Warning, "Duplicate", "Dropped by %1 as a duplicate of an earlier message."},
        {State::Error, "Dead-lettered", "Dead-lettered in %1."},
        {State::Warning, "Expired", "Expired in %1."},
        {State::Warning, "Removed", "Removed from %1."},
        {State::Info, "Locked", "Locked by a receiver of %1."},
        {State::Info, "Deferred", "Deferred in %1."},
        {State::Info, "Scheduled", "Scheduled in %1."},
        {State::Info, "Waiting", "Waiting in %1."},
        {State::Success, "Completed", "Completed in %1."},
    }};
    return wordings.at(static_cast<size_t>(ending));
}

/// The last event of each copy that has not moved on, by entity.
std::map<QString, std::vector<const TraceEvent*>> lastEventsOf(const Journey& journey)
{
    std::map<QString, std::vector<const TraceEvent*>> copies;
    for (const TraceEvent& event : journey.events) {
        if (event.kind == TraceKind::Forwarded || event.kind == TraceKind::Moved ||
            event.kind == TraceKind::Resubmitted) {
            if (auto& source = copies[Address::parse(event.detail).entity().key()]; !source.empty()) {
                source.pop_back();
            }
        }
        std::vector<const TraceEvent*>& here = copies[event.entity.entity().key()];
        std::erase_if(here, [&](const TraceEvent* last) {
            const bool fellDue =
                last->kind == TraceKind::Scheduled && event.kind == TraceKind::Activated; // Renumbered.
            return fellDue || last->sequenceNumber == event.sequenceNumber;
        });
        here.push_back(&event);
    }
    return copies;
}

Mark verdictMark(const QString& name)
{
    using enum rules::Verdict;
    for (const rules::Verdict verdict : {True, False, Unknown, Error}) {
        if (rules::verdictName(verdict) == name) {
            return markOf(verdict);
        }
    }
    return markOf(Skipped);
}

Destination destinationOf(const TraceEvent& event)
{
    if (event.kind == TraceKind::Routed || event.kind == TraceKind::Unmatched) {
        return {event.entity, Tab::Routing};
    }
    const bool isDead = event.kind == TraceKind::DeadLettered || event.entity.subQueue != SubQueue::Main;
    return {event.entity.entity(), isDead ? Tab::DeadLetters : Tab::Messages,
            event.sequenceNumber > 0 ? QString::number(event.sequenceNumber) : QString()};
}

} // namespace

Mark markOf(TraceKind kind)
{
    switch (kind) {
    case TraceKind::Sent:
    case TraceKind::Imported:
        return {"send", State::Info};
    case TraceKind::Refused:
        return {"circle-x", State::Error};
    case TraceKind::Duplicate:
        return {"copy-x", State::Warning};
    case TraceKind::Scheduled:
    case TraceKind::Activated:
        return {"clock", State::Info};
    case TraceKind::Routed:
        return {"split", State::Info};
    case TraceKind::Unmatched:
        return {"trash-2", State::Error};
    case TraceKind::Enqueued:
        return {"inbox", State::Info};
    case TraceKind::Forwarded:
    case TraceKind::Moved:
    case TraceKind::Copied:
        return {"forward", State::Info};
    case TraceKind::Delivered:
        return {"mail-open", State::Info};
    case TraceKind::Taken:
    case TraceKind::Completed:
        return {"circle-check", State::Success};
    case TraceKind::Abandoned:
        return {"undo-2", State::Warning};
    case TraceKind::Released:
        return {"undo-2", State::Muted};
    case TraceKind::Deferred:
        return {"circle-pause", State::Info};
    case TraceKind::LockExpired:
    case TraceKind::Expired:
        return {"timer-off", State::Warning};
    case TraceKind::DeadLettered:
        return {"mail-x", State::Error};
    case TraceKind::Resubmitted:
        return {"rotate-ccw", State::Info};
    case TraceKind::Run:
        return {"workflow", State::Info};
    default:
        return {"trash-2", State::Muted};
    }
}

QString placeOf(const Address& entity)
{
    return entity.subQueue == SubQueue::Main ? shortName(entity)
                                             : QObject::tr("%1 (dead letters)").arg(shortName(entity));
}

QString placeOf(const TraceEvent& event)
{
    return placeOf(event.kind == TraceKind::DeadLettered ? event.entity.entity() : event.entity);
}

QString nameOf(const Journey& journey)
{
    const QString id = journey.message ? journey.message->messageId.value_or(QString()) : QString();
    return id.isEmpty() ? QObject::tr("A message without an id") : id;
}

Fate fateOf(const Journey& journey)
{
    std::map<Ending, std::vector<Address>> places;
    for (const auto& [key, copies] : lastEventsOf(journey)) {
        for (const TraceEvent* last : copies) {
            if (auto& list = places[endingOf(*last)]; list.empty() || list.back() != last->entity.entity()) {
                list.push_back(last->entity.entity());
            }
        }
    }
    places.erase(Ending::PassedOn);
    if (places.empty() || journey.eventsLeftOut > 0) {
        return {State::Info, {}, QObject::tr("Too little of its journey is at hand to say how it ended.")};
    }
    QStringList sentences;
    for (const auto& [ending, entities] : places) {
        sentences.append(wordingOf(ending).sentence.arg(listSome(entities)));
    }
    Fate fate = wordingOf(places.begin()->first);
    fate.sentence = sentences.join(' ');
    return fate;
}

Timeline::Timeline(const Journey& journey, const QString& filter)
{
    constexpr qsizetype eventsAtEachEnd = 60;
    const EntityQuery query(filter);
    std::vector<std::pair<const TraceEvent*, std::vector<const RuleOutcome*>>> kept;
    for (const TraceEvent& event : journey.events) {
        std::vector<const RuleOutcome*> rules;
        for (const RuleOutcome& rule : event.rules) {
            if (query.matches({event.entity.name, rule.subscription + ' ' + rule.rule})) {
                rules.push_back(&rule);
            }
        }
        if (!rules.empty() || query.matches(event.entity)) {
            kept.emplace_back(&event, std::move(rules));
        }
    }
    const qsizetype gap = std::ssize(kept) - (2 * eventsAtEachEnd);
    for (qsizetype index = 0; index < std::ssize(kept); ++index) {
        if (index == eventsAtEachEnd && gap > 0) {
            addGap(gap, "more event", 0);
            index += gap;
        }
        addEvent(*kept[index].first, journey.events.front().at);
        addRules(*kept[index].first, kept[index].second);
    }
    if (journey.eventsLeftOut > 0) {
        addGap(journey.eventsLeftOut, "more event", 0);
    }
}

void Timeline::addEvent(const TraceEvent& event, Time start)
{
    QStringList facts{placeOf(event)};
    if (event.sequenceNumber > 0) {
        facts.append(QString("#%1").arg(event.sequenceNumber));
    }
    if (event.kind == TraceKind::Delivered || event.kind == TraceKind::Taken) {
        facts.append(QObject::tr("delivery %1").arg(event.deliveryCount + 1));
    }
    if (event.at > start) {
        const Duration later = event.at - start;
        facts.append(QObject::tr("after %1")
                         .arg(formatDuration(later < std::chrono::seconds(1)
                                                 ? later
                                                 : std::chrono::round<std::chrono::seconds>(later))));
    }
    Mark mark = markOf(event.kind);
    mark.word = formatTime(event.at);
    notes.push_back({mark, event.summary().left(1000), facts.join(" · ")});
    destinations.emplace_back(destinationOf(event));
}

void Timeline::addRules(const TraceEvent& event, const std::vector<const RuleOutcome*>& rules)
{
    constexpr size_t most = 30;
    for (const RuleOutcome* rule : std::span(rules).first(std::min(rules.size(), most))) {
        const QString title = rule->rule.isEmpty() ? rule->subscription : rule->subscription + " › " + rule->rule;
        notes.push_back({verdictMark(rule->verdict), title, rule->reason.left(1000), Note::Style::Plain, 2});
        destinations.emplace_back(Destination{{event.entity.name, rule->subscription}, Tab::Rules, rule->rule});
    }
    if (rules.size() > most) {
        addGap(static_cast<qint64>(rules.size() - most), "more rule", 2);
    }
}

void Timeline::addGap(qint64 count, const QString& noun, int depth)
{
    notes.push_back({{"ellipsis"},
                     countOf(count, noun),
                     QObject::tr("Filter by a subscription's name to see its part."),
                     Note::Style::Plain,
                     depth});
    destinations.emplace_back();
}

} // namespace busbar::ui
