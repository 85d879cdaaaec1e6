#pragma once

#include "engine/catalog.h"

/// Checks of descriptions against the catalog, made before anything changes.
namespace busbar::engine {

/// Throws Error unless all of them can be put, in order: names, ranges, rules, fixed settings, parents and quotas.
/// With `sayWhere`, the error names the entity. The removals, which must exist, come first.
void checkPlan(const Catalog& catalog, std::span<const EntityDescription> plan, bool sayWhere,
               std::span<const Address> removals = {});

/// A sentence for each forward target or catch-all that the description names and the catalog lacks, leaving out
/// those that `previous` named too.
QStringList missingReferences(const Catalog& catalog, const EntityDescription& entity, const EntitySettings& previous);

} // namespace busbar::engine
