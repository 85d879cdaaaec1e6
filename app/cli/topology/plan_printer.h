#pragma once

#include "client/topology/deployment.h"
#include "model/json.h"

namespace busbar::cli {

/// A line for each entity and flow, its differences below it, and the totals. `target` tells what deletions would lose.
QString planAsText(const topology::Plan& plan, const client::Snapshot& target);

Json planAsJson(const topology::Plan& plan, const client::Snapshot& target);

} // namespace busbar::cli
