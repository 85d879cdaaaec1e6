#pragma once

#include "model/entity.h"

/// The pointers point into the topology.
namespace busbar::topology {

/// Queues, then each topic followed by its subscriptions. Throws Error for a subscription without its topic.
std::vector<const EntityDescription*> inNameOrder(const Topology& topology);

/// Each entity after its topic and after the targets of its forwards, unless those form a circle.
std::vector<const EntityDescription*> inCreationOrder(const Topology& topology);

/// Where its messages and its dead letters are forwarded, each once.
std::vector<Address> forwardTargets(const EntitySettings& settings);

} // namespace busbar::topology
