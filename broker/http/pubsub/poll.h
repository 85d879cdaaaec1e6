#pragma once

#include "http/pubsub/channel.h"
#include "model/json.h"

namespace busbar::http::pubsub {

inline constexpr qint64 longestWaitMs = 120'000;
inline constexpr qint64 largestBatchSize = 1000;
inline constexpr qint64 defaultBatchSize = 10;

/// A message as a subscriber sees it: with its content restored, and no trace of a claim check.
struct Received {
    Stamp stamp;
    Properties context;
    QByteArray content;
};

struct PollRequest {
    QString subscription;
    qint64 batchSize = defaultBatchSize;
    Duration wait{};

    /// What happens to the messages as they are answered; without one they stay locked.
    std::optional<engine::Settlement::Outcome> outcome;

    /// One element of the answer, but for its content, which is added under `contentMember`. May run on a worker.
    std::function<Json(const Received&)> describe;
    QByteArray contentMember;

    /// Called with the JSON array and the messages' numbers, once they are settled. Both are empty after the wait.
    std::function<Response(const QByteArray& array, const std::vector<qint64>& sequenceNumbers)> answer;
};

/// Answers the exchange as soon as there are messages, or after the wait on the broker's clock. A client that leaves
/// before its answer takes none. Throws Error.
void poll(const Channel& channel, Exchange& exchange, PollRequest request);

/// Types that JSON lacks become text.
Json contextJson(const Properties& context);

} // namespace busbar::http::pubsub
