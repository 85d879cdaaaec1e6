#pragma once

#include "engine/incoming.h"

/// How messages enter a queue or topic, whether a sender or a forward brings them.
namespace busbar::engine {

/// Throws Error unless the address takes messages at present.
void checkSendable(const Entity& target, SubQueue subQueue);

qint64 maxMessageBytes(const Entity& entity);

// Each throws Error past the entity's limit.
void checkRoom(const Entity& entity, qint64 bytes);
void checkSessionState(const Entity& entity, const std::optional<QByteArray>& state);

bool isDuplicate(Entity& target, const Incoming& message);
rules::Arrival arrivalAt(const Entity& topic, const Incoming& message, qint64 sequenceNumber);

/// Throws Error unless the target can take all of them.
void checkIntake(Entity& target, std::span<const Incoming> messages);

/// Drops a duplicate, holds a scheduled message, or enqueues or publishes it. Returns its sequence number.
qint64 admit(Entity& target, Incoming& message);

/// Puts the message into the entity's own queue, to wait there if it is scheduled.
void enqueue(Entity& target, Incoming& message, qint64 sequenceNumber);

/// Gives each matching subscription its copies. Without `justArrived`, it had been scheduled at this topic.
void publish(Entity& topic, Incoming& message, qint64 sequenceNumber, bool justArrived);

} // namespace busbar::engine
