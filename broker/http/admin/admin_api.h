#pragma once

#include "http/api.h"

namespace busbar::http {

/// Azure's administration API, in Atom. It takes any path for an entity, so it comes after every other API.
Api adminApi(engine::Engine& engine, const access::Access& access);

} // namespace busbar::http
