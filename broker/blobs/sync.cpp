#include "blobs/sync.h"

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace busbar::blobs {

#ifdef Q_OS_WIN

bool syncFile(const QFile& file)
{
    return _commit(file.handle()) == 0;
}

bool syncFolder(const QString&)
{
    return true; // NTFS commits a file's name with the file.
}

#else

bool syncFile(const QFile& file)
{
    return fsync(file.handle()) == 0;
}

bool syncFolder(const QString& path)
{
    const int folder = open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    const bool isSynced = fsync(folder) == 0;
    close(folder);
    return isSynced;
}

#endif

} // namespace busbar::blobs
