#pragma once

#include "http/api.h"

namespace busbar::flows {
class Flows;
}

namespace busbar::http {

/// The control API's routes for flows and runs, all of them for the owner only. The arguments must outlive them.
std::vector<Route> flowRoutes(flows::Flows& flows, const KeyMask& keys);

/// The signed URLs below `/workflows/` that start a run or answer a webhook. To come before the APIs for entities.
Api workflowApi(flows::Flows& flows);

} // namespace busbar::http
