#pragma once

#include "model/json.h"

/// Busbar's own topology file, which docs/topology.md describes.
namespace busbar::topology {

bool isBusbarFormat(const Json& document);

/// Strict, since a misspelt key must not pass for a default. Throws Error, naming the entity.
Topology readBusbarFormat(const Json& document);

Json writeBusbarFormat(const Topology& topology);

} // namespace busbar::topology
