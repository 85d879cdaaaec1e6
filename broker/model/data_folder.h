#pragma once

#include "model/connection_string.h"

#include <QLockFile>

/// The files in a broker's data folder that other programs read. Functions that touch a file throw Error (Storage).
namespace busbar {

/// In the user's application data; the same for the command line and the explorer.
QString defaultDataFolder();

/// The secret keys of the policy RootManageSharedAccessKey.
struct RootKeys {
    QString primary;
    QString secondary;

    /// Never shown or regenerated. The user's own window and command line use it, so that regenerating one of the
    /// others does not shut them out. Empty in the file of an older version.
    QString local;

    static RootKeys random() { return {randomKey(), randomKey(), randomKey()}; }
    bool operator==(const RootKeys&) const = default;
};

std::optional<RootKeys> readKeys(const QString& folder); ///< Empty before a broker's first start there.
void writeKeys(const QString& folder, const RootKeys& keys);

/// Replaces a file, all or nothing, with one that only the user can read.
void writePrivateFile(const QString& path, const QByteArray& contents);

/// Tells other programs where the folder's broker listens, for as long as it lives.
class AddressFile {
public:
    /// Only for the process that holds the folder's store. `address` holds no secret key.
    AddressFile(const QString& folder, const ConnectionString& address);
    ~AddressFile();
    Q_DISABLE_COPY_MOVE(AddressFile)

private:
    QString m_path;
    QLockFile m_lock; ///< Shows that the address is not left over from a crash.
};

/// How to reach the broker that this user runs on the folder, with a secret key. Empty if none runs there, or it is
/// still starting.
std::optional<ConnectionString> findRunningBroker(const QString& folder);

} // namespace busbar
