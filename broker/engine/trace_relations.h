#pragma once

#include "engine/trace.h"

namespace busbar::engine {

struct Relative {
    JourneyId id = 0;
    bool matched = false;
    std::optional<JourneyId> parent;
    QString relation;
};

struct Family {
    std::vector<Relative> members; ///< Oldest first.
    bool more = false;
};

/// The journeys that carry an id, the latest if they are too many, and those that share an id with them in turn.
/// A journey's parent is the earlier one that it answers (by MessageId, or by a flow's run) or else the first to share
/// an id with it.
Family familyOf(const Trace& trace, const QString& id, std::size_t limit);

} // namespace busbar::engine
