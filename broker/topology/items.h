#pragma once

#include "model/json.h"
#include "topology/files.h"

#include <functional>

/// What the readers of all formats share.
namespace busbar::topology {

/// Reads each object of a list, where null is an empty one. An Error comes out saying which item it was about:
/// `queue 'orders'`, or `queue 3` for one that has no name.
void forEachItem(const Json& list, const QString& noun, const std::function<void(const Json&)>& read);

/// `topic` matters only for a subscription.
Address addressOf(EntityKind kind, const Address& topic, const QString& name);

void addEntity(Topology& topology, const EntityDescription& entity); ///< Throws Error if there are too many.

/// Which of a file's namespaces to read, as the options say; it records them in `import`. Nothing if there is none, or
/// if the choice is left for later. Throws Error, listing them.
std::optional<qsizetype> chooseNamespace(const QStringList& names, const ReadOptions& options, Import& import);

} // namespace busbar::topology
