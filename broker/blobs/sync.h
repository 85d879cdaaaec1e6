#pragma once

#include <QFile>

/// Qt has no call that syncs and reports a failure. Each returns whether it worked.
namespace busbar::blobs {

bool syncFile(const QFile& file);     ///< Which is open and flushed.
bool syncFolder(const QString& path); ///< The names in it.

} // namespace busbar::blobs
