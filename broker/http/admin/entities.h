#pragma once

#include "http/message.h"

/// Queues, topics and subscriptions. Each throws Error.
namespace busbar::http::admin {

Response listQueues(engine::Engine& engine, const Request& request);
Response listTopics(engine::Engine& engine, const Request& request);
Response listSubscriptions(engine::Engine& engine, const Request& request);

Response getEntity(engine::Engine& engine, const Request& request);
Response putEntity(const access::Access& access, engine::Engine& engine, const Request& request);
Response deleteEntity(engine::Engine& engine, const Request& request);

} // namespace busbar::http::admin
