#pragma once

#include "client/namespace.h"

#include <memory>

namespace busbar::client {

/// The namespace that a connection string names, reached through Busbar's control API. Nothing is sent until the first
/// call. Throws Error for a malformed string.
std::unique_ptr<Namespace> connectTo(const QString& connectionString);

/// Asks the endpoint whether it is a Busbar. If it is another server, such as Microsoft's
/// emulator, connectRemote() is the way to it. Fails with ErrorKind::Unreachable if nothing answers there.
/// Throws Error for a malformed string.
void isBusbar(const QString& connectionString, QObject* owner, Reply<bool> reply);

/// The connection string of the broker that is running on a data folder, with the owner's key; none if no broker is.
std::optional<QString> findLocalBroker(const QString& dataFolder);

} // namespace busbar::client
