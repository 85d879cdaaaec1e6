#include "topology/plan.h"

#include "topology/differences.h"
#include "topology/flows.h"
#include "topology/order.h"

#include <QSet>

namespace busbar::topology {
namespace {

using EntitiesByKey = QHash<QString, const EntityDescription*>;

EntitiesByKey byKey(const Topology& topology)
{
    EntitiesByKey entities;
    for (const EntityDescription& entity : topology.entities) {
        entities.insert(entity.address.key(), &entity);
    }
    return entities;
}

void planEntities(const Topology& current, const Topology& wanted, Pruning pruning, Plan& plan)
{
    const EntitiesByKey listed = byKey(wanted);
    EntitiesByKey present = byKey(current);
    for (const EntityDescription* entity : inCreationOrder(wanted)) {
        Step step = stepBetween(present.value(entity->address.key()), *entity);
        present.insert(entity->address.key(), entity);
        for (const Address& target : forwardTargets(entity->settings)) {
            const bool isPresent = present.contains(target.key());
            if (listed.contains(target.key())) {
                step.forwardsAhead = step.forwardsAhead || !isPresent;
            } else if (!isPresent || pruning != Pruning::Keep) {
                plan.warnings += QString("The %1 forwards to '%2', which %3.")
                                     .arg(describe(*entity), target.name, isPresent ? "is deleted" : "does not exist");
            }
        }
        if (step.change == Change::Update && step.differences.empty() && step.obstacle.isEmpty()) {
            ++plan.unchanged;
        } else {
            plan.changes.entities.push_back(step.entity);
            plan.steps.push_back(std::move(step));
        }
    }
    if (pruning != Pruning::Keep) {
        std::vector<const EntityDescription*> existing = inCreationOrder(current);
        std::ranges::reverse(existing);
        for (const EntityDescription* entity : existing) {
            if (!listed.contains(entity->address.key())) {
                plan.steps.push_back({Change::Delete, *entity});
            }
        }
    }
}

Flow comparable(Flow flow)
{
    flow.enabled = false;
    flow.name = flow.name.toLower();
    return withoutSecrets(std::move(flow));
}

void planFlows(const Topology& current, const Topology& wanted, Pruning pruning, Plan& plan)
{
    std::map<QString, Flow> unlisted;
    for (const Flow& flow : flowsOf(current)) {
        unlisted[flow.name.toLower()] = flow;
    }
    for (const Flow& flow : flowsOf(wanted)) {
        const auto existing = unlisted.extract(flow.name.toLower());
        if (existing && comparable(existing.mapped()) == comparable(flow)) {
            ++plan.unchanged;
        } else {
            plan.flowChanges.push_back(
                {existing ? Change::Update : Change::Create, flow.name, hostsOf(flow), flow.enabled});
            addFlow(plan.changes, flow);
        }
    }
    if (pruning == Pruning::EntitiesAndFlows) {
        for (const auto& [key, flow] : unlisted) {
            plan.flowChanges.push_back({Change::Delete, flow.name});
        }
    }
}

} // namespace

qint64 Plan::count(Change change) const
{
    return std::ranges::count(steps, change, &Step::change) +
           std::ranges::count(flowChanges, change, &FlowChange::change);
}

QStringList Plan::obstacles() const
{
    QStringList all;
    for (const Step& step : steps) {
        if (!step.obstacle.isEmpty()) {
            all += describe(step.entity) + ": " + step.obstacle;
        }
    }
    return all;
}

void Plan::requirePossible() const
{
    if (const QStringList all = obstacles(); !all.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, all.join('\n'));
    }
}

QString changeName(Change change)
{
    if (change == Change::Update) {
        return "update";
    }
    return change == Change::Create ? "create" : "delete";
}

Plan makePlan(const Topology& current, const Topology& wanted, Pruning pruning)
{
    Plan plan;
    planEntities(current, wanted, pruning, plan);
    planFlows(current, wanted, pruning, plan);
    return plan;
}

} // namespace busbar::topology
