#pragma once

#include "client/namespace.h"
#include "topology/adaptation.h"
#include "topology/files.h"
#include "topology/plan.h"

#include <QHash>

/// Reading a namespace as a topology, and making it match one: shared by the command line and the window.
namespace busbar::client {

/// A namespace at one moment.
struct Snapshot {
    Topology contents; ///< With its flows, and without any key.
    topology::Abilities abilities{true, true, true, true};
    QHash<QString, qint64> messages; ///< How many each entity holds, by Address::key().
    QStringList warnings;            ///< Why its flows are missing.

    topology::Import asSource() const
    {
        return {.topology = contents, .warnings = warnings, .listsFlows = abilities.flows && warnings.isEmpty()};
    }
};

void takeSnapshot(Namespace& space, Reply<Snapshot> reply);

struct Proposal {
    topology::Plan plan;
    QStringList notes; ///< What the target makes different, and forwards that will lead nowhere.
    QStringList gaps;  ///< Rules that the target cannot have, so that it would route otherwise.
};

/// The plan for as much of `source` as the target can hold.
/// It takes time in proportion to both, and may run on any thread.
Proposal propose(const topology::Import& source, const Snapshot& target, bool prune);

enum class FlowStart : quint8 { LeaveDisabled, AsInTopology };

/// Deletes exactly what the plan names. Answers the warnings that the plan did not give.
void applyPlan(Namespace& space, const topology::Plan& plan, FlowStart start, Reply<QStringList> reply);

} // namespace busbar::client
