#pragma once

#include "model/address.h"
#include "model/error.h"

/// Errors raised in several places, in Azure's words: SDKs and their users match some of them.
namespace busbar::engine {

inline Error entityNotFound(const Address& address)
{
    return {ErrorKind::EntityNotFound, QString("The messaging entity '%1' could not be found.").arg(address.path())};
}

inline Error entityDisabled(const Address& address)
{
    return {ErrorKind::EntityDisabled, QString("Messaging entity '%1' is currently disabled.").arg(address.path())};
}

inline Error messageLockLost()
{
    return {ErrorKind::MessageLockLost, "The lock supplied is invalid. Either the lock expired, or the message has "
                                        "already been removed from the queue."};
}

inline Error sessionLockLost()
{
    return {ErrorKind::SessionLockLost,
            "The session lock has expired on the MessageSession. Accept a new MessageSession."};
}

inline Error deadLetteredTwice()
{
    return {ErrorKind::NotAllowed, "A message in a dead-letter queue cannot be dead-lettered again."};
}

inline Error spansEntities()
{
    return {ErrorKind::NotAllowed,
            "Local transactions cannot span multiple top-level entities such as queue or topic."};
}

} // namespace busbar::engine
