#pragma once

#include "http/api.h"

namespace busbar::http {

/// What only the host knows. Asked when a request needs it.
struct HostFacts {
    std::function<QString()> connectionString; ///< With the public key.
    std::function<QString()> certificatePath;  ///< May make the certificate, and may throw Error.
};

/// Busbar's own JSON API, which claims every path below `/_busbar/`; docs/control-api.md describes it.
/// The engine and the access checks must outlive it.
Api controlApi(engine::Engine& engine, const access::Access& access, const HostFacts& host);

} // namespace busbar::http
