#include "model/disk_sync.h"

#include "model/error.h"

#include <QDir>
#include <QScopeGuard>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace busbar {
namespace {

[[noreturn]] void failToSync(const QString& cause, const QString& path)
{
    throw Error(ErrorKind::Storage, QString("Cannot write %1: %2.").arg(QDir::toNativeSeparators(path), cause));
}

} // namespace

void syncFile(QFileDevice& file)
{
    if (!file.flush()) {
        failToSync(file.errorString(), file.fileName());
    }
#ifdef Q_OS_WIN
    const int status = _commit(file.handle());
#else
    const int status = fsync(file.handle());
#endif
    if (status != 0) {
        const QString cause = qt_error_string();
        failToSync(cause, file.fileName());
    }
}

void syncFolder([[maybe_unused]] const QString& path)
{
#ifndef Q_OS_WIN // NTFS commits a file's name with the file.
    const int folder = open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        failToSync(qt_error_string(), path);
    }
    const auto closeFolder = qScopeGuard([folder] { close(folder); });
    if (fsync(folder) != 0 && errno != EINVAL) { // Some shared file systems have no such call.
        failToSync(qt_error_string(), path);
    }
#endif
}

} // namespace busbar
