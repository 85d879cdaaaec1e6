#pragma once

#include "http/api.h"

namespace busbar::blobs {
class Store;
}

/// The blob store over HTTP; docs/integration.md describes it. The store must outlive the routes.
namespace busbar::http {

/// `/blobs/{container}/{name}`. To come after the REST API and before the administration API, which keep the entities
/// below `blobs`.
std::vector<Api> blobApis(blobs::Store& store);

/// For the control API: a blob's bytes, for a viewer that has no link.
std::vector<Route> blobControlRoutes(blobs::Store& store);

} // namespace busbar::http
