#pragma once

#include "http/message.h"

namespace busbar::http {

/// The answer that turns a connection into a WebSocket for AMQP (RFC 6455, section 4). Throws ProtocolError.
Response acceptWebSocket(const Request& request);

} // namespace busbar::http
