#pragma once

#include "engine/incoming.h"

/// How messages enter a queue or topic, whether a sender or a forward brings them.
namespace busbar::engine {

/// Throws Error unless the address takes messages at present.
void checkSendable(const Entity& target, SubQueue subQueue);

qint64 maxMessageBytes(const Entity& entity);

/// Throws Error unless the target can take all of them.
void checkIntake(Entity& target, std::span<const Incoming> messages);

/// Drops a duplicate, holds a scheduled message, or enqueues or publishes it. Returns its sequence number.
qint64 admit(Entity& target, Incoming& message);

/// Gives each matching subscription its copies.
void publish(Entity& topic, Incoming& message, qint64 sequenceNumber);

} // namespace busbar::engine
