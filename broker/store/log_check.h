#pragma once

#include <QString>

namespace busbar::store {

/// Whether SQLite would drop commits from this write-ahead log that were once whole on disk. It takes any bad frame for
/// the torn end that a crash leaves, and says nothing. Damage to the very last commit looks the same, even here.
bool isLogDamaged(const QString& path);

} // namespace busbar::store
