#pragma once

#include "model/browsing.h"

/// What an operator does to stored messages.
namespace busbar {

enum class ActionKind : quint8 {
    Delete,
    DeadLetter,
    Move, ///< To `target`. A topic runs its rules; a queue or topic runs its duplicate detection.
    Copy,
    CancelSchedule,
    Activate,             ///< A scheduled or deferred message becomes available now.
    Resubmit,             ///< A dead letter goes back on its own queue or subscription, and nowhere else.
    ResubmitThroughTopic, ///< A Move of a subscription's dead letter to its topic.
};
QStringList namesOf(ActionKind);

struct MessageAction {
    ActionKind kind = ActionKind::Delete;
    std::optional<Address> target; ///< For Move and Copy: a queue, a topic or a subscription.
    QString reason;                ///< For DeadLetter.
    QString description;
    bool breakLocks = false; ///< Otherwise locked messages are kept.

    // For Move, Copy and the two Resubmits, in this order. Dead-letter markers always go.

    std::optional<Message> replacement; ///< For one message only. What its fields cannot express is kept.
    QString sqlAction;                  ///< See rules::Repair.
    bool newMessageId = false;
};
BUSBAR_DECLARE_JSON(MessageAction);

struct ActionRequest {
    MessageSelection selection;
    MessageAction action;
    std::optional<NumberRange> rest;
    bool dryRun = false; ///< Changes nothing, and answers with previews.
};
BUSBAR_DECLARE_JSON(ActionRequest);

/// Selected messages that were left as they were, for one cause.
struct KeptMessages {
    QString cause; ///< A sentence.
    qint64 count = 0;
    std::vector<qint64> sequenceNumbers; ///< The first 20.
    bool operator==(const KeptMessages&) const = default;
};
BUSBAR_DECLARE_JSON(KeptMessages);

struct Arrivals {
    Address entity; ///< With its dead-letter suffix where a rule failed.
    qint64 count = 0;
    bool operator==(const Arrivals&) const = default;
};
BUSBAR_DECLARE_JSON(Arrivals);

/// What would become of one message. The messages are without their bodies.
struct ActionPreview {
    qint64 sequenceNumber = 0;
    Message before;
    std::optional<Message> after;
    std::vector<Address> reaches;
    QString problem; ///< Why it would be kept.
};
BUSBAR_DECLARE_JSON(ActionPreview);

/// One slice, which is also one commit: after a cancel or a crash each message is wholly done or untouched.
struct ActionReport {
    StateCounts done;                    ///< By the state that they had.
    std::vector<KeptMessages> kept;      ///< At most 20 causes; the last then stands for all the others.
    std::vector<Arrivals> arrivals;      ///< Where messages went.
    std::vector<ActionPreview> previews; ///< Of a dry run's first 50 messages.
    Progress progress;

    void keep(qint64 sequenceNumber, const QString& cause);

    /// Makes this the report of the whole job so far.
    void add(const ActionReport& nextSlice);
};
BUSBAR_DECLARE_JSON(ActionReport);

inline constexpr std::size_t maxActionPreviews = 50;

} // namespace busbar
