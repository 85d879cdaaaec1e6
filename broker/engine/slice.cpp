#include "engine/slice.h"

#include "engine/entity.h"
#include "model/action_terms.h"

namespace busbar::engine {
namespace {

bool meets(const Entry& entry, const MessageSelection& selection, bool entriesKnowSessions)
{
    return (selection.states.empty() ||
            std::ranges::count(selection.states, shownState(entry.state, entry.locked)) > 0) &&
           (!selection.sessionId || !entriesKnowSessions || sessionIdOf(entry) == selection.sessionId) &&
           (!selection.deadLetterReason ||
            deadLetterText(entry, deadLetterReasonProperty) == *selection.deadLetterReason);
}

} // namespace

std::vector<Picked> pick(const Queue& queue, const std::vector<qint64>& sequenceNumbers)
{
    std::vector<Picked> picked;
    std::optional<QHash<qint64, QUuid>> tokens;
    for (const qint64 number : sequenceNumbers) {
        const Entry& entry = queue.entries().at(number);
        picked.push_back({{entry, queue.stampOf(number, entry)}});
        if (entry.locked) {
            if (!tokens) {
                tokens = queue.locks().within(number, sequenceNumbers.back());
            }
            picked.back().lockedUntil = queue.context().clock.toWall(queue.lockEnd(tokens->value(number)));
        }
    }
    return picked;
}

Slice nextSlice(const Queue& queue, const MessageSelection& selection, const std::optional<NumberRange>& rest,
                bool willRead)
{
    constexpr qint64 maxExamined = 50'000;
    constexpr qint64 maxBytes = 8 << 20;
    const std::size_t maxPicked = willRead ? 2000 : 10'000;
    const Entries& entries = queue.entries();
    // What an action puts back gets a higher number, so nothing is taken twice.
    const qint64 highest = queue.entity().lastSequenceNumber();
    const NumberRange bounds = rest ? NumberRange{rest->first, std::min(rest->last, highest)} : NumberRange{0, highest};

    Slice slice;
    std::vector<qint64> numbers;
    qint64 bytes = 0;
    for (const NumberRange& range : rangesWithin(selection, bounds)) {
        auto next = entries.from(range.first);
        for (; next != entries.end() && next->first <= range.last && !slice.progress.rest; ++next) {
            if (slice.progress.examined == maxExamined || numbers.size() == maxPicked || bytes >= maxBytes) {
                slice.progress.rest = {next->first, bounds.last};
                break;
            }
            ++slice.progress.examined;
            if (meets(next->second, selection, queue.entity().settings().requiresSession)) {
                numbers.push_back(next->first);
                bytes += willRead ? sizeOf(next->second) : 0;
            }
        }
        if (next != entries.end() && next->first <= range.last) {
            slice.progress.remaining += entries.countBetween(next->first, range.last);
        }
    }
    slice.picked = pick(queue, numbers);
    return slice;
}

rules::ContentMatcher matcherFor(const Queue& queue, MessageSelection selection)
{
    if (queue.entity().settings().requiresSession) {
        selection.sessionId.reset();
    }
    return rules::ContentMatcher(selection);
}

BrowsedMessage browsed(const Picked& picked, ReceivedMessage received, std::optional<qint64> bodyLimit)
{
    BrowsedMessage shown = browsedMessage(std::move(received), bodyLimit);
    shown.lockedUntil = picked.lockedUntil;
    shown.journeyId = journeyText(journeyOf(picked.stamped.entry.payload));
    return shown;
}

} // namespace busbar::engine
