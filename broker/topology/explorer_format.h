#pragma once

#include "topology/files.h"

namespace busbar::topology {

/// The XML that Service Bus Explorer exports. Its access policies, which hold live keys, are left out. Throws Error,
/// naming the entity.
Import readExplorerFormat(const QString& text, const ReadOptions& options);

} // namespace busbar::topology
