#pragma once

#include "model/json.h"

/// What happened to messages lately.
namespace busbar {

/// The comments say what an event's `detail` holds.
enum class TraceKind : quint8 {
    Sent,      ///< The sender.
    Refused,   ///< The error that the sender got.
    Duplicate, ///< Dropped by duplicate detection.
    Scheduled, ///< When it is due.
    Activated, ///< It fell due, or an operator or receiver made it available.
    Routed,    ///< A topic ran its rules.
    Unmatched, ///< Dropped, since no subscription took it.
    Enqueued,  ///< A subscription got a copy.
    Forwarded, ///< The entity that it came from.
    Delivered, ///< The receiver, which has locked it.
    Taken,     ///< The receiver, which took it in receive-and-delete mode.
    Completed,
    Abandoned,
    Released, ///< Unlocked without counting a delivery.
    Deferred,
    LockExpired,
    Expired,      ///< Its time to live ran out.
    DeadLettered, ///< The reason and description.
    Cancelled,    ///< Its schedule was.
    Deleted,
    Moved,       ///< The entity that it came from.
    Copied,      ///< The entity that it came from.
    Resubmitted, ///< The dead-letter queue that it came from.
    Imported,
    Run, ///< The id of a flow's run that took it.
};
QStringList namesOf(TraceKind);

/// Whether it means that a message was lost or held up.
bool isProblem(TraceKind kind);

/// Why one rule did or did not take a message, by the rules as they were then.
struct RuleOutcome {
    QString subscription;
    QString rule;    ///< Empty for a subscription that has none.
    QString verdict; ///< `true`, `false`, `unknown`, `error` or `skipped`
    QString reason;
    bool operator==(const RuleOutcome&) const = default;
};
BUSBAR_DECLARE_JSON(RuleOutcome);

struct TraceEvent {
    qint64 number = 0; ///< Rises by one with each event of the broker.
    Time at{};         ///< On the wall clock.
    TraceKind kind = TraceKind::Sent;
    Address entity;
    qint64 sequenceNumber = 0; ///< There; 0 if it got none.
    qint64 deliveryCount = 0;  ///< Earlier deliveries.
    QString detail;
    QString journeyId;
    QString messageId;              ///< Empty if the trace no longer knows it.
    std::vector<RuleOutcome> rules; ///< For Routed, when one journey was asked for: matches first, at most 2,000.

    /// `Delivered to 127.0.0.1:50312`: a short sentence for users, without the entity.
    QString summary() const;
};
BUSBAR_DECLARE_JSON(TraceEvent); ///< With `summary`.

/// One sent message and all its copies. An edited message starts a journey of its own.
struct Journey {
    QString id;
    std::optional<Message> message; ///< Without its body.
    bool matched = false;           ///< It carries the id that was asked for; otherwise it is only related.
    QString parentId;               ///< An earlier journey of the same answer, or empty.
    QString relation;               ///< What links them: `CorrelationId 'order-7'`.
    std::vector<TraceEvent> events; ///< Oldest first.
    qint64 eventsLeftOut = 0;
};
BUSBAR_DECLARE_JSON(Journey);

struct TraceResult {
    std::vector<Journey> journeys; ///< Oldest first; at most 200.
    bool more = false;
    std::optional<Time> since; ///< The time of the oldest event that the trace still holds.
};
BUSBAR_DECLARE_JSON(TraceResult);

} // namespace busbar
