#pragma once

#include "model/json.h"

/// What a test controls: faults and time.
namespace busbar {

enum class FaultKind : quint8 {
    ServerBusy,     ///< The call is refused, as Azure does when it throttles.
    LockLost,       ///< A settlement or renewal finds its lock gone, and the message is delivered again.
    Latency,        ///< The answer comes `delay` late.
    DropConnection, ///< The connection ends before the call takes effect.
};
QStringList namesOf(FaultKind);

enum class FaultCall : quint8 {
    Send,    ///< Also scheduling.
    Receive, ///< Asking for messages; also peeking.
    Settle,  ///< Also renewing a lock.
};
QStringList namesOf(FaultCall);

/// Strikes SDK, REST and PubSub clients; never the control API or flows. It ends with the broker's process.
struct Fault {
    qint64 id = 0;                 ///< Given by the broker.
    std::optional<Address> entity; ///< A topic includes its subscriptions. Without one, every entity.
    FaultKind kind = FaultKind::ServerBusy;
    std::vector<FaultCall> calls; ///< Empty for all that the kind can strike.
    std::optional<qint64> count;  ///< It is spent after so many strikes.
    double share = 1;             ///< Evenly spread, so that tests repeat: 0.25 strikes every fourth call.
    Duration delay{};
    qint64 strikes = 0; ///< So far.

    bool isSpent() const { return count && strikes >= *count; }
    bool operator==(const Fault&) const = default;
};
BUSBAR_DECLARE_JSON(Fault);

/// What advancing the clock would do to one entity at once.
struct Expiries {
    Address entity;
    qint64 locks = 0;
    qint64 sessionLocks = 0;
    qint64 scheduledDue = 0;
    qint64 expiredAndDropped = 0;
    qint64 expiredAndDeadLettered = 0;
    bool deletedAsIdle = false;
    bool operator==(const Expiries&) const = default;
};
BUSBAR_DECLARE_JSON(Expiries);

} // namespace busbar
