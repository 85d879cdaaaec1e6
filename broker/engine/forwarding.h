#pragma once

#include "engine/catalog.h"

/// The engine's own receivers. Each takes a message and passes it on within one turn, so within one commit.
namespace busbar::engine {

/// Moves every message of the queue to the target. What cannot be moved is dead-lettered at the source.
std::unique_ptr<Receiver> forward(Catalog& catalog, Queue& source, const Address& target);

/// Publishes a topic's scheduled messages as they fall due.
std::unique_ptr<Receiver> publishDueMessages(Entity& topic);

/// The dead-letter properties of a message that its target refused.
Properties transferFailure(const Error& error);

} // namespace busbar::engine
