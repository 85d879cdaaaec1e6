#include "engine/catalog.h"

#include "engine/errors.h"

namespace busbar::engine {
namespace {

Entity* findIn(const EntityMap& entities, const QString& name)
{
    const auto found = entities.find(name);
    return found == entities.end() ? nullptr : found->second.get();
}

void dateRules(std::vector<Rule>& rules, const Entity* existing, Time now)
{
    QHash<QString, Time> createdAt;
    for (const Rule& rule : existing ? std::span(existing->description().rules) : std::span<const Rule>()) {
        createdAt.insert(rule.name, rule.createdAt);
    }
    for (Rule& rule : rules) {
        rule.createdAt = createdAt.value(rule.name, now);
    }
}

} // namespace

Catalog::Catalog(Context& context, std::function<void()> changesAvailable, std::function<void()> policiesRemoved)
    : m_context(context), m_policiesRemoved(std::move(policiesRemoved))
{
    load();
    takeChanges();
    m_changesAvailable = std::move(changesAvailable);
}

void Catalog::load()
{
    QHash<EntityId, Entity*> loaded;
    const auto withId = [&](EntityId id) -> Entity& {
        Entity* entity = loaded.value(id);
        if (!entity) {
            throw Error(ErrorKind::Storage, "The store is damaged: it holds data of an entity that it does not list.");
        }
        return *entity;
    };
    m_context.storage.load({
        [&](Duration offset) { m_context.clock.restoreOffset(offset); },
        [&](StoredEntity stored, qint64 lastSequenceNumber) {
            m_lastId = stored.id;
            loaded.insert(m_lastId, &insert(std::move(stored), lastSequenceNumber));
        },
        [&](const EntryPlace& place, Entry entry) { withId(place.entity).restore(place, std::move(entry)); },
        [&](EntityId id, const QString& sessionId, SessionState state) {
            withId(id).queue(SubQueue::Main).sessions().restoreState(sessionId, std::move(state));
        },
        [&](EntityId id, const QByteArray& key, Time seenAt) { withId(id).duplicates().restore(key, seenAt); },
        std::bind_front(&Documents::restore, &m_context.documents),
    });
    forEach(&Entity::applySettings);
}

Entity* Catalog::find(const Address& address) const
{
    Entity* entity = findIn(m_entities, address.name);
    if (!entity || !address.isSubscription()) {
        return entity;
    }
    return entity->topic() ? findIn(entity->topic()->subscriptions(), address.subscription) : nullptr;
}

Entity& Catalog::get(const Address& address) const
{
    Entity* entity = find(address);
    if (!entity) {
        throw entityNotFound(address.entity());
    }
    return *entity;
}

void Catalog::requireWritable() const
{
    if (auto failure = m_context.storage.failure()) {
        throw std::move(*failure);
    }
}

Entity& Catalog::use(const Address& address) const
{
    requireWritable();
    Entity& entity = get(address);
    entity.touch();
    return entity;
}

void Catalog::forEach(const std::function<void(Entity&)>& visit) const
{
    for (const auto& [name, entity] : m_entities) {
        visit(*entity);
        if (Topic* topic = entity->topic()) {
            for (const auto& [subscriptionName, subscription] : topic->subscriptions()) {
                visit(*subscription);
            }
        }
    }
}

bool Catalog::isForwardTarget(const Address& address) const
{
    bool found = false;
    forEach([&](const Entity& entity) {
        for (const QString& target : {entity.settings().forwardTo, entity.settings().forwardDeadLetteredMessagesTo}) {
            found = found || (!target.isEmpty() && Address::parse(target) == address);
        }
    });
    return found;
}

Entity& Catalog::put(EntityDescription description)
{
    const Time now = m_context.clock.wall();
    Entity* entity = find(description.address);
    dateRules(description.rules, entity, now);
    if (entity) {
        description.address = entity->address();
        entity->redescribe(std::move(description));
    } else {
        entity = &insert({++m_lastId, std::move(description), now, now}, 0);
    }
    m_context.storage.putEntity(entity->stored());
    entity->markChanged();
    entity->applySettings();

    if (Entity* parent = entity->parent()) {
        parent->topic()->rulesChanged();
        parent->touch();
        parent->markChanged();
    } else if (Topic* topic = entity->topic()) {
        topic->rulesChanged();
        for (const auto& [name, subscription] : topic->subscriptions()) {
            subscription->applySettings();
        }
    }
    return *entity;
}

void Catalog::remove(Entity& entity)
{
    while (entity.topic() && !entity.topic()->subscriptions().empty()) {
        remove(*entity.topic()->subscriptions().begin()->second);
    }
    entity.erase();
    const Address address = entity.address();
    const bool hadPolicies = !entity.description().accessPolicies.empty();
    if (Entity* parent = entity.parent()) {
        parent->topic()->rulesChanged();
        parent->topic()->subscriptions().erase(address.subscription);
    } else {
        m_entities.erase(address.name);
    }
    m_changes.removed.push_back(address);
    announceChange();
    if (hadPolicies) {
        m_policiesRemoved();
    }
}

void Catalog::noteChanged(const Address& address)
{
    m_changes.changed.push_back(address);
    announceChange();
}

Changes Catalog::takeChanges()
{
    Changes changes = std::exchange(m_changes, {});
    std::erase_if(changes.changed, [this](const Address& address) {
        Entity* entity = find(address);
        return !entity || !entity->takeChanged();
    });
    return changes;
}

Entity& Catalog::insert(StoredEntity stored, qint64 lastSequenceNumber)
{
    Address& address = stored.description.address;
    Entity* parent = address.isSubscription() ? &get(address.topic()) : nullptr;
    if (parent) {
        address.name = parent->address().name;
    }
    auto& slot = parent ? parent->topic()->subscriptions()[address.subscription] : m_entities[address.name];
    slot = std::make_unique<Entity>(*this, std::move(stored), parent, lastSequenceNumber);
    return *slot;
}

void Catalog::announceChange()
{
    if (m_changesAvailable && m_changes.changed.size() + m_changes.removed.size() == 1) {
        m_changesAvailable();
    }
}

} // namespace busbar::engine
