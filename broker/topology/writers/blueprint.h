#pragma once

#include "model/json.h"
#include "model/settings.h"
#include "topology/arm/resources.h"
#include "topology/losses.h"

/// A topology as Azure resources: what ARM, Bicep and Terraform each spell in their own way.
namespace busbar::topology {

inline constexpr const char* armApiVersion = "2024-01-01";

struct Part {
    arm::ResourceKind kind = arm::ResourceKind::Namespace;
    QStringList names; ///< One for each level below the namespace, with `~` for `/`.
    QString symbol;    ///< Unique; letters, digits and `_`.
    Json properties;   ///< As ARM names them. Nothing is escaped.
    std::size_t parent = 0;
    std::vector<std::size_t> awaited; ///< The parts besides its parent that must be there first.
};

struct Blueprint {
    bool isPremium = false;
    std::vector<Part> parts; ///< The namespace is the first.
};

/// Every rule becomes a part, and no other: dealing with Azure's own `$Default` comes first.
Blueprint blueprintOf(Topology topology, Losses& losses);

/// The same for Resource Manager, which cannot delete the `$Default` that each new subscription gets. So that rule is
/// overwritten: last, because Azure is reported to drop it by itself when another is deployed.
Blueprint templateBlueprintOf(Topology topology, Losses& losses);

/// As Azure's JSON has it: a boolean, a number, an ISO 8601 duration or text.
Json azureValue(const Setting& setting, const EntitySettings& settings);

/// Its fields under the names that `keyOf` gives, and its properties, which must all be text.
Json correlationJson(const CorrelationFilter& filter, QString (*keyOf)(const QString& azureName));

} // namespace busbar::topology
