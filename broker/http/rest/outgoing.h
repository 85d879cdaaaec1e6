#pragma once

#include "http/message.h"

namespace busbar::http::rest {

/// A received message as a response: 201 with a Location if it is locked, else 200. Properties whose name or type a
/// header cannot carry are left out.
Response messageAnswer(const Request& request, const ReceivedMessage& received);

} // namespace busbar::http::rest
