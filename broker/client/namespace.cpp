#include "client/namespace.h"

namespace busbar::client {

Topology topologyOf(const std::vector<EntityInfo>& entities)
{
    Topology topology;
    for (const EntityInfo& entity : entities) {
        topology.entities.push_back(entity.description);
        topology.entities.back().accessPolicies.clear();
    }
    return topology;
}

} // namespace busbar::client
