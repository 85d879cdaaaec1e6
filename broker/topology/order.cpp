#include "topology/order.h"

#include "model/error.h"

#include <set>

namespace busbar::topology {
namespace {

using Entities = std::vector<const EntityDescription*>;

Entities sortedByName(const Topology& topology)
{
    std::map<std::tuple<bool, QString, QString>, const EntityDescription*> byName;
    for (const EntityDescription& entity : topology.entities) {
        byName[{entity.kind != EntityKind::Queue, entity.address.name.toLower(),
                entity.address.subscription.toLower()}] = &entity;
    }
    Entities sorted;
    for (const auto& [key, entity] : byName) {
        sorted.push_back(entity);
    }
    return sorted;
}

/// Only queues both forward and are forwarded to, so only they need sorting out.
void appendQueues(const Entities& queues, Entities& order)
{
    std::map<QString, std::size_t> byKey;
    for (std::size_t index = 0; index < queues.size(); ++index) {
        byKey[queues[index]->address.key()] = index;
    }
    std::vector<int> awaited(queues.size());
    std::vector<std::vector<std::size_t>> sources(queues.size());
    std::set<std::pair<bool, std::size_t>> pending; // Those that await nothing come first.
    for (std::size_t index = 0; index < queues.size(); ++index) {
        for (const Address& target : forwardTargets(queues[index]->settings)) {
            if (const auto found = byKey.find(target.key()); found != byKey.end()) {
                sources[found->second].push_back(index);
                ++awaited[index];
            }
        }
        pending.insert({awaited[index] > 0, index});
    }
    while (!pending.empty()) {
        const std::size_t next = pending.extract(pending.begin()).value().second;
        order.push_back(queues[next]);
        for (const std::size_t source : sources[next]) {
            if (--awaited[source] == 0 && pending.erase({true, source}) > 0) {
                pending.insert({false, source});
            }
        }
    }
}

} // namespace

std::vector<const EntityDescription*> inNameOrder(const Topology& topology)
{
    Entities sorted = sortedByName(topology);
    std::optional<Address> topic;
    for (const EntityDescription* entity : sorted) {
        if (entity->kind == EntityKind::Topic) {
            topic = entity->address;
        } else if (entity->kind == EntityKind::Subscription && topic != entity->address.topic()) {
            throw Error(ErrorKind::InvalidArgument, describe(*entity) + " cannot be exported without its topic.");
        }
    }
    return sorted;
}

std::vector<const EntityDescription*> inCreationOrder(const Topology& topology)
{
    std::map<EntityKind, Entities> byKind;
    for (const EntityDescription* entity : sortedByName(topology)) {
        byKind[entity->kind].push_back(entity);
    }
    Entities order = byKind[EntityKind::Topic];
    appendQueues(byKind[EntityKind::Queue], order);
    std::ranges::copy(byKind[EntityKind::Subscription], std::back_inserter(order));
    return order;
}

std::vector<Address> forwardTargets(const EntitySettings& settings)
{
    std::vector<Address> targets;
    for (const QString& forward : {settings.forwardTo, settings.forwardDeadLetteredMessagesTo}) {
        if (!forward.isEmpty() && (targets.empty() || targets.front() != Address::parse(forward))) {
            targets.push_back(Address::parse(forward));
        }
    }
    return targets;
}

} // namespace busbar::topology
