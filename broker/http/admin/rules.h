#pragma once

#include "http/message.h"

/// A subscription's rules. Each throws Error.
namespace busbar::http::admin {

Response listRules(engine::Engine& engine, const Request& request);
Response getRule(engine::Engine& engine, const Request& request);
Response putRule(engine::Engine& engine, const Request& request);
Response deleteRule(engine::Engine& engine, const Request& request);

} // namespace busbar::http::admin
