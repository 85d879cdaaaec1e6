#include "model/flow_fields.h"
#include "model/json_form.h"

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

BUSBAR_DEFINE_JSON(FlowInfo)
{
    field.required("flow", it.flow);
    const QStringList hosts = hostsOf(it.flow); // For scripts; reading drops it.
    std::vector<QString> hostList(hosts.begin(), hosts.end());
    field("hosts", hostList);
    field("triggerUrl", it.triggerUrl);
    field("problem", it.problem);
    field("running", it.running);
    field("succeeded", it.succeeded);
    field("failed", it.failed);
    field("keptMessages", it.keptMessages);
}

} // namespace busbar
