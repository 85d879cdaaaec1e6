#include "engine/trace_reading.h"

#include "engine/trace.h"
#include "engine/trace_relations.h"
#include "model/message_codec.h"
#include "rules/explain.h"

namespace busbar::engine {
namespace {

Address addressOf(const Trace::Event& event, QHash<QString, Address>& parsed)
{
    auto found = parsed.find(*event.entity);
    if (found == parsed.end()) {
        found = parsed.insert(*event.entity, Address::parse(*event.entity));
    }
    return {found->name, found->subscription, event.subQueue};
}

TraceEvent shownEvent(const Trace::Event& event, const Address& entity)
{
    return {event.number,         event.at,
            event.kind,           entity,
            event.sequenceNumber, event.deliveryCount,
            *event.detail,        journeyText(event.journey)};
}

QString messageIdIn(QByteArrayView head)
{
    return fieldText(Head(head).properties[Head::MessageId]).value_or(QString());
}

/// The conditions that kept a filter from matching, or else the rule's summary.
QString reasonIn(const rules::RuleExplanation& explanation)
{
    QStringList reasons;
    for (const rules::Clause& clause : explanation.clauses) {
        if (!clause.reason.isEmpty() && clause.verdict != rules::Verdict::Skipped && reasons.size() < 5) {
            reasons << clause.text + ": " + clause.reason;
        }
    }
    return reasons.isEmpty() ? explanation.summary : explanation.summary + ' ' + reasons.join("; ");
}

void explainRouting(TraceEvent& shown, const Trace::Routing& routing, QByteArrayView head)
{
    constexpr std::size_t maxOutcomes = 2000;
    const auto topic = routing.rules.lock();
    if (!topic || head.isEmpty()) {
        shown.detail = "the trace no longer holds the message and the rules of that time";
        return;
    }
    const Message message = decode({head.toByteArray(), {}});
    const rules::TopicExplanation whole = rules::explain(*topic, message, routing.arrival);
    shown.detail = whole.summary;
    for (const bool matchesOnly : {true, false}) {
        for (std::size_t index = 0; index < whole.subscriptions.size(); ++index) {
            const QString& name = topic->subscriptions()[index].name;
            const std::vector<rules::Verdict>& verdicts = whole.subscriptions[index].verdicts;
            if (verdicts.empty() && !matchesOnly && shown.rules.size() < maxOutcomes) {
                shown.rules.push_back({name, {}, verdictName(rules::Verdict::False), "It has no rules."});
            }
            for (std::size_t rule = 0; rule < verdicts.size() && shown.rules.size() < maxOutcomes; ++rule) {
                if ((verdicts[rule] == rules::Verdict::True) == matchesOnly) {
                    shown.rules.push_back({name, topic->rule({index, rule}).name(), verdictName(verdicts[rule]),
                                           reasonIn(rules::explain(*topic, {index, rule}, message, routing.arrival))});
                }
            }
        }
    }
}

/// Fills in the journeys' messages and events. Of too many events, the first and the last half are kept.
void gather(const Trace& trace, const QHash<JourneyId, Journey*>& journeys, qint64 maxEvents, bool explains)
{
    constexpr int maxExplained = 10;
    QHash<JourneyId, qint64> toCome;
    trace.forEach([&](const Trace::Event& event) {
        if (journeys.contains(event.journey)) {
            ++toCome[event.journey];
        }
    });
    QHash<QString, Address> addresses;
    QByteArrayView latestHead;
    int explained = 0;
    trace.forEach([&](const Trace::Event& event) {
        Journey* journey = journeys.value(event.journey);
        if (!journey) {
            return;
        }
        if (!event.head.isEmpty()) {
            latestHead = event.head;
            if (!journey->message) {
                journey->message = decode({event.head.toByteArray(), {}});
            }
        }
        if (toCome[event.journey]-- > maxEvents / 2 && std::ssize(journey->events) >= maxEvents / 2) {
            ++journey->eventsLeftOut;
            return;
        }
        TraceEvent& shown = journey->events.emplace_back(shownEvent(event, addressOf(event, addresses)));
        shown.messageId = journey->message ? journey->message->messageId.value_or(QString()) : QString();
        if (explains && event.routing && ++explained <= maxExplained) {
            explainRouting(shown, *event.routing, latestHead);
        }
    });
}

} // namespace

TraceResult findJourneys(const Trace& trace, const QString& id)
{
    constexpr std::size_t maxJourneys = 200;
    constexpr qint64 maxEvents = 100;
    const Family family = familyOf(trace, id, maxJourneys);
    TraceResult result{std::vector<Journey>(family.members.size()), family.more};
    QHash<JourneyId, Journey*> journeys;
    for (auto journey = result.journeys.begin(); const Relative& member : family.members) {
        *journey = {journeyText(member.id),
                    {},
                    member.matched,
                    member.parent ? journeyText(*member.parent) : QString(),
                    member.relation};
        journeys.insert(member.id, &*journey++);
    }
    gather(trace, journeys, maxEvents, false);
    if (!trace.blocks().empty()) {
        result.since = trace.blocks().front().events.front().at;
    }
    return result;
}

Journey journey(const Trace& trace, const QString& journeyId)
{
    constexpr qint64 maxEvents = 10'000;
    Journey found{journeyId, {}, true};
    gather(trace, {{journeyId.toULongLong(nullptr, 16), &found}}, maxEvents, true);
    if (found.events.empty()) {
        throw Error(
            ErrorKind::MessageNotFound,
            "The trace holds nothing of this message: it keeps only the latest events since the broker started.");
    }
    return found;
}

std::vector<TraceEvent> recentEvents(const Trace& trace, qint64 after, qint64 count,
                                     const std::optional<Address>& entity, bool onlyProblems)
{
    constexpr qint64 maxCount = 1000;
    std::vector<TraceEvent> events;
    QHash<QString, Address> addresses;
    QMultiHash<JourneyId, std::size_t> withoutId;
    const auto wantsMore = [&](const Trace::Event& event) {
        return event.number > after && std::ssize(events) < std::min(count, maxCount);
    };
    const auto goesOnAfter = [&](const Trace::Event& event) {
        if (wantsMore(event) && (!onlyProblems || isProblem(event.kind))) {
            if (const Address address = addressOf(event, addresses); !entity || entity->includes(address)) {
                withoutId.insert(event.journey, events.size());
                events.push_back(shownEvent(event, address));
            }
        }
        if (!event.head.isEmpty() && withoutId.contains(event.journey)) {
            for (const std::size_t place : withoutId.values(event.journey)) {
                events[place].messageId = messageIdIn(event.head);
            }
            withoutId.remove(event.journey);
        }
        return wantsMore(event) || !withoutId.isEmpty();
    };
    auto block = trace.blocks().rbegin();
    while (block != trace.blocks().rend() && std::all_of(block->events.rbegin(), block->events.rend(), goesOnAfter)) {
        ++block;
    }
    std::ranges::reverse(events);
    return events;
}

} // namespace busbar::engine
