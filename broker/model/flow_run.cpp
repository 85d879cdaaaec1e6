#include "model/flow_run.h"

#include "model/flow_fields.h"

namespace busbar {
namespace {

QStringList runStatusNames()
{
    return {"Running", "Waiting", "Succeeded", "Failed", "TimedOut", "Cancelled", "Skipped"};
}

QStringList runSettlementNames()
{
    return {"None", "Completed", "DeadLettered", "Abandoned", "LockLost"};
}

RunStatus runStatusNamed(const QString& name)
{
    return static_cast<RunStatus>(choiceNamed(runStatusNames(), name));
}

void putUnlessEmpty(Json& json, const char* key, const QString& text)
{
    if (!text.isEmpty()) {
        json[key] = toJson(text);
    }
}

template <typename T>
void putIfKnown(Json& json, const char* key, const std::optional<T>& value)
{
    if (value) {
        json[key] = toJson(*value);
    }
}

QString textOrEmpty(JsonFields& fields, const char* key)
{
    return fields.optional<QString>(key).value_or(QString());
}

} // namespace

QString statusName(RunStatus status)
{
    return runStatusNames().at(static_cast<qsizetype>(status));
}

QString settlementName(RunSettlement settlement)
{
    return runSettlementNames().at(static_cast<qsizetype>(settlement));
}

Json toJson(const MessageLink& link)
{
    return {{"entity", toJson(link.entity)},
            {"messageId", toJson(link.messageId)},
            {"sequenceNumber", link.sequenceNumber},
            {"isRemote", link.isRemote}};
}

template <>
MessageLink fromJson<MessageLink>(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<Address>("entity"), fields.required<QString>("messageId"),
            fields.required<qint64>("sequenceNumber"), fields.required<bool>("isRemote")};
}

Json toJson(const StepAttempt& attempt)
{
    return {{"at", toJson(attempt.at)}, {"outcome", toJson(attempt.outcome)}};
}

template <>
StepAttempt fromJson<StepAttempt>(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<Time>("at"), fields.required<QString>("outcome")};
}

Json toJson(const StepRecord& step)
{
    Json json{
        {"name", toJson(step.name)}, {"type", typeOf(step.kind).key}, {"status", toJson(statusName(step.status))}};
    putIfKnown(json, "startedAt", step.startedAt);
    putIfKnown(json, "endedAt", step.endedAt);
    putUnlessEmpty(json, "input", step.input);
    putUnlessEmpty(json, "output", step.output);
    putUnlessEmpty(json, "error", step.error);
    putUnlessEmpty(json, "warning", step.warning);
    putIfKnown(json, "message", step.message);
    if (!step.attempts.empty()) {
        json["attempts"] = listToJson(step.attempts);
    }
    return json;
}

template <>
StepRecord fromJson<StepRecord>(const Json& json)
{
    JsonFields fields(json);
    return {.name = fields.required<QString>("name"),
            .kind = stepTypeNamed(fields.required<QString>("type")).kind,
            .status = runStatusNamed(fields.required<QString>("status")),
            .startedAt = fields.optional<Time>("startedAt"),
            .endedAt = fields.optional<Time>("endedAt"),
            .input = textOrEmpty(fields, "input"),
            .output = textOrEmpty(fields, "output"),
            .error = textOrEmpty(fields, "error"),
            .warning = textOrEmpty(fields, "warning"),
            .attempts = fields.list<StepAttempt>("attempts"),
            .message = fields.optional<MessageLink>("message")};
}

Json toJson(const FlowRun& run)
{
    Json json{{"id", toJson(run.id)},
              {"flow", toJson(run.flow)},
              {"status", toJson(statusName(run.status))},
              {"settlement", toJson(settlementName(run.settlement))},
              {"startedAt", toJson(run.startedAt)}};
    putIfKnown(json, "endedAt", run.endedAt);
    putUnlessEmpty(json, "error", run.error);
    putIfKnown(json, "message", run.message);
    putUnlessEmpty(json, "interchangeId", run.interchangeId);
    putUnlessEmpty(json, "resubmitOf", run.resubmitOf);
    json["keepsMessage"] = run.keepsMessage;
    if (!run.steps.empty()) {
        json["steps"] = listToJson(run.steps);
    }
    return json;
}

template <>
FlowRun fromJson<FlowRun>(const Json& json)
{
    JsonFields fields(json);
    return {.id = fields.required<QString>("id"),
            .flow = fields.required<QString>("flow"),
            .status = runStatusNamed(fields.required<QString>("status")),
            .settlement =
                static_cast<RunSettlement>(choiceNamed(runSettlementNames(), fields.required<QString>("settlement"))),
            .error = textOrEmpty(fields, "error"),
            .startedAt = fields.required<Time>("startedAt"),
            .endedAt = fields.optional<Time>("endedAt"),
            .message = fields.optional<MessageLink>("message"),
            .interchangeId = textOrEmpty(fields, "interchangeId"),
            .resubmitOf = textOrEmpty(fields, "resubmitOf"),
            .keepsMessage = fields.required<bool>("keepsMessage"),
            .steps = fields.list<StepRecord>("steps")};
}

Json toJson(const FlowNotification& notification)
{
    return {{"flow", toJson(notification.flow)},
            {"runId", toJson(notification.runId)},
            {"text", toJson(notification.text)}};
}

template <>
FlowNotification fromJson<FlowNotification>(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<QString>("flow"), fields.required<QString>("runId"), fields.required<QString>("text")};
}

} // namespace busbar
