#include "model/data_folder.h"

#include "model/disk_sync.h"
#include "model/json.h"

#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>

namespace busbar {
namespace {

QString keysPath(const QString& folder)
{
    return QDir(folder).filePath("keys.json");
}

QString addressPath(const QString& folder)
{
    return QDir(folder).filePath("address");
}

QString addressLockPath(const QString& folder)
{
    return addressPath(folder) + ".lock";
}

Error fileError(const QFileDevice& file)
{
    return {ErrorKind::Storage, QDir::toNativeSeparators(file.fileName()) + ": " + file.errorString()};
}

} // namespace

QString defaultDataFolder()
{
    return QDir(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)).filePath("busbar");
}

std::optional<RootKeys> readKeys(const QString& folder)
{
    QFile file(keysPath(folder));
    if (!file.exists()) {
        return std::nullopt;
    }
    if (!file.open(QIODevice::ReadOnly)) {
        throw fileError(file);
    }

    // Without exceptions, because a parser's message would quote the keys.
    const Json json = Json::parse(file.readAll().toStdString(), nullptr, false);
    const auto key = [&](const char* name) {
        if (!json.contains(name) || !json[name].is_string() || fromJson<QString>(json[name]).isEmpty()) {
            throw Error(ErrorKind::Storage, QString("%1 holds no %2 key. Delete the file to get new keys.")
                                                .arg(QDir::toNativeSeparators(file.fileName()), name));
        }
        return fromJson<QString>(json[name]);
    };
    return RootKeys{key("primary"), key("secondary"), json.contains("local") ? key("local") : QString()};
}

void writeKeys(const QString& folder, const RootKeys& keys)
{
    Json json{{"primary", toJson(keys.primary)}, {"secondary", toJson(keys.secondary)}};
    if (!keys.local.isEmpty()) {
        json["local"] = toJson(keys.local);
    }
    writePrivateFile(keysPath(folder), printJson(json, 2) + '\n');
    syncFolder(folder);
}

void writePrivateFile(const QString& path, const QByteArray& contents)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || !file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(contents) != contents.size()) {
        throw fileError(file);
    }
    syncFile(file); // commit() would ignore a failure.
    if (!file.commit()) {
        throw fileError(file);
    }
}

AddressFile::AddressFile(const QString& folder, const ConnectionString& address)
    : m_path(addressPath(folder)), m_lock(addressLockPath(folder))
{
    // Whoever holds the store is the only broker here, so what it finds is left over from a crash.
    QFile::remove(m_path);
    m_lock.removeStaleLockFile();
    m_lock.setStaleLockTime(0);
    if (!m_lock.tryLock(std::chrono::seconds(5))) {
        throw Error(ErrorKind::Storage, "Cannot lock " + QDir::toNativeSeparators(addressLockPath(folder)) + '.');
    }
    writePrivateFile(m_path, address.toString().toUtf8() + '\n');
}

AddressFile::~AddressFile()
{
    QFile::remove(m_path);
}

std::optional<ConnectionString> findRunningBroker(const QString& folder)
{
    QFile file(addressPath(folder));
    if (!file.open(QIODevice::ReadOnly)) {
        return std::nullopt;
    }
    QLockFile lock(addressLockPath(folder));
    lock.setStaleLockTime(0);
    if (lock.tryLock()) {
        return std::nullopt;
    }

    ConnectionString address = ConnectionString::parse(QString::fromUtf8(file.readAll()));
    if (const std::optional<RootKeys> keys = readKeys(folder)) {
        address.key = keys->local.isEmpty() ? keys->secondary : keys->local;
    }
    return address;
}

} // namespace busbar
