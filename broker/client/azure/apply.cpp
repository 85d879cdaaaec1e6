#include "client/azure/apply.h"

#include "topology/plan.h"

#include <QSet>

namespace busbar::client::azure {
namespace {

/// Azure refuses a forward to nowhere, and leaving it out would route differently.
void requireForwardTargets(const topology::Plan& plan, const Topology& current)
{
    QSet<QString> known;
    for (const EntityDescription& entity : current.entities) {
        known.insert(entity.address.key());
    }
    for (const topology::Step& step : plan.steps) {
        known.insert(step.entity.address.key());
    }
    for (const topology::Step& step : plan.steps) {
        const EntitySettings& settings = step.entity.settings;
        for (const QString& forward : {settings.forwardTo, settings.forwardDeadLetteredMessagesTo}) {
            if (!forward.isEmpty() && !known.contains(Address::parse(forward).key())) {
                throw Error(ErrorKind::EntityNotFound,
                            QString("The %1 forwards to '%2', which a remote namespace must have first.")
                                .arg(describe(step.entity), resourcePath(forward)));
            }
        }
    }
}

topology::Plan checkedPlan(const Topology& current, Topology wanted)
{
    QStringList warnings;
    for (EntityDescription& entity : wanted.entities) {
        if (!std::exchange(entity.ruleTests, {}).empty()) {
            warnings
                << QString("The rule tests of the %1 were left out: only Busbar keeps them.").arg(describe(entity));
        }
        try {
            validateForAzure(entity);
        } catch (const Error& error) {
            throw error.within(describe(entity));
        }
    }
    topology::Plan plan = topology::makePlan(current, wanted);
    plan.requirePossible();
    requireForwardTargets(plan, current);
    if (!wanted.flows.empty()) {
        warnings << "The flows were left out: only Busbar runs them.";
    }
    plan.warnings += warnings;
    return plan;
}

Task<> runStep(Entities& entities, const topology::Step& step)
{
    EntityDescription entity = step.entity;
    if (step.forwardsAhead) {
        entity.settings.forwardTo.clear();
        entity.settings.forwardDeadLetteredMessagesTo.clear();
    }
    if (step.change == topology::Change::Create) {
        co_await entities.create(entity);
        co_return;
    }
    if (step.changesSettings && !step.forwardsAhead) {
        co_await entities.updateSettings(entity.address, entity.kind, entity.settings);
    }
    if (step.changesRules) {
        co_await entities.setRules(entity.address, entity.rules);
    }
}

} // namespace

Task<ApplyReport> applyTopology(Entities& entities, Topology wanted, std::vector<Address> unwanted)
{
    const std::vector<EntityInfo> present = co_await entities.all();
    const topology::Plan plan = checkedPlan(topologyOf(present), wanted);
    ApplyReport report{.unchanged = plan.unchanged, .warnings = plan.warnings};
    Address place;
    qint64 made = 0;
    try {
        for (const topology::Step& step : plan.steps) {
            place = step.entity.address;
            co_await runStep(entities, step);
            (step.change == topology::Change::Create ? report.created : report.updated).push_back(place);
            ++made;
        }
        for (const topology::Step& step : plan.steps) {
            place = step.entity.address;
            if (step.forwardsAhead) {
                co_await entities.updateSettings(place, step.entity.kind, step.entity.settings);
            }
        }
        for (const Address& address : unwanted) {
            place = address;
            const Result<> removed = co_await attempt(entities.remove(address));
            if (removed.ok() || removed.error().kind() != ErrorKind::EntityNotFound) { // Else it went with its topic.
                removed.value();
            }
            report.removed.push_back(address);
            ++made;
        }
    } catch (const Error& error) {
        const QString soFar =
            QString(" The %1 change(s) before it stay made; applying again makes the rest.").arg(made);
        throw Error(error.kind(), error.message() + (made > 0 ? soFar : QString())).within(place.path());
    }
    co_return report;
}

} // namespace busbar::client::azure
