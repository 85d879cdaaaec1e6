#pragma once

#include "engine/incoming.h"

/// How an operator's action brings a stored message to another queue.
namespace busbar::engine {

class Queue;

/// Puts an unlocked dead letter back on its own entity. Its bytes are not needed.
void resubmitUnchanged(Queue& deadLetters, qint64 sequenceNumber);

/// Where a message would arrive if it were sent to a queue or topic, or put straight into a subscription or, with
/// `isDirect`, a queue. Throws Error, in a sentence that is the same for all such messages, if it would be refused or
/// lost.
std::vector<Address> checkRelocation(Entity& target, const Incoming& message, bool isDirect);

/// After checkRelocation().
void relocate(Entity& target, Incoming& message, bool isDirect);

} // namespace busbar::engine
