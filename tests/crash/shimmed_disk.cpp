#include "crash/shimmed_disk.h"

#include "store/folders.h"
#include "support/build.h"

#include <sys/stat.h>

namespace busbar::test {

QByteArray ShimmedDisk::whyUnavailable()
{
    if (QSysInfo::kernelType() != "linux") {
        return "Only Linux can preload the library that stands in for the disk.";
    }
    return sanitized ? "A sanitizer's library must be loaded before any other." : "";
}

ShimmedDisk::ShimmedDisk()
{
    QDir(m_folder.path()).mkdir("disk");
}

void ShimmedDisk::attach(Program& program) const
{
    program.setVariable("LD_PRELOAD", builtProgram("disk_shim.so"));
    program.setVariable("BUSBAR_DISK_SHIM", m_folder.path());
}

void ShimmedDisk::failSyncs(const QByteArray& pattern)
{
    writeFile(m_folder.filePath("failing"), pattern);
}

void ShimmedDisk::mend()
{
    QFile::remove(m_folder.filePath("failing"));
}

void ShimmedDisk::recordSyncs()
{
    QDir(m_folder.path()).mkdir("synced");
}

QString ShimmedDisk::afterPowerCut() const
{
    struct stat disk{};
    stat(QFile::encodeName(m_folder.filePath("disk")).constData(), &disk);
    rebuild(QByteArray::number(quint64{disk.st_ino}), m_folder.filePath("after"));
    return m_folder.filePath("after/data");
}

void ShimmedDisk::rebuild(const QByteArray& inode, const QString& folder) const
{
    const auto synced = [this](const QByteArray& number) {
        const QString record = m_folder.filePath("synced/" + number);
        return QFile::exists(record) ? contentsOf(record) : QByteArray();
    };
    QDir().mkpath(folder);
    for (const QByteArray& line : synced(inode).split('\n')) {
        const QByteArrayList entry = line.split(' ');
        if (line.endsWith('/')) {
            rebuild(entry.first(), folder + '/' + entry.last());
        } else if (!line.isEmpty()) {
            writeFile(folder + '/' + entry.last(), synced(entry.first()));
        }
    }
}

} // namespace busbar::test
