#include "ui/entities/catalog.h"

#include <QSet>

namespace busbar::ui {
namespace {

bool listsTopic(const std::vector<Address>& addresses, const Address& topic)
{
    return std::ranges::any_of(
        addresses, [&](const Address& address) { return address.name.compare(topic.name, Qt::CaseInsensitive) == 0; });
}

} // namespace

bool CatalogChange::touches(const Address& entity) const
{
    return std::ranges::any_of(std::array{&added, &removed, &edited, &moved},
                               [&](const auto* list) { return std::ranges::find(*list, entity) != list->end(); });
}

bool CatalogChange::touchesTopic(const Address& topic) const
{
    return redefinesTopic(topic) || listsTopic(moved, topic);
}

bool CatalogChange::redefinesTopic(const Address& topic) const
{
    return listsTopic(added, topic) || listsTopic(removed, topic) || listsTopic(edited, topic);
}

Catalog::Catalog(client::Namespace& broker, QObject* parent) : QObject(parent), m_broker(broker)
{
    connect(&broker, &client::Namespace::connected, this, &Catalog::reload);
    connect(&broker, &client::Namespace::changed, this, [this](const client::Changes& changes) {
        if (m_loading) {
            m_overtaken.push_back(changes);
        } else {
            take(changes.entities, changes.removed);
        }
    });
}

Catalog::Key Catalog::keyOf(const Address& entity)
{
    return {entity.name.toLower(), entity.subscription.toLower()};
}

std::vector<const EntityInfo*> Catalog::entities() const
{
    std::vector<const EntityInfo*> all;
    all.reserve(m_entities.size());
    for (const auto& [key, entity] : m_entities) {
        all.push_back(&entity);
    }
    return all;
}

const EntityInfo* Catalog::find(const Address& entity) const
{
    const auto found = m_entities.find(keyOf(entity));
    return found == m_entities.end() ? nullptr : &found->second;
}

std::vector<const EntityInfo*> Catalog::subscriptionsOf(const Address& topic) const
{
    const Key key = keyOf(topic.topic());
    std::vector<const EntityInfo*> subscriptions;
    for (auto next = m_entities.upper_bound(key); next != m_entities.end() && next->first.first == key.first; ++next) {
        subscriptions.push_back(&next->second);
    }
    return subscriptions;
}

Topology Catalog::topology() const
{
    Topology topology;
    for (const auto& [key, entity] : m_entities) {
        topology.entities.push_back(entity.description);
    }
    return topology;
}

void Catalog::record(const EntityInfo& entity)
{
    EntityInfo recorded = entity;
    if (const EntityInfo* known = find(entity.description.address)) {
        if (known->description == entity.description || known->updatedAt > entity.updatedAt) {
            return;
        }
        recorded.counts = known->counts; // A notice may have brought newer ones.
    }
    take({recorded}, {});
}

void Catalog::reload()
{
    m_loading = true;
    m_overtaken.clear();
    m_broker.entities({this, [this, load = ++m_loads](const Result<std::vector<EntityInfo>>& result) {
                           if (load != m_loads) {
                               return;
                           }
                           m_loading = false;
                           if (result.ok()) {
                               replaceAll(result.value());
                           } else {
                               emit failed(result.error());
                           }
                           for (const client::Changes& changes : std::exchange(m_overtaken, {})) {
                               take(changes.entities, changes.removed);
                           }
                       }});
}

void Catalog::replaceAll(const std::vector<EntityInfo>& entities)
{
    QSet<Key> present;
    present.reserve(std::ssize(entities));
    for (const EntityInfo& entity : entities) {
        present.insert(keyOf(entity.description.address));
    }
    std::vector<Address> gone;
    for (const auto& [key, entity] : m_entities) {
        if (!present.contains(key)) {
            gone.push_back(entity.description.address);
        }
    }
    m_loaded = true;
    take(entities, gone);
}

void Catalog::take(const std::vector<EntityInfo>& entities, const std::vector<Address>& gone)
{
    std::map<Key, Address> removed;
    for (const Address& address : gone) {
        const Key key = keyOf(address);
        auto next = m_entities.lower_bound(key);
        while (next != m_entities.end() &&
               (address.isSubscription() ? next->first == key : next->first.first == key.first)) {
            removed.emplace(next->first, next->second.description.address);
            next = m_entities.erase(next);
        }
    }

    CatalogChange change;
    auto next = m_entities.begin(); // A whole list comes in order, and then needs no search.
    for (const EntityInfo& entity : entities) {
        const Address& address = entity.description.address;
        const std::size_t before = m_entities.size();
        const auto known = m_entities.try_emplace(next, keyOf(address), entity);
        next = std::next(known);
        if (m_entities.size() > before) {
            change.added.push_back(address);
            continue;
        }
        if (known->second.description.kind != entity.description.kind) {
            removed.emplace(known->first, address);
            change.added.push_back(address);
        } else if (known->second.description != entity.description) {
            change.edited.push_back(address);
        } else {
            change.moved.push_back(address);
            known->second = {std::move(known->second.description), entity.counts, entity.createdAt, entity.updatedAt,
                             entity.accessedAt};
            continue;
        }
        known->second = entity;
    }
    for (const auto& [key, address] : removed) {
        change.removed.push_back(address);
    }
    emit changed(change);
}

} // namespace busbar::ui
