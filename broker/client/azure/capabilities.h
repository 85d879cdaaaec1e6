#pragma once

#include "client/azure/task.h"
#include "client/namespace.h"

namespace busbar::client::azure {

/// Why the standard protocols cannot do that, in a sentence for users; empty if they can.
QString whyNotRemotely(Capability capability);

template <typename T>
void refuse(Tasks& tasks, Capability capability, Reply<T> reply)
{
    tasks.run(reply, [capability]() -> Task<T> { throw Error(ErrorKind::NotImplemented, whyNotRemotely(capability)); });
}

} // namespace busbar::client::azure
