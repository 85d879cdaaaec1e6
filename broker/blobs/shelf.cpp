#include "blobs/shelf.h"

#include "model/disk_sync.h"
#include "model/error.h"

#include <QRegularExpression>
#include <QUuid>

namespace busbar::blobs {
namespace {

constexpr qint64 memoryLimit = qint64{1} << 30;

Error shelfError(const char* action, const QString& path, const QString& cause)
{
    return {ErrorKind::Storage, QString("Cannot %1 %2: %3.").arg(action, QDir::toNativeSeparators(path), cause)};
}

} // namespace

QString Shelf::newId()
{
    return QUuid::createUuid().toString(QUuid::Id128);
}

void Shelf::write(const QString& id, const QByteArray& content)
{
    if (!m_folder) {
        if (m_memoryBytes + content.size() > memoryLimit) {
            throw Error(ErrorKind::QuotaExceeded, "A broker that runs with --memory holds at most 1 GB of blobs.");
        }
        m_memory.insert(id, content);
        m_memoryBytes += content.size();
        return;
    }
    try {
        writeFile(id, content);
    } catch (const Error&) {
        remove(id);
        throw;
    }
}

/// Straight to its final name: nothing refers to the file until this returns.
void Shelf::writeFile(const QString& id, const QByteArray& content)
{
    const QString folder = m_folder->absolutePath();
    const QFile::Permissions ownerOnly = QFile::ReadOwner | QFile::WriteOwner;
    if (!m_folder->exists()) {
        m_isFolderSynced = false;
        if (!QDir().mkdir(folder, ownerOnly | QFile::ExeOwner)) {
            throw shelfError("make", folder, qt_error_string());
        }
    }
    if (!m_isFolderSynced) {
        syncFolder(QFileInfo(folder).path());
        m_isFolderSynced = true;
    }
    QFile file(m_folder->filePath(id));
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly, ownerOnly) || file.write(content) != content.size()) {
        throw shelfError("write", file.fileName(), file.errorString());
    }
    syncFile(file);
    syncFolder(folder);
}

QByteArray Shelf::read(const QString& id, qint64 offset, qint64 size) const
{
    if (!m_folder) {
        return m_memory.value(id).mid(offset, size);
    }
    QFile file(m_folder->filePath(id));
    if (!file.exists()) {
        throw Error(ErrorKind::EntityNotFound, "The blob's file has been deleted from the data folder.");
    }
    QByteArray content = file.open(QIODevice::ReadOnly) && file.seek(offset) ? file.read(size) : QByteArray();
    if (file.error() != QFile::NoError) {
        throw shelfError("read", file.fileName(), file.errorString());
    }
    return content;
}

void Shelf::remove(const QString& id)
{
    if (m_folder) {
        m_folder->remove(id);
    } else {
        m_memoryBytes -= m_memory.take(id).size();
    }
}

void Shelf::keepOnly(const QSet<QString>& ids)
{
    static const QRegularExpression idForm(R"(\A[0-9a-f]{32}\z)");
    for (const QString& name : m_folder ? m_folder->entryList(QDir::Files, QDir::Unsorted) : QStringList()) {
        if (!ids.contains(name) && idForm.match(name).hasMatch()) {
            remove(name);
        }
    }
}

} // namespace busbar::blobs
