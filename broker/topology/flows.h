#pragma once

#include "model/flow.h"

/// A Topology holds its flows as JSON text.
namespace busbar::topology {

inline std::vector<Flow> flowsOf(const Topology& topology)
{
    std::vector<Flow> flows;
    flows.reserve(topology.flows.size());
    for (const QByteArray& text : topology.flows) {
        flows.push_back(fromJson<Flow>(parseJson(text)));
    }
    return flows;
}

inline void addFlow(Topology& topology, const Flow& flow)
{
    topology.flows.push_back(printJson(toJson(flow)));
}

} // namespace busbar::topology
