#pragma once

#include "http/api.h"

namespace busbar::http {

class RequestLog;

/// What only the host knows. Asked when a request needs it.
struct HostFacts {
    std::function<QString()> connectionString;                  ///< With the public key.
    std::function<QString()> certificatePath;                   ///< May make the certificate, and may throw Error.
    std::function<void(QString RootKeys::* key)> regenerateKey; ///< For good. May throw Error.
    RequestLog* requests = nullptr;

    /// Checks a topology's flows and the removal of others, changing nothing, and returns the step that applies them,
    /// which cannot fail.
    std::function<std::function<void(ApplyReport&)>(const Topology&, const QStringList& unwanted)> prepareFlows;
};

/// Busbar's own JSON API, which claims every path below `/_busbar/`; docs/control-api.md describes it.
/// The engine and the access checks must outlive it. `featureRoutes` are those of flows, blobs and the like: their
/// patterns leave out `_busbar/`, and a file resources/openapi/control*.json describes each.
Api controlApi(engine::Engine& engine, const access::Access& access, const HostFacts& host,
               const std::vector<Route>& featureRoutes = {});

/// The control API's OpenAPI document, which needs no credentials. It goes before controlApi().
Api controlDescriptionApi();

} // namespace busbar::http
