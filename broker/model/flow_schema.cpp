#include "model/flow_fields.h"

namespace busbar {
namespace {

Json flowFieldSchema(const FlowField& field)
{
    Json schema{{"description", field.help}, {"type", "string"}};
    if (field.type == FlowField::Type::Flag) {
        schema["type"] = "boolean";
    } else if (field.type == FlowField::Type::Number) {
        schema.update({{"type", "integer"}, {"minimum", field.minimum}, {"maximum", field.maximum}});
    } else if (field.type == FlowField::Type::Choice) {
        schema["enum"] = listToJson(field.choices());
    } else if (field.type == FlowField::Type::Headers || field.type == FlowField::Type::Hosts) {
        schema.update({{"type", "array"}, {"items", {{"type", "string"}}}});
    }
    return schema;
}

Json closedObjectSchema(Json properties, Json required)
{
    return {{"type", "object"},
            {"properties", std::move(properties)},
            {"required", std::move(required)},
            {"additionalProperties", false}};
}

Json anyStepSchema(bool ofTriggers)
{
    Json alternatives = Json::array();
    for (const StepType& type : stepTypes()) {
        if (type.isTrigger() != ofTriggers) {
            continue;
        }
        Json properties{{"type", {{"description", type.help}, {"enum", Json::array({type.key})}}},
                        {"name", {{"type", "string"}}}};
        Json required = Json::array({"type"});
        for (const FlowField& field : type.fields) {
            properties[field.key] = flowFieldSchema(field);
            if (field.trait == FlowField::Required) {
                required.push_back(field.key);
            }
        }
        alternatives.push_back(closedObjectSchema(std::move(properties), std::move(required)));
    }
    return {{"oneOf", std::move(alternatives)}};
}

} // namespace

Json flowSchema()
{
    return closedObjectSchema(
        {{"name", {{"type", "string"}}},
         {"enabled", {{"type", "boolean"}}},
         {"trigger", anyStepSchema(true)},
         {"steps", {{"type", "array"}, {"maxItems", mostFlowSteps}, {"items", anyStepSchema(false)}}}},
        Json::array({"name", "trigger", "steps"}));
}

} // namespace busbar
