#pragma once

#include "http/control/control_api.h"

/// The control API's routes by subject. Their patterns leave out the `_busbar/` they share.
namespace busbar::http::control {

std::vector<Route> brokerRoutes(engine::Engine& engine, const access::Access& access, const HostFacts& host);
std::vector<Route> entityRoutes(engine::Engine& engine, const access::Access& access, const HostFacts& host);
std::vector<Route> messageRoutes(engine::Engine& engine);
std::vector<Route> messageToolRoutes(engine::Engine& engine);
std::vector<Route> sessionRoutes(engine::Engine& engine);
std::vector<Route> traceRoutes(engine::Engine& engine, const KeyMask& keys, const HostFacts& host);
std::vector<Route> testControlRoutes(engine::Engine& engine);

/// The same routes, each of which first requires Manage on the namespace.
std::vector<Route> forNamespaceManagers(std::vector<Route> routes);

/// For a body that holds messages, once the caller is known to have the right on the path's entity.
qint64 messagesBodyLimit(const engine::Engine& engine, Right right, const Request& request);

} // namespace busbar::http::control
