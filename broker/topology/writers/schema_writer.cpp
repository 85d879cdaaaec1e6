#include "model/flow_fields.h"
#include "model/overloaded.h"
#include "model/settings.h"
#include "topology/writers/writers.h"

namespace busbar::topology {
namespace {

Json schemaOfType(const char* type, const char* description = nullptr)
{
    Json schema{{"type", type}};
    if (description) {
        schema["description"] = description;
    }
    return schema;
}

Json schemaNamed(const QString& definition)
{
    return {{"$ref", toJson("#/definitions/" + definition)}};
}

Json schemaOfList(const QString& definition, const char* description = nullptr)
{
    Json schema = schemaOfType("array", description);
    schema["items"] = schemaNamed(definition);
    return schema;
}

Json schemaOfObject(Json properties, const QStringList& required = {})
{
    Json schema{{"type", "object"}, {"additionalProperties", false}};
    if (!required.isEmpty()) {
        schema["required"] = listToJson(required);
    }
    schema["properties"] = std::move(properties);
    return schema;
}

Json schemaOfSetting(const Setting& setting)
{
    const EntitySettings defaults;
    const Overloaded describeValues{
        [](bool flag) { return Json{{"type", "boolean"}, {"default", flag}}; },
        [&](qint64 number) {
            return Json{
                {"type", "integer"}, {"minimum", setting.minimum}, {"maximum", setting.maximum}, {"default", number}};
        },
        [](Duration duration) { return Json{{"type", "string"}, {"default", toJson(formatDuration(duration))}}; },
        [&](const QString&) { return Json{{"type", "string"}, {"maxLength", setting.maximum}}; },
        [&](auto) {
            return Json{{"enum", listToJson(setting.choices())}, {"default", toJson(setting.text(defaults))}};
        },
    };
    Json schema = std::visit([&](auto field) { return describeValues(defaults.*field); }, setting.member);
    schema["description"] = setting.help;
    return schema;
}

Json schemaOfEntity(EntityKind kind)
{
    Json properties{{"name", schemaOfType("string")}};
    for (const Setting& setting : settingsOf(kind)) {
        properties[setting.key] = schemaOfSetting(setting);
    }
    if (kind == EntityKind::Topic) {
        properties["subscriptions"] = schemaOfList("subscription");
        properties["ruleTests"] = schemaOfList("ruleTest");
    } else if (kind == EntityKind::Subscription) {
        properties["rules"] =
            schemaOfList("rule", "Without this key it receives everything; with an empty list, nothing.");
    }
    return schemaOfObject(std::move(properties), {"name"});
}

Json schemaOfFields(std::span<const TextField> fields)
{
    Json properties;
    for (const TextField& field : fields) {
        properties[field.key] = schemaOfType("string");
    }
    properties["properties"] = schemaNamed("values");
    return properties;
}

Json schemaOfMessage()
{
    Json properties = schemaOfFields(textFields);
    for (const char* key : {"timeToLive", "scheduledEnqueueTime", "bodyBase64", "bodyAmqp", "headAmqp"}) {
        properties[key] = schemaOfType("string");
    }
    properties["body"]["description"] = "Text, or any other JSON.";
    return schemaOfObject(std::move(properties));
}

Json schemaOfValues()
{
    const Json plain{{"type", listToJson(QStringList{"string", "number", "boolean", "null"})}};
    Json typed;
    typed["type"]["enum"] = listToJson(valueTypeNames());
    typed["value"] = plain;
    Json schema = schemaOfType("object");
    schema["additionalProperties"]["anyOf"] = Json::array({plain, schemaOfObject(typed, {"type", "value"})});
    return schema;
}

Json schemaOfRule()
{
    Json schema = schemaOfObject({{"name", schemaOfType("string")},
                                  {"filter", schemaOfType("string", "A SQL filter.")},
                                  {"parameters", schemaNamed("values")},
                                  {"correlation", schemaOfObject(schemaOfFields(correlationFields))},
                                  {"action", schemaOfType("string", "A SQL action.")},
                                  {"actionParameters", schemaNamed("values")}},
                                 {"name"});
    for (const char* key : {"filter", "correlation"}) {
        schema["oneOf"].push_back(Json{{"required", Json::array({key})}});
    }
    return schema;
}

} // namespace

Json busbarSchema()
{
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Busbar topology"}};
    schema.update(schemaOfObject({{"$schema", schemaOfType("string")},
                                  {"busbarTopology", {{"const", 1}, {"description", "The version of this format."}}},
                                  {"queues", schemaOfList("queue")},
                                  {"topics", schemaOfList("topic")},
                                  {"flows", schemaOfList("flow")}},
                                 {"busbarTopology"}));
    schema["definitions"] = {
        {"queue", schemaOfEntity(EntityKind::Queue)},
        {"topic", schemaOfEntity(EntityKind::Topic)},
        {"subscription", schemaOfEntity(EntityKind::Subscription)},
        {"rule", schemaOfRule()},
        {"ruleTest", schemaOfObject({{"name", schemaOfType("string")},
                                     {"message", schemaNamed("message")},
                                     {"expected", schemaOfList("copy")}},
                                    {"name", "message"})},
        {"copy", schemaOfObject({{"subscription", schemaOfType("string")},
                                 {"deadLettered", schemaOfType("boolean")},
                                 {"message", schemaNamed("message")}},
                                {"subscription"})},
        {"message", schemaOfMessage()},
        {"values", schemaOfValues()},
        {"flow", flowSchema()},
    };
    return schema;
}

} // namespace busbar::topology
