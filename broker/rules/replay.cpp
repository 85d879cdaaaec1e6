#include "rules/replay.h"

#include "rules/changes.h"

#include <algorithm>
#include <map>

namespace busbar::rules {

namespace {

using CopiesBySubscription = std::map<std::size_t, std::vector<Copy>>;

CopiesBySubscription bySubscription(const Routing& routing)
{
    CopiesBySubscription copies;
    for (const Copy& copy : routing.copies) {
        copies[copy.subscription].push_back(copy);
    }
    return copies;
}

CopyCount countOf(const std::vector<Copy>& copies)
{
    CopyCount count;
    for (const Copy& copy : copies) {
        ++(copy.failure ? count.deadLettered : count.delivered);
    }
    return count;
}

ReplayChange::Kind kindOfChange(CopyCount before, CopyCount after)
{
    using enum ReplayChange::Kind;
    if (after.delivered > std::max(before.delivered, 1)) {
        return Doubled;
    }
    if ((before.delivered == 0) != (after.delivered == 0)) {
        return before.delivered == 0 ? Gained : Lost;
    }
    return after.deadLettered > before.deadLettered ? DeadLettered : Altered;
}

/// One version of a topic, with the rules of the subscriptions in which it differs from the other.
struct ReplaySide {
    const TopicRules& topic;
    std::vector<RulePlace> all = topic.activeRules();
    std::vector<RulePlace> changed;

    Routing route(const TrafficRecord& record, bool wholeTopic) const
    {
        return topic.route(record.message, topic.arrivalOf(record), wholeTopic ? all : changed);
    }
};

ReplaySide sideOf(const TopicRules& topic, const TopicRules& other)
{
    ReplaySide side{topic};
    std::vector<bool> differs;
    std::ranges::transform(topic.subscriptions(), other.subscriptions(), std::back_inserter(differs),
                           std::not_equal_to());
    std::ranges::copy_if(side.all, std::back_inserter(side.changed), [&](RulePlace place) {
        return place.subscription >= differs.size() || differs[place.subscription];
    });
    return side;
}

bool contentsDiffer(const Message& original, const std::vector<Copy>& before, const std::vector<Copy>& after,
                    const std::vector<Copy>& again)
{
    for (std::size_t index = 0; index < std::min(before.size(), again.size()); ++index) {
        const auto contents = [&](const std::vector<Copy>& copies) -> const Message& {
            return copies[index].changed ? *copies[index].changed : original;
        };
        if (!lastingChanges(contents(before), contents(after), contents(again)).empty()) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<ReplayChange> replay(const TopicRules& saved, const TopicRules& draft,
                                 std::span<const TrafficRecord> traffic)
{
    const ReplaySide savedSide = sideOf(saved, draft);
    const ReplaySide draftSide = sideOf(draft, saved);
    std::vector<ReplayChange> changes;
    for (std::size_t index = 0; index < traffic.size(); ++index) {
        const TrafficRecord& record = traffic[index];
        // The catch-all's share depends on the unchanged subscriptions too.
        const bool wholeTopic =
            draft.catchAll() && savedSide.route(record, false).unmatched != draftSide.route(record, false).unmatched;
        CopiesBySubscription before = bySubscription(savedSide.route(record, wholeTopic));
        CopiesBySubscription after = bySubscription(draftSide.route(record, wholeTopic));
        CopiesBySubscription again = bySubscription(draftSide.route(record, wholeTopic));
        for (const auto& [subscription, copies] : before) {
            after.try_emplace(subscription);
        }
        for (const auto& [subscription, copies] : after) {
            const CopyCount had = countOf(before[subscription]);
            const CopyCount has = countOf(copies);
            if (had != has || contentsDiffer(record.message, before[subscription], copies, again[subscription])) {
                changes.push_back({kindOfChange(had, has), index, subscription, had, has});
            }
        }
    }
    return changes;
}

} // namespace busbar::rules
