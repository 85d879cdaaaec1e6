#include "store/open.h"

#include "model/disk_sync.h"
#include "store/log_check.h"
#include "store/sqlite_storage.h"

#include <QDir>

namespace busbar::store {
namespace {

constexpr QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;

Error problemWith(const QString& sentence, const QString& path)
{
    return {ErrorKind::Storage, sentence.arg(QDir::toNativeSeparators(path))};
}

QString logOf(const QString& file)
{
    return file + "-wal";
}

void makeFolder(const QDir& folder)
{
    if (!folder.mkpath(".")) {
        throw problemWith("The data folder %1 cannot be created.", folder.path());
    }
    QFile::setPermissions(folder.path(), ownerOnly | QFile::ExeOwner); // Messages and keys are nobody else's to read.
    syncFolder(QFileInfo(folder.path()).path());
}

std::unique_ptr<QLockFile> lockFolder(const QDir& folder)
{
    auto lock = std::make_unique<QLockFile>(folder.filePath("busbar.lock"));
    lock->setStaleLockTime(0);
    // In a container a dead broker's process number or host name says nothing. A live one's lock cannot be removed.
    if (lock->tryLock() || (lock->removeStaleLockFile() && lock->tryLock())) {
        return lock;
    }
    // A dead broker's lock cannot be removed from a read-only folder either.
    if (lock->error() != QLockFile::LockFailedError || !QFileInfo(folder.path()).isWritable()) {
        throw problemWith("The data folder %1 cannot be written to: it is read-only, or its disk is full.",
                          folder.path());
    }
    qint64 process = 0;
    lock->getLockInfo(&process, nullptr, nullptr);
    throw Error(ErrorKind::InUse, QString("The data folder %1 is in use by another Busbar (process %2).")
                                      .arg(QDir::toNativeSeparators(folder.path()), QString::number(process)));
}

/// Under another name at first, so that no crash leaves an empty file, and one that is found is known to be damaged.
void makeStore(const QString& file)
{
    QFile draft(file + ".new");
    for (const QString& leftOver : {draft.fileName(), logOf(draft.fileName()), logOf(file)}) {
        QFile::remove(leftOver);
    }
    // The folder may be a shared one. SQLite would let everybody read a file that it creates, but copies these
    // permissions to its log. It also reports any reason why the file cannot be made.
    std::ignore = QFile(draft.fileName()).open(QIODevice::WriteOnly | QIODevice::NewOnly, ownerOnly);
    std::ignore = Tables(draft.fileName());
    if (!draft.rename(file)) {
        throw problemWith("The store %1 cannot be created.", file);
    }
    syncFolder(QFileInfo(file).path());
}

/// What SQLite would pass over in silence.
void checkStore(const QString& file)
{
    for (const QString& part : {file, logOf(file)}) {
        if (QFile::exists(part) && !QFileInfo(part).isWritable()) {
            throw problemWith("The store %1 cannot be used: it is read-only.", part);
        }
    }
    if (QFileInfo(file).size() < 512) { // SQLite's smallest page.
        throw problemWith("The store %1 is damaged: its contents are gone. Restore the data folder from a backup, or "
                          "delete the file to start anew.",
                          file);
    }
    if (isLogDamaged(logOf(file))) {
        throw problemWith("The store's log %1 is damaged. Restore the data folder from a backup, or delete the log and "
                          "lose the changes in it.",
                          logOf(file));
    }
}

} // namespace

std::unique_ptr<engine::Storage> openFolder(const QString& folder)
{
    const QDir directory(QDir(folder).absolutePath());
    if (!directory.exists()) {
        makeFolder(directory);
    }
    std::unique_ptr<QLockFile> lock = lockFolder(directory);
    const QString file = directory.filePath("busbar.db");
    if (QFile::exists(file)) {
        checkStore(file);
    } else {
        makeStore(file);
    }
    return std::make_unique<SqliteStorage>(file, std::move(lock));
}

std::unique_ptr<engine::Storage> openInMemory()
{
    return std::make_unique<SqliteStorage>(":memory:", nullptr);
}

} // namespace busbar::store
