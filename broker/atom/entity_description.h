#pragma once

#include "atom/xml.h"
#include "model/entity.h"

namespace busbar::atom {

/// Of all a topic's subscriptions.
struct FilterCounts {
    qint64 sql = 0;
    qint64 correlation = 0;
};

/// Which of the elements that Azure does not always write are wanted.
struct Detail {
    bool activity = true;  ///< Count details and the last access, which the answer to a PUT lacks.
    bool since2021 = true; ///< Those that came with the API version 2021-05.
    std::optional<FilterCounts> filterCounts;
};

/// A QueueDescription, TopicDescription or SubscriptionDescription, with every element in Azure's order.
Element entityDescription(const EntityInfo& info, const Detail& detail);

/// Reads any of the three, but for the address, which is not in it. Elements may come in any order; an absent one
/// means the default, and a read-only or unknown one is ignored. Throws Error, but does not check ranges.
EntityDescription readEntity(const Element& description);

/// What a client sends to create or update an entity: only what can be set, in Azure's order. A new subscription
/// starts with `firstRule`.
Element entityRequest(const EntityDescription& entity, const Rule* firstRule = nullptr);

Element namespaceDescription(const QString& name, Time createdAt);

} // namespace busbar::atom
