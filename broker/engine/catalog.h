#pragma once

#include "engine/engine.h"
#include "engine/entity.h"

namespace busbar::engine {

/// All the entities. It takes descriptions as they come: engine/plan.h checks them first.
class Catalog {
public:
    /// Loads the storage's contents. `changesAvailable` is called when the first change follows takeChanges().
    /// `policiesRemoved` is called once an entity with access policies has gone.
    Catalog(Context& context, std::function<void()> changesAvailable, std::function<void()> policiesRemoved);

    Context& context() const { return m_context; }
    const EntityMap& queuesAndTopics() const { return m_entities; }

    Entity* find(const Address& address) const;
    Entity& get(const Address& address) const; ///< Throws Error (EntityNotFound).
    Queue& queue(const Address& address) const { return get(address).queue(address.subQueue); }

    /// Throws Error while commits fail, since changes would only pile up in memory.
    void requireWritable() const;

    /// For a call that changes it, which also counts as a use.
    Entity& use(const Address& address) const;
    Queue& useQueue(const Address& address) const { return use(address).queue(address.subQueue); }

    void forEach(const std::function<void(Entity&)>& visit) const;
    bool isForwardTarget(const Address& address) const;

    /// Creates the entity, or replaces its description.
    Entity& put(EntityDescription description);
    void remove(Entity& entity);

    void noteChanged(const Address& address);
    Changes takeChanges();

private:
    void load();
    Entity& insert(StoredEntity stored, qint64 lastSequenceNumber);
    void announceChange();

    Context& m_context;
    std::function<void()> m_changesAvailable;
    std::function<void()> m_policiesRemoved;
    Changes m_changes;
    EntityId m_lastId = 0;
    EntityMap m_entities;
};

} // namespace busbar::engine
