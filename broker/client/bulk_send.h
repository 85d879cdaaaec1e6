#pragma once

#include "client/job.h"
#include "client/namespace.h"

namespace busbar::client {

struct SendTotals {
    qint64 sent = 0;       ///< Accepted by the broker, which includes those counted below.
    qint64 duplicates = 0; ///< Dropped by duplicate detection.
    qint64 unmatched = 0;
    qint64 dropped = 0;    ///< Unmatched, and not taken by a catch-all.
    bool restored = false; ///< They were not sent but put in place, with their states.
};

/// Many messages on their way to one entity.
struct Load {
    /// One a call, and nothing at their end. It runs on a worker, and may throw Error.
    std::function<std::optional<ReceivedMessage>()> supply;

    qint64 expected = 0;   ///< For progress, which is in messages.
    bool restores = false; ///< See MessageTools::restore(). Otherwise they are sent, and their stamps are ignored.
};

/// Keeps their order, and holds only one batch in memory. An error says how many had been done.
void loadInBatches(Namespace& space, const Address& target, Load load, Job& job, Reply<SendTotals> reply);

/// The same for messages that are at hand.
void sendInBatches(Namespace& space, const Address& target, std::function<std::optional<Message>()> supply,
                   qint64 expected, Job& job, Reply<SendTotals> reply);

/// Sends a message `count` times. If that is more than once, a message id gets `-1`, `-2` and so on appended, so that
/// the copies can be told apart and duplicate detection takes them all.
void sendCopies(Namespace& space, const Address& target, const Message& message, qint64 count, Job& job,
                Reply<SendTotals> reply);

} // namespace busbar::client
