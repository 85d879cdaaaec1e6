#include "model/flow_fields.h"

namespace busbar {
namespace {

Json flowFieldToJson(const FlowField& field, const FlowStep& step)
{
    switch (field.type) {
    case FlowField::Type::Flag:
        return step.*std::get<bool FlowStep::*>(field.member);
    case FlowField::Type::Number:
        return step.*std::get<qint64 FlowStep::*>(field.member);
    case FlowField::Type::Interval:
        return toJson(step.*std::get<Duration FlowStep::*>(field.member));
    case FlowField::Type::Hosts:
        return listToJson(step.allowedHosts);
    case FlowField::Type::Headers:
        return listToJson(step.headers.split('\n', Qt::SkipEmptyParts));
    default:
        return toJson(field.text(step));
    }
}

QStringList textsFromJson(const Json& json)
{
    const std::vector<QString> texts = listFromJson<QString>(json);
    return {texts.begin(), texts.end()};
}

QString flowFieldText(const FlowField& field, const Json& json)
{
    switch (field.type) {
    case FlowField::Type::Flag:
        return toText(fromJson<bool>(json));
    case FlowField::Type::Number:
        return QString::number(fromJson<qint64>(json));
    case FlowField::Type::Hosts:
    case FlowField::Type::Headers:
        if (!json.is_array()) { // The general error would quote the value, which may be a secret.
            throw Error(ErrorKind::InvalidArgument, "Expected a list of texts.");
        }
        return textsFromJson(json).join('\n');
    default:
        return fromJson<QString>(json);
    }
}

Json flowStepToJson(const FlowStep& step)
{
    const FlowStep defaults = FlowStep::of(step.kind);
    Json json{{"type", typeOf(step.kind).key}};
    if (step.name != defaults.name) {
        json["name"] = toJson(step.name);
    }
    for (const FlowField& field : typeOf(step.kind).fields) {
        if (field.text(step) != field.text(defaults)) {
            json[field.key] = flowFieldToJson(field, step);
        }
    }
    return json;
}

/// A step without a name gets one that the flow's earlier steps do not have.
FlowStep flowStepFromJson(const Json& json, const Flow& flow, const QString& place)
{
    try {
        JsonFields fields(json);
        const StepType& type = stepTypeNamed(fields.required<QString>("type"));
        FlowStep step = newStepFor(flow, type.kind);
        step.name = fields.optional<QString>("name").value_or(step.name);
        for (const FlowField& field : type.fields) {
            try {
                if (const Json* value = fields.find(field.key)) {
                    field.setText(step, flowFieldText(field, *value));
                }
            } catch (const Error& error) {
                throw error.within(field.key);
            }
        }
        fields.refuseOthers();
        return step;
    } catch (const Error& error) {
        throw error.within(place);
    }
}

} // namespace

Json toJson(const Flow& flow)
{
    Json steps = Json::array();
    std::ranges::transform(flow.steps, std::back_inserter(steps), flowStepToJson);
    return {{"name", toJson(flow.name)},
            {"enabled", flow.enabled},
            {"trigger", flowStepToJson(flow.trigger)},
            {"steps", std::move(steps)}};
}

template <>
Flow fromJson<Flow>(const Json& json)
{
    JsonFields fields(json);
    Flow flow{.name = fields.required<QString>("name")};
    try {
        flow.enabled = fields.optional<bool>("enabled").value_or(true);
        const Json* trigger = fields.find("trigger");
        const Json* steps = fields.find("steps");
        fields.refuseOthers();
        if (!trigger || !steps || !steps->is_array()) {
            throw Error(ErrorKind::InvalidArgument, "A flow needs a 'trigger' and a list of 'steps'.");
        }
        if (steps->size() > mostFlowSteps) {
            throw Error(ErrorKind::InvalidArgument, QString("A flow has at most %1 steps.").arg(mostFlowSteps));
        }
        flow.trigger = flowStepFromJson(*trigger, flow, "trigger");
        for (const Json& step : *steps) {
            flow.steps.push_back(flowStepFromJson(step, flow, QString("step %1").arg(flow.steps.size() + 1)));
        }
    } catch (const Error& error) {
        throw error.within(QString("flow '%1'").arg(flow.name.left(100)));
    }
    return flow;
}

Json toJson(const FlowInfo& info)
{
    Json json{{"flow", toJson(info.flow)}, {"hosts", listToJson(hostsOf(info.flow))},
              {"running", info.running},   {"succeeded", info.succeeded},
              {"failed", info.failed},     {"keptMessages", info.keptMessages}};
    if (!info.triggerUrl.isEmpty()) {
        json["triggerUrl"] = toJson(info.triggerUrl);
    }
    if (!info.problem.isEmpty()) {
        json["problem"] = toJson(info.problem);
    }
    return json;
}

template <>
FlowInfo fromJson<FlowInfo>(const Json& json)
{
    JsonFields fields(json);
    return {.flow = fields.required<Flow>("flow"),
            .triggerUrl = fields.optional<QString>("triggerUrl").value_or(QString()),
            .problem = fields.optional<QString>("problem").value_or(QString()),
            .running = fields.required<qint64>("running"),
            .succeeded = fields.required<qint64>("succeeded"),
            .failed = fields.required<qint64>("failed"),
            .keptMessages = fields.required<qint64>("keptMessages")};
}

} // namespace busbar
