#pragma once

#include "rules/topic_rules.h"

namespace busbar::rules {

/// How many copies of one message a subscription gets.
struct CopyCount {
    int delivered = 0;
    int deadLettered = 0;
    bool operator==(const CopyCount&) const = default;
};

struct ReplayChange {
    enum class Kind : quint8 {
        Gained,       ///< Delivered now, and not before.
        Lost,         ///< Delivered before, and not now.
        Doubled,      ///< More copies than before, and more than one.
        DeadLettered, ///< None of those, but more dead letters than before.
        Altered,      ///< Fewer copies or dead letters, or copies with other properties.
    };

    Kind kind = Kind::Gained;
    std::size_t record = 0;       ///< An index into the traffic.
    std::size_t subscription = 0; ///< An index into the draft's subscriptions.
    CopyCount before;
    CopyCount after;
};

/// What would have gone differently under the draft, by record and then by subscription. The draft must be a copy of
/// `saved` with some rules changed. Only changed subscriptions are evaluated, unless the topic's catch-all is affected.
std::vector<ReplayChange> replay(const TopicRules& saved, const TopicRules& draft,
                                 std::span<const TrafficRecord> traffic);

} // namespace busbar::rules
