#pragma once

#include "topology/arm/datum.h"

namespace busbar::topology::arm {

enum class ResourceKind : quint8 { Namespace, Queue, Topic, Subscription, Rule };

/// `Microsoft.ServiceBus/namespaces/topics`
QString typeOf(ResourceKind kind);

struct Resource {
    ResourceKind kind = ResourceKind::Namespace;
    QStringList names; ///< The namespace's, then one for each level below it.
    Datum properties;
    const Json* source = nullptr; ///< As the template has it.
};

struct Expansion {
    std::vector<Resource> resources;
    QStringList assumptions; ///< Behind their names, number and conditions; each once.
    QStringList warnings;
};

/// The Service Bus resources that deploying the template would make, in nested deployments too. Other resources are
/// not even evaluated. Throws Error, also if it takes an assumption to say which rules a subscription has.
Expansion expand(const Json& document, const Datum& arguments, Budget& budget);

} // namespace busbar::topology::arm
