#pragma once

#include <QString>

#include <vector>

namespace busbar::client {

enum class KeySlot { Primary, Secondary };

/// What the owner of a broker needs to let programs in.
struct Keys {
    QString policy; ///< `RootManageSharedAccessKey`
    QString primaryKey;
    QString secondaryKey;
    QString primaryConnectionString;
    QString secondaryConnectionString;
    QString tlsConnectionString; ///< With the primary key, for SDKs that insist on TLS.
    QString certificatePath;     ///< On the broker's machine.
    QString certificatePem;
};

/// How programs in one language come to trust a certificate.
struct TrustAdvice {
    QString language;    ///< `Node.js`
    QString explanation; ///< A sentence.
    QString command;     ///< To copy into a shell.
};

/// For this operating system.
std::vector<TrustAdvice> trustAdvice(const QString& certificatePath);

} // namespace busbar::client
