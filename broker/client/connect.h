#pragma once

#include "client/namespace.h"

#include <memory>

namespace busbar::client {

/// The namespace that a connection string names, reached through Busbar's control API. Nothing is sent until the first
/// call. Throws Error for a malformed string.
std::unique_ptr<Namespace> connectTo(const QString& connectionString);

/// Whichever implementation fits: the control API for a Busbar, and connectRemote(), which starts read-only, for Azure
/// or any other server. Unless the text says which, it asks the endpoint, and fails with ErrorKind::Unreachable if
/// nothing answers. Throws Error for malformed text; see RemoteTarget::parse().
void connectToAny(const QString& text, QObject* owner, Reply<std::shared_ptr<Namespace>> reply);

/// The connection string of the broker that is running on a data folder, with the owner's key; none if no broker is.
std::optional<QString> findLocalBroker(const QString& dataFolder);

} // namespace busbar::client
