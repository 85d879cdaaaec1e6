#include "client/topology/deployment.h"

#include "client/flows/flows.h"
#include "topology/flows.h"

#include <QSet>

namespace busbar::client {
namespace {

Snapshot snapshotOf(const Namespace& space, const std::vector<EntityInfo>& entities)
{
    const auto can = [&](Capability capability) { return space.whyNot(capability).isEmpty(); };
    Snapshot snapshot{topologyOf(entities),
                      {can(Capability::UnmatchedPolicy), can(Capability::RuleTests), false, true}};
    for (const auto& [entity, counts, createdAt, updatedAt, accessedAt] : entities) {
        snapshot.messages.insert(entity.address.key(),
                                 counts.active + counts.scheduled + counts.deadLetters + counts.transferDeadLetters);
    }
    return snapshot;
}

void addFlows(Namespace& space, Snapshot snapshot, const Reply<Snapshot>& reply)
{
    snapshot.abilities.flows = true;
    const auto finish = [snapshot = std::move(snapshot), reply](const Result<std::vector<FlowInfo>>& result) mutable {
        if (result.ok()) {
            for (const FlowInfo& info : result.value()) {
                topology::addFlow(snapshot.contents, info.flow);
            }
        } else if (result.error().kind() == ErrorKind::Unauthorized) {
            snapshot.warnings += "Flows are left out, because reading them takes a secret key.";
        } else {
            reply(result.error());
            return;
        }
        reply(std::move(snapshot));
    };
    space.flows()->list({&space, finish});
}

/// A generated catch-all rule must also leave alone what the subscriptions that stay would take.
void addStayingSiblings(Topology& wanted, const Topology& current)
{
    QSet<QString> listed;
    QSet<QString> withCatchAll;
    for (const EntityDescription& entity : wanted.entities) {
        listed.insert(entity.address.key());
        if (entity.settings.unmatchedMessages == UnmatchedPolicy::CatchAll) {
            withCatchAll.insert(entity.address.key());
        }
    }
    std::ranges::copy_if(current.entities, std::back_inserter(wanted.entities), [&](const EntityDescription& entity) {
        return withCatchAll.contains(entity.address.topic().key()) && !listed.contains(entity.address.key());
    });
}

void enableFlows(Namespace& space, QStringList names, const QStringList& warnings, const Reply<QStringList>& reply)
{
    if (names.isEmpty()) {
        reply(warnings);
        return;
    }
    const QString name = names.takeFirst();
    const auto next = [&space, name, names, warnings, reply](const Result<FlowInfo>& result) {
        QStringList all = warnings;
        if (!result.ok()) {
            all += QString("The flow '%1' stays disabled. %2").arg(name, result.error().message());
        }
        enableFlows(space, names, all, reply);
    };
    space.flows()->setEnabled(name, true, {&space, next});
}

} // namespace

void takeSnapshot(Namespace& space, Reply<Snapshot> reply)
{
    space.entities({&space, [&space, reply](const Result<std::vector<EntityInfo>>& result) {
                        if (!result.ok()) {
                            reply(result.error());
                        } else if (space.flows()) {
                            addFlows(space, snapshotOf(space, result.value()), reply);
                        } else {
                            reply(snapshotOf(space, result.value()));
                        }
                    }});
}

Proposal propose(const topology::Import& source, const Snapshot& target, bool prune)
{
    using topology::Pruning;
    Topology wanted = source.over(target.contents);
    if (!prune && !target.abilities.unmatchedPolicy) {
        addStayingSiblings(wanted, target.contents);
    }
    topology::Losses losses;
    wanted = topology::adapt(std::move(wanted), target.abilities, losses);
    const Pruning pruning = source.listsFlows ? Pruning::EntitiesAndFlows : Pruning::Entities;
    Proposal proposal{topology::makePlan(target.contents, wanted, prune ? pruning : Pruning::Keep)};
    proposal.notes = losses.notes() + proposal.plan.warnings + (wanted.flows.empty() ? QStringList() : target.warnings);
    proposal.gaps = losses.gaps();
    return proposal;
}

void applyPlan(Namespace& space, const topology::Plan& plan, FlowStart start, Reply<QStringList> reply)
{
    Removals unwanted;
    for (const topology::Step& step : plan.steps) {
        if (step.change == topology::Change::Delete) {
            unwanted.entities.push_back(step.entity.address);
        }
    }
    QStringList toEnable;
    for (const topology::FlowChange& flow : plan.flowChanges) {
        if (flow.change == topology::Change::Delete) {
            unwanted.flows += flow.name;
        } else if (flow.isEnabled && start == FlowStart::AsInTopology) {
            toEnable += flow.name;
        }
    }
    const auto finish = [&space, toEnable, reply,
                         given = QSet(plan.warnings.begin(), plan.warnings.end())](const Result<ApplyReport>& result) {
        if (!result.ok()) {
            reply(result.error());
            return;
        }
        QStringList warnings = result.value().warnings;
        warnings.removeIf([&](const QString& warning) {
            const auto waitsFor = [&](const QString& name) { return warning.contains("flow '" + name + u'\''); };
            return given.contains(warning) || std::ranges::any_of(toEnable, waitsFor);
        });
        enableFlows(space, toEnable, warnings, reply);
    };
    space.applyAndRemove(plan.changes, unwanted, {&space, finish});
}

} // namespace busbar::client
