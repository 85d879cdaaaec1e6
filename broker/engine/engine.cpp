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

void Engine::whenDurable(Reply<> reply)
{
    m_parts->context.storage.whenDurable(std::move(reply));
}

Changes Engine::takeChanges()
{
    return m_parts->catalog.takeChanges();
}

} // namespace busbar::engine
