#pragma once

#include "client/azure/atom_client.h"
#include "model/entity.h"

namespace busbar::client::azure {

/// Reads and edits entities through the administration API. What it answers is spelt as a local broker spells it:
/// a forward is a name, and a size is that of one partition.
class Entities {
public:
    explicit Entities(Route& route) : m_route(route), m_atom(route) {}

    /// Shows, with one small call, that the namespace answers and takes the credentials. Answers its tier, unless they
    /// are for one entity only.
    Task<QString> probe();

    /// In name order, each topic followed by its subscriptions, which lack their rules: those take a call each.
    Task<std::vector<EntityInfo>> outline();
    Task<std::vector<EntityInfo>> outlineOf(QString queueOrTopic); ///< Empty if there is none.
    Task<> addRules(EntityInfo& entity);

    Task<std::vector<EntityInfo>> all();
    Task<std::vector<EntityInfo>> family(QString queueOrTopic); ///< It and its subscriptions.
    Task<EntityInfo> one(Address address);
    Task<std::vector<AccessPolicy>> accessPolicies(Address address);

    Task<> create(EntityDescription entity);
    Task<> updateSettings(Address address, EntityKind kind, EntitySettings settings);
    Task<> setAccessPolicies(Address address, std::vector<AccessPolicy> policies);
    Task<> remove(Address address);

    /// Adds and changes before it removes, so that no message that both sets take is missed meanwhile.
    Task<> setRules(Address subscription, std::vector<Rule> rules);

private:
    Task<EntityInfo> reported(Address address); ///< As the namespace spells it, with keys.
    Task<std::vector<EntityInfo>> listed(QString path, QString topic);
    Task<> addSubscriptions(std::vector<EntityInfo>& family);
    Task<std::vector<Rule>> rulesOf(Address subscription);
    atom::Element requestFor(EntityDescription entity, const Rule* firstRule = nullptr) const;

    Route& m_route;
    AtomClient m_atom;
};

/// Refuses what a remote namespace would refuse halfway, or silently drop. Throws Error.
void validateForAzure(const EntityDescription& entity);

} // namespace busbar::client::azure
