#pragma once

#include "model/connection_string.h"

namespace busbar::client {

/// Where a remote namespace is, and how to sign in to it.
struct RemoteTarget {
    ConnectionString connection; ///< With `usesAzureLogin` it holds no key.
    bool usesAzureLogin = false; ///< Tokens come from the user's `az` login.
    QString tenant;              ///< Of that login; empty for its default.

    /// Where the administration API listens, if not on the connection's port. Microsoft's emulator has two ports.
    std::optional<quint16> administrationPort;

    /// A PEM file of the authorities to trust in place of the system's, such as another Busbar's certificate.
    QString caFile;

    /// Reads a connection string, which may also hold `AdministrationPort=5300`, and `Authentication=AzureCli` with
    /// an optional `TenantId` in place of a key. A bare host name, `contoso.servicebus.windows.net`, means that login.
    /// Throws Error, which never repeats a key.
    static RemoteTarget parse(const QString& text, const QString& caFile = {});

    /// What parse() reads, without the CA file. It holds the key, so it belongs in the keychain.
    QString toString() const;

    /// Whether the text names Azure or its login, and so cannot mean Busbar's control API. Never throws.
    static bool isImplied(const QString& text);

    bool isAzure() const;
    bool isLoopback() const;
    QString name() const; ///< `host[:port]`; no secret.

    quint16 amqpPort() const;
    QUrl administrationUrl() const;

    bool operator==(const RemoteTarget&) const = default;
};

} // namespace busbar::client
