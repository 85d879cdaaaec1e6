#pragma once

#include "engine/storage.h"

#include <memory>

namespace busbar::store {

/// Opens the store in a data folder, creating both if need be, and holds the folder until it is destroyed.
/// Throws Error: InUse if another process holds it; Storage if it is read-only, damaged or from a newer version.
std::unique_ptr<engine::Storage> openFolder(const QString& folder);

/// The same store without a file.
std::unique_ptr<engine::Storage> openInMemory();

} // namespace busbar::store
