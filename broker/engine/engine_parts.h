#pragma once

#include "engine/catalog.h"
#include "engine/clients.h"
#include "engine/faults.h"
#include "engine/message_tools.h"

namespace busbar::engine {

/// Engine's state, for the files that implement it, which are named engine_*.cpp.
struct Engine::Parts {
    Parts(Engine& engine, Storage& storage, Clock& clock)
        : context{storage, clock, Claims([&engine](const QString& path) { emit engine.claimReleased(path); })},
          catalog(
              context, [&engine] { emit engine.changesAvailable(); },
              [&engine] { emit engine.accessPoliciesChanged(); })
    {
    }

    Context context;
    Catalog catalog;
    MessageTools messageTools{catalog};
    Faults faults{catalog};
    Clients clients;
};

} // namespace busbar::engine
