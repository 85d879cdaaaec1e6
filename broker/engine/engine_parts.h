#pragma once

#include "engine/catalog.h"

namespace busbar::engine {

/// Engine's state, for the files that implement it, which are named engine_*.cpp.
struct Engine::Parts {
    Parts(Engine& engine, Storage& storage, Clock& clock)
        : context{storage, clock}, catalog(context, [&engine] { emit engine.changesAvailable(); })
    {
    }

    /// While commits fail, changes would only pile up in memory.
    void requireWritable() const
    {
        if (auto failure = context.storage.failure()) {
            throw std::move(*failure);
        }
    }

    /// For a call that changes it, which also counts as a use.
    Entity& use(const Address& address) const
    {
        requireWritable();
        Entity& entity = catalog.get(address);
        entity.touch();
        return entity;
    }

    Queue& useQueue(const Address& address) const { return use(address).queue(address.subQueue); }

    Context context;
    Catalog catalog;
};

} // namespace busbar::engine
