#pragma once

#include "support/program.h"

namespace busbar::test {

/// A place for a data folder whose syncs a test commands, through tests/disk_shim.
class ShimmedDisk {
public:
    /// Empty if it works in this build.
    static QByteArray whyUnavailable();

    ShimmedDisk();

    QString dataFolder() const { return m_folder.filePath("disk/data"); } ///< It does not exist yet.
    void attach(Program& program) const;

    /// From now on, for paths that match the wildcard pattern.
    void failSyncs(const QByteArray& pattern);
    void mend();

    /// Call it before the program starts.
    void recordSyncs();

    /// Makes a copy of the data folder with nothing but what was synced, and returns its path.
    QString afterPowerCut() const;

private:
    void rebuild(const QByteArray& inode, const QString& folder) const;

    QTemporaryDir m_folder;
};

} // namespace busbar::test
