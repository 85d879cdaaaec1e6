#pragma once

#include "model/json.h"
#include "topology/files.h"

/// The Config.json of Microsoft's emulator.
namespace busbar::topology {

bool isEmulatorFormat(const Json& document);

/// Forgives with a warning what real files get wrong, unless it could change where messages go: that is an Error
/// naming the entity.
Import readEmulatorFormat(const Json& document, const ReadOptions& options);

} // namespace busbar::topology
