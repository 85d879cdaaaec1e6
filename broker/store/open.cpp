#include "store/open.h"

#include "store/sqlite_storage.h"

#include <QDir>

namespace busbar::store {

std::unique_ptr<engine::Storage> openFolder(const QString& folder)
{
    const QDir directory(folder);
    const QString shown = QDir::toNativeSeparators(directory.absolutePath());
    const bool isNew = !directory.exists();
    if (!directory.mkpath(".")) {
        throw Error(ErrorKind::Storage, QString("The data folder %1 cannot be created.").arg(shown));
    }
    if (isNew) { // Messages and entities' keys are nobody else's to read.
        QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }

    auto lock = std::make_unique<QLockFile>(directory.filePath("busbar.lock"));
    lock->setStaleLockTime(0);
    // In a container a dead broker's process number or host name says nothing. A live one's lock cannot be removed.
    if (!lock->tryLock() && !(lock->removeStaleLockFile() && lock->tryLock())) {
        qint64 process = 0;
        if (lock->error() != QLockFile::LockFailedError) {
            throw Error(ErrorKind::Storage, QString("The data folder %1 cannot be written to.").arg(shown));
        }
        lock->getLockInfo(&process, nullptr, nullptr);
        throw Error(ErrorKind::InUse,
                    QString("The data folder %1 is in use by another Busbar (process %2).").arg(shown).arg(process));
    }
    // The folder may be a shared one. SQLite would let everybody read a file that it creates, but copies these
    // permissions to its log. It also reports any reason why the file cannot be made.
    const QString file = directory.filePath("busbar.db");
    std::ignore = QFile(file).open(QIODevice::WriteOnly | QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    return std::make_unique<SqliteStorage>(file, std::move(lock));
}

std::unique_ptr<engine::Storage> openInMemory()
{
    return std::make_unique<SqliteStorage>(":memory:", nullptr);
}

} // namespace busbar::store
