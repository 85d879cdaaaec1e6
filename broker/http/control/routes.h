#pragma once

#include "http/control/control_api.h"

/// The control API's routes by subject. Their patterns leave out the `_busbar/` they share.
namespace busbar::http::control {

std::vector<Route> brokerRoutes(engine::Engine& engine, const access::Access& access, const HostFacts& host);
std::vector<Route> entityRoutes(engine::Engine& engine);
std::vector<Route> messageRoutes(engine::Engine& engine);

} // namespace busbar::http::control
