#pragma once

#include "model/flow.h"

namespace busbar {

/// Of a run or a step. Skipped is for steps only, and so is TimedOut.
enum class RunStatus : quint8 { Running, Waiting, Succeeded, Failed, TimedOut, Cancelled, Skipped };

/// What became of the message that started a run.
enum class RunSettlement : quint8 { None, Completed, DeadLettered, Abandoned, LockLost };

QString statusName(RunStatus status);             ///< `TimedOut`
QString settlementName(RunSettlement settlement); ///< `DeadLettered`

/// A message that a step received or sent: what the trace is searched by.
struct MessageLink {
    Address entity;
    QString messageId;
    qint64 sequenceNumber = 0; ///< 0 if it is not known.
    bool isRemote = false;     ///< In another namespace, so not in this broker's trace.
};

struct StepAttempt {
    Time at{};
    QString outcome; ///< `HTTP 503`, or why there was no answer.
};

struct StepRecord {
    QString name;
    StepKind kind = StepKind::Message;
    RunStatus status = RunStatus::Skipped; ///< Also of a step that the run has yet to reach.
    std::optional<Time> startedAt;
    std::optional<Time> endedAt;
    QString input; ///< Plain text without secrets, cut to a few thousand characters; so is the output.
    QString output;
    QString error;
    QString warning;
    std::vector<StepAttempt> attempts;
    std::optional<MessageLink> message;
};

/// One pass through a flow. Times are on the wall clock.
struct FlowRun {
    QString id;
    QString flow;

    /// A run whose message was dead-lettered after a failed step has Succeeded, with an `error`.
    RunStatus status = RunStatus::Running;
    RunSettlement settlement = RunSettlement::None;
    QString error; ///< Of the step that failed.

    Time startedAt{};
    std::optional<Time> endedAt;
    std::optional<MessageLink> message; ///< The trigger's.
    QString interchangeId;
    QString resubmitOf;        ///< A run's id.
    bool keepsMessage = false; ///< It failed, and holds the only copy of its message until it is resubmitted.

    std::vector<StepRecord> steps; ///< The trigger first. A list of runs leaves them out.

    bool isActive() const { return !endedAt; }
};

struct RunQuery {
    QString flow;
    QString id;              ///< If not empty, only runs with this run id, message id or interchange id.
    bool onlyFailed = false; ///< Only runs in which a step failed.
    qint64 count = 200;
};

/// What a notify step says.
struct FlowNotification {
    QString flow;
    QString runId;
    QString text;
};

BUSBAR_DECLARE_JSON(FlowRun);
BUSBAR_DECLARE_JSON(FlowNotification);

} // namespace busbar
