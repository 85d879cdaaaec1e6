#include "model/flow_run.h"

#include "model/flow_fields.h"
#include "model/json_form.h"

namespace busbar {

static QStringList namesOf(RunStatus)
{
    return {"Running", "Waiting", "Succeeded", "Failed", "TimedOut", "Cancelled", "Skipped"};
}

static QStringList namesOf(RunSettlement)
{
    return {"None", "Completed", "DeadLettered", "Abandoned", "LockLost"};
}

QString statusName(RunStatus status)
{
    return namesOf(status).at(static_cast<qsizetype>(status));
}

QString settlementName(RunSettlement settlement)
{
    return namesOf(settlement).at(static_cast<qsizetype>(settlement));
}

BUSBAR_DEFINE_JSON(MessageLink)
{
    field.required("entity", it.entity);
    field("messageId", it.messageId);
    field("sequenceNumber", it.sequenceNumber);
    field("isRemote", it.isRemote);
}

BUSBAR_DEFINE_JSON(StepAttempt)
{
    field.required("at", it.at);
    field("outcome", it.outcome);
}

BUSBAR_DEFINE_JSON(StepRecord)
{
    field.required("name", it.name);
    field.required("type", it.kind);
    field.required("status", it.status);
    field("startedAt", it.startedAt);
    field("endedAt", it.endedAt);
    field("input", it.input);
    field("output", it.output);
    field("error", it.error);
    field("warning", it.warning);
    field("message", it.message);
    field("attempts", it.attempts);
}

BUSBAR_DEFINE_JSON(FlowRun)
{
    field.required("id", it.id);
    field.required("flow", it.flow);
    field.required("status", it.status);
    field("settlement", it.settlement);
    field.required("startedAt", it.startedAt);
    field("endedAt", it.endedAt);
    field("error", it.error);
    field("message", it.message);
    field("interchangeId", it.interchangeId);
    field("resubmitOf", it.resubmitOf);
    field("keepsMessage", it.keepsMessage);
    field("steps", it.steps);
}

BUSBAR_DEFINE_JSON(FlowNotification)
{
    field.required("flow", it.flow);
    field("runId", it.runId);
    field.required("text", it.text);
}

} // namespace busbar
