#pragma once

#include <QByteArrayView>

namespace busbar {

/// Shows accidental damage to stored bytes, at the speed of memory. It is the sum of SQLite's write-ahead log, with its
/// first word in the upper half. `previous` continues an earlier sum. Stored data depends on it, so it never changes.
quint64 checksum(QByteArrayView bytes, quint64 previous = 0);

} // namespace busbar
