#pragma once

#include "topology/plan.h"

namespace busbar::topology {

/// The step that makes `current`, or nothing if it is null, into `wanted`. An update without differences or obstacle
/// means that they are alike.
Step stepBetween(const EntityDescription* current, EntityDescription wanted);

} // namespace busbar::topology
