#pragma once

#include "flows/context.h"

namespace busbar::flows {

struct Verdict {
    RunSettlement outcome = RunSettlement::Completed; ///< Or DeadLettered, or Abandoned.
    QString reason;                                   ///< Of a dead letter.
    QString description;
};

/// The queue, topic or subscription that a step names, in this broker or in another namespace.
/// This broker's answers at once, so that what a run does to its messages is committed with the run's own state.
class Endpoint {
public:
    using Messages = std::vector<ReceivedMessage>;

    virtual ~Endpoint() = default;

    /// Locks up to `count` messages. With `waits`, an empty answer says only that a while has
    /// passed; without, that the source is empty. One call at a time. A session gives one message, and no
    /// other until that is settled.
    virtual void receive(int count, bool waits, Reply<Messages> reply) = 0;

    /// Withdraws that call. Messages that were on their way go back uncounted.
    virtual void stopReceiving() = 0;

    virtual void renewLock(const QUuid& token, Reply<Time> reply) = 0;
    virtual void settle(const QUuid& token, const Verdict& verdict, Reply<> reply) = 0;

    /// Answers the sequence number, or 0 if it is not known.
    virtual void send(const Message& message, Reply<qint64> reply) = 0;
};

std::unique_ptr<Endpoint> openLocalEndpoint(Context& context, const Address& entity, const QString& flow);

/// Nothing is sent until the first call. Throws Error for a malformed connection string.
std::unique_ptr<Endpoint> openRemoteEndpoint(Context& context, const Address& entity, const QString& connectionString);

} // namespace busbar::flows
