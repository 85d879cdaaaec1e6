#include "client/connect.h"

#include "client/control_namespace.h"
#include "model/data_folder.h"

namespace busbar::client {

std::unique_ptr<Namespace> connectTo(const QString& connectionString)
{
    return std::make_unique<ControlNamespace>(ConnectionString::parse(connectionString));
}

std::optional<QString> findLocalBroker(const QString& dataFolder)
{
    const std::optional<ConnectionString> running = findRunningBroker(dataFolder);
    return running ? std::optional(running->toString()) : std::nullopt;
}

} // namespace busbar::client
