#pragma once

#include "http/message.h"

namespace busbar::http::rest {

bool isBatch(const Request& request);

/// The message in a request's body and headers, or those of its JSON batch. One without an id is given one.
/// Throws Error.
std::vector<Message> readMessages(const Request& request);

} // namespace busbar::http::rest
