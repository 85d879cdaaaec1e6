#pragma once

#include "client/job.h"
#include "client/namespace.h"

namespace busbar::client {

struct SendTotals {
    qint64 sent = 0;       ///< Accepted by the broker, which includes those counted below.
    qint64 duplicates = 0; ///< Dropped by duplicate detection.
    qint64 unmatched = 0;
    qint64 dropped = 0; ///< Unmatched, and not taken by a catch-all.
};

/// Messages to send, one a call, and nothing at their end. It runs on a worker, and may throw Error.
using MessageSupply = std::function<std::optional<Message>()>;

/// Sends them in order, in batches, holding only one batch in memory. An error says how many had been sent.
/// Progress is in messages, out of `expected`.
void sendInBatches(Namespace& space, const Address& target, MessageSupply supply, qint64 expected, Job& job,
                   Reply<SendTotals> reply);

/// Sends a message `count` times. If that is more than once, a message id gets `-1`, `-2` and so on appended, so that
/// the copies can be told apart and duplicate detection takes them all.
void sendCopies(Namespace& space, const Address& target, const Message& message, qint64 count, Job& job,
                Reply<SendTotals> reply);

} // namespace busbar::client
