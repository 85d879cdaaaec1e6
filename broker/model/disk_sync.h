#pragma once

#include <QFileDevice>

/// Qt has no call that syncs and reports a failure. These throw Error (Storage).
namespace busbar {

void syncFile(QFileDevice& file);     ///< What has been written to it.
void syncFolder(const QString& path); ///< The names in it.

} // namespace busbar
