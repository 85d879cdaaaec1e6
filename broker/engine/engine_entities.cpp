#include "engine/engine_parts.h"
#include "engine/errors.h"
#include "engine/plan.h"

namespace busbar::engine {
namespace {

EntityInfo checkAndPut(Catalog& catalog, EntityDescription entity, const EntitySettings& previous)
{
    checkPlan(catalog, {&entity, 1}, false);
    if (const QStringList missing = missingReferences(catalog, entity, previous); !missing.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, missing.first());
    }
    return catalog.put(std::move(entity)).info();
}

} // namespace

std::vector<EntityInfo> Engine::entities() const
{
    std::vector<EntityInfo> infos;
    m_parts->catalog.forEach([&](const Entity& entity) { infos.push_back(entity.info()); });
    return infos;
}

std::vector<EntityInfo> Engine::list(EntityKind kind, const Address& topic, qint64 skip, qint64 count) const
{
    const EntityMap* entities = &m_parts->catalog.queuesAndTopics();
    if (kind == EntityKind::Subscription) {
        Topic* parent = m_parts->catalog.get(topic).topic();
        if (!parent) {
            throw entityNotFound(topic);
        }
        entities = &parent->subscriptions();
    }
    std::vector<EntityInfo> infos;
    for (auto next = entities->begin(); next != entities->end() && std::ssize(infos) < count; ++next) {
        if (next->second->description().kind == kind && skip-- <= 0) {
            infos.push_back(next->second->info());
        }
    }
    return infos;
}

EntityInfo Engine::info(const Address& entity) const
{
    return m_parts->catalog.get(entity).info();
}

const EntityDescription* Engine::find(const Address& entity) const
{
    const Entity* found = m_parts->catalog.find(entity);
    return found ? &found->description() : nullptr;
}

void Engine::forEachDescription(const std::function<void(const EntityDescription&)>& visit) const
{
    m_parts->catalog.forEach([&](const Entity& entity) { visit(entity.description()); });
}

EntityInfo Engine::create(EntityDescription entity)
{
    m_parts->catalog.requireWritable();
    if (find(entity.address)) {
        throw Error(ErrorKind::EntityExists,
                    QString("The messaging entity '%1' already exists.").arg(entity.address.path()));
    }
    return checkAndPut(m_parts->catalog, std::move(entity), {});
}

EntityInfo Engine::update(EntityDescription entity)
{
    const Entity& stored = m_parts->catalog.use(entity.address);
    const EntitySettings previous = stored.settings();
    const bool changesPolicies = entity.accessPolicies != stored.description().accessPolicies;
    EntityInfo info = checkAndPut(m_parts->catalog, std::move(entity), previous);
    if (changesPolicies) {
        emit accessPoliciesChanged();
    }
    return info;
}

void Engine::remove(const Address& entity)
{
    if (entity.subQueue != SubQueue::Main) {
        throw Error(ErrorKind::NotAllowed, "A dead-letter queue cannot be deleted by itself.");
    }
    m_parts->catalog.remove(m_parts->catalog.use(entity));
}

void Engine::addRule(const Address& subscription, Rule rule)
{
    EntityDescription entity = m_parts->catalog.use(subscription).description();
    entity.rules.push_back(std::move(rule));
    update(std::move(entity));
}

void Engine::removeRule(const Address& subscription, const QString& name)
{
    EntityDescription entity = m_parts->catalog.use(subscription).description();
    if (std::erase_if(entity.rules,
                      [&](const Rule& rule) { return rule.name.compare(name, Qt::CaseInsensitive) == 0; }) == 0) {
        throw entityNotFound({subscription.path() + "/rules/" + name});
    }
    update(std::move(entity));
}

ApplyReport Engine::apply(const Topology& topology, const std::vector<Address>& removals)
{
    m_parts->catalog.requireWritable();
    Catalog& catalog = m_parts->catalog;
    checkPlan(catalog, topology.entities, true, removals);

    ApplyReport report;
    for (const Address& address : removals) {
        report.removed.push_back(address);
        if (Entity* entity = catalog.find(address)) { // Unless its topic went before it.
            catalog.remove(*entity);
        }
    }
    for (EntityDescription entity : topology.entities) {
        const EntityDescription* existing = find(entity.address);
        if (existing) {
            entity.accessPolicies = existing->accessPolicies;
            if (entity.ruleTests.empty()) { // Most formats cannot carry them.
                entity.ruleTests = existing->ruleTests;
            }
        }
        if (existing && entity == *existing) {
            ++report.unchanged;
        } else {
            (existing ? report.updated : report.created).push_back(entity.address);
            catalog.put(std::move(entity));
        }
    }
    for (const EntityDescription& entity : topology.entities) {
        report.warnings += missingReferences(catalog, entity, {});
    }
    return report;
}

} // namespace busbar::engine
