#include "model/browsing.h"

#include "model/json_form.h"

namespace busbar {

QStringList namesOf(ShownState)
{
    return {"active", "locked", "deferred", "scheduled"};
}

qint64& StateCounts::operator[](ShownState state)
{
    return *std::array{&active, &locked, &deferred, &scheduled}[static_cast<std::size_t>(state)];
}

StateCounts& StateCounts::operator+=(const StateCounts& other)
{
    active += other.active;
    locked += other.locked;
    deferred += other.deferred;
    scheduled += other.scheduled;
    return *this;
}

ShownState BrowsedMessage::state() const
{
    return shownState(received.stamp.state, lockedUntil.has_value());
}

ShownState shownState(MessageState state, bool locked)
{
    if (locked) {
        return ShownState::Locked;
    }
    if (state == MessageState::Deferred) {
        return ShownState::Deferred;
    }
    return state == MessageState::Scheduled ? ShownState::Scheduled : ShownState::Active;
}

MessageSelection MessageSelection::of(const std::vector<qint64>& sequenceNumbers)
{
    std::vector<NumberRange> ranges;
    ranges.reserve(sequenceNumbers.size());
    for (const qint64 number : sequenceNumbers) {
        ranges.push_back({number, number});
    }
    return {std::move(ranges)};
}

Json toJson(const BrowsedMessage& value)
{
    json_form::Writer field{toJson(value.received)};
    field("lockedUntil", value.lockedUntil);
    field("bodySize", value.bodySize);
    field("bodyCut", value.bodyCut);
    field("journeyId", value.journeyId);
    return std::move(field.object);
}

template <>
BrowsedMessage fromJson<BrowsedMessage>(const Json& json)
{
    BrowsedMessage value{fromJson<ReceivedMessage>(json)};
    json_form::Reader field{JsonFields(json)};
    field("lockedUntil", value.lockedUntil);
    field("bodySize", value.bodySize);
    field("bodyCut", value.bodyCut);
    field("journeyId", value.journeyId);
    return value;
}

Json toJson(const NumberRange& value)
{
    return value.first == value.last ? Json(value.first) : Json::array({value.first, value.last});
}

template <>
NumberRange fromJson<NumberRange>(const Json& json)
{
    if (!json.is_array()) {
        return {fromJson<qint64>(json), fromJson<qint64>(json)};
    }
    if (json.size() != 2 || fromJson<qint64>(json[0]) > fromJson<qint64>(json[1])) {
        throw Error(ErrorKind::InvalidArgument, "A range is [first, last], and first is not above last.");
    }
    return {fromJson<qint64>(json[0]), fromJson<qint64>(json[1])};
}

BUSBAR_DEFINE_JSON(StateCounts)
{
    field("active", it.active);
    field("locked", it.locked);
    field("deferred", it.deferred);
    field("scheduled", it.scheduled);
}

BUSBAR_DEFINE_JSON(BrowseRequest)
{
    field("position", it.position);
    field("fromSequenceNumber", it.fromSequenceNumber);
    field("count", it.count);
    field("bodyLimit", it.bodyLimit);
}

BUSBAR_DEFINE_JSON(BrowsePage)
{
    field("counts", it.counts);
    field("position", it.position);
    field("messages", it.messages);
}

BUSBAR_DEFINE_JSON(MessageSelection)
{
    field("sequenceNumbers", it.sequenceNumbers);
    field("states", it.states);
    field("sessionId", it.sessionId);
    field("deadLetterReason", it.deadLetterReason);
    field("text", it.text);
    field("filter", it.filter);
}

BUSBAR_DEFINE_JSON(Progress)
{
    field("examined", it.examined);
    field("remaining", it.remaining);
    field("rest", it.rest);
}

BUSBAR_DEFINE_JSON(SearchRequest)
{
    field("selection", it.selection);
    field("rest", it.rest);
    field("count", it.count);
    field("bodyLimit", it.bodyLimit);
}

BUSBAR_DEFINE_JSON(SearchSlice)
{
    field("messages", it.messages);
    field("matches", it.matches);
    field("filterFailures", it.filterFailures);
    field("firstFilterFailure", it.firstFilterFailure);
    field("progress", it.progress);
}

BUSBAR_DEFINE_JSON(DeadLetterGroup)
{
    field("reason", it.reason);
    field("description", it.description);
    field("count", it.count);
}

BUSBAR_DEFINE_JSON(SessionInfo)
{
    field("id", it.id);
    field("messages", it.messages);
    field("holder", it.holder);
    field("lockedUntil", it.lockedUntil);
    field("stateUpdatedAt", it.stateUpdatedAt);
    field("stateSize", it.stateSize);
    field("stateBase64", it.state);
}

} // namespace busbar
