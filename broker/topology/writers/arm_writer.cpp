#include "topology/writers/blueprint.h"
#include "topology/writers/writers.h"

namespace busbar::topology {
namespace {

constexpr const char* namespaceParameter = "parameters('namespaceName')";

/// Text in square brackets would be an expression. SQL often is: `[a-b] = [c-d]`.
std::string armText(const std::string& text)
{
    return text.starts_with('[') && text.ends_with(']') ? '[' + text : text;
}

Json armValue(const Json& json)
{
    if (json.is_string()) {
        return armText(json.get_ref<const std::string&>());
    }
    if (!json.is_object()) {
        return json;
    }
    Json object = Json::object();
    for (const auto& [key, value] : json.items()) {
        object[armText(key)] = armValue(value);
    }
    return object;
}

QString armLiteral(QString text)
{
    return u'\'' + text.replace(u'\'', "''") + u'\'';
}

Json armIdOf(const Part& part)
{
    QStringList arguments{armLiteral(arm::typeOf(part.kind)), namespaceParameter};
    std::ranges::transform(part.names, std::back_inserter(arguments), armLiteral);
    return toJson("[resourceId(" + arguments.join(", ") + ")]");
}

Json armResource(const Part& part, const Blueprint& blueprint)
{
    Json resource{{"type", toJson(arm::typeOf(part.kind))}, {"apiVersion", armApiVersion}};
    if (part.kind == arm::ResourceKind::Namespace) {
        resource["name"] = toJson(QString("[%1]").arg(namespaceParameter));
        resource["location"] = "[parameters('location')]";
        resource["sku"]["name"] = "[parameters('sku')]";
        return resource;
    }
    resource["name"] =
        toJson(QString("[concat(%1, %2)]").arg(namespaceParameter, armLiteral(u'/' + part.names.join(u'/'))));
    resource["dependsOn"].push_back(armIdOf(blueprint.parts[part.parent]));
    for (const std::size_t awaited : part.awaited) {
        resource["dependsOn"].push_back(armIdOf(blueprint.parts[awaited]));
    }
    resource["properties"] = armValue(part.properties);
    return resource;
}

} // namespace

QByteArray writeArmTemplate(Topology topology, Losses& losses)
{
    const Blueprint blueprint = templateBlueprintOf(std::move(topology), losses);
    Json document{{"$schema", "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#"},
                  {"contentVersion", "1.0.0.0"}};
    document["parameters"] = {
        {"namespaceName", {{"type", "string"}}},
        {"location", {{"type", "string"}, {"defaultValue", "[resourceGroup().location]"}}},
        {"sku", {{"type", "string"}, {"defaultValue", blueprint.isPremium ? "Premium" : "Standard"}}},
    };
    for (const Part& part : blueprint.parts) {
        document["resources"].push_back(armResource(part, blueprint));
    }
    return printJson(document, 2) + '\n';
}

} // namespace busbar::topology
