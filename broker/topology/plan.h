#pragma once

#include "model/entity.h"

/// What it takes to make a namespace match a topology. Pure, so it may run on any thread.
namespace busbar::topology {

enum class Change : quint8 { Create, Update, Delete };

/// One setting, rule or rule test, as users read it. A side that lacks it is empty.
struct Difference {
    QString subject; ///< `lockDuration`, `rule 'large'`
    QString before;
    QString after;
    bool operator==(const Difference&) const = default;
};

struct Step {
    Change change = Change::Create;
    EntityDescription entity; ///< As it will be; a deleted one as it is.
    std::vector<Difference> differences;
    bool changesSettings = false; ///< Of an update.
    bool changesRules = false;    ///< Of an update.
    QString obstacle;             ///< Why no namespace can do this: a setting that is fixed at creation, say.

    /// Its forwards close a circle, so their target is created after it. Azure refuses a forward to an entity that is
    /// not there: create it without forwards, and set them after the last creation.
    bool forwardsAhead = false;
};

struct FlowChange {
    Change change = Change::Create;
    QString name;
    QStringList hosts;      ///< Those that it calls.
    bool isEnabled = false; ///< In the topology. A broker leaves a new or changed flow disabled all the same.
};

/// What happens to whatever the namespace has and the topology does not list.
enum class Pruning : quint8 { Keep, Entities, EntitiesAndFlows };

struct Plan {
    /// In an order that can be run one by one: a topic before its subscriptions, a forward's target before its source,
    /// and deletions last, subscriptions before their topic.
    std::vector<Step> steps;
    std::vector<FlowChange> flowChanges;
    Topology changes; ///< Only what is created or updated, to give to Namespace::apply().
    qint64 unchanged = 0;
    QStringList warnings; ///< Forwards that will lead nowhere.

    bool isEmpty() const { return steps.empty() && flowChanges.empty(); }
    qint64 count(Change change) const;

    QStringList obstacles() const; ///< Each naming its entity.
    void requirePossible() const;  ///< Throws them as an Error, if there are any.
};

QString changeName(Change change); ///< `create`, `update`, `delete`

/// Letter case of names, the order of rules, the spelling of a forward (name or URL), and a flow's secrets and whether
/// it is enabled make no difference. A topic for which `wanted` has no rule tests keeps its own.
Plan makePlan(const Topology& current, const Topology& wanted, Pruning pruning = Pruning::Keep);

} // namespace busbar::topology
