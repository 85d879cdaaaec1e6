#pragma once

#include "model/entity.h"
#include "topology/losses.h"

namespace busbar::topology {

/// What a namespace or a file format can hold beyond the least.
struct Abilities {
    bool unmatchedPolicy = false;
    bool ruleTests = false;
    bool flows = false;
    bool typedRules = false; ///< Parameters of SQL rules, and correlation properties that are not text.
};

/// A topology that routes alike with only those abilities: a catch-all becomes its generated rule, and typed values
/// become SQL literals. A rule that cannot be carried is left out, as a gap; it never becomes one that takes more.
Topology adapt(Topology topology, const Abilities& abilities, Losses& losses);

QString describeRule(const EntityDescription& subscription, const Rule& rule); ///< `rule 'r' of 't/subscriptions/s'`

/// For a target without that status: a subscription that turns messages away loses its rules instead.
void dropStatus(EntityDescription& entity, Losses& losses);

/// Gives each rule the name that `acceptedName` makes of its own, with a number after it if that is taken.
void renameRules(EntityDescription& subscription, QString (*acceptedName)(const QString&), Losses& losses);

} // namespace busbar::topology
