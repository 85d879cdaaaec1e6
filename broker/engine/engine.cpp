#include "engine/engine_parts.h"

namespace busbar::engine {

Engine::Engine(Storage& storage, Clock& clock) : m_parts(std::make_unique<Parts>(*this, storage, clock))
{
    connect(&clock, &Clock::advanced, this, [&storage, &clock] { storage.putClockOffset(clock.offset()); });
}

Engine::~Engine() = default;

Clock& Engine::clock() const
{
    return m_parts->context.clock;
}

MessageTools& Engine::messageTools() const
{
    return m_parts->messageTools;
}

const Trace& Engine::trace() const
{
    return m_parts->context.trace;
}

Faults& Engine::faults() const
{
    return m_parts->faults;
}

Clients& Engine::clients() const
{
    return m_parts->clients;
}

Documents& Engine::documents() const
{
    return m_parts->context.documents;
}

bool Engine::isClaimed(const QString& blobPath) const
{
    return m_parts->context.claims.contains(blobPath);
}

void Engine::whenDurable(Reply<> reply)
{
    m_parts->context.storage.whenDurable(std::move(reply));
}

Changes Engine::takeChanges()
{
    return m_parts->catalog.takeChanges();
}

} // namespace busbar::engine
