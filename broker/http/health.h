#pragma once

#include "http/api.h"

namespace busbar::http {

/// `GET /health`, as Microsoft's emulator answers it. Unhealthy while the store cannot commit.
Api healthApi();

} // namespace busbar::http
