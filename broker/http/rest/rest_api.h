#pragma once

#include "http/api.h"

namespace busbar::http {

/// Azure's REST API for sending, receiving and settling messages.
Api restApi(engine::Engine& engine);

} // namespace busbar::http
