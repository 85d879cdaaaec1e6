#include "topology/busbar_format.h"

#include "model/settings.h"
#include "topology/flows.h"
#include "topology/items.h"
#include "topology/loose_object.h"
#include "topology/order.h"

namespace busbar::topology {
namespace {

constexpr const char* versionKey = "busbarTopology";
constexpr qint64 formatVersion = 1;

/// Null if absent.
const Json& fieldOf(JsonFields& fields, const char* key)
{
    static const Json absent;
    const Json* field = fields.find(key);
    return field ? *field : absent;
}

/// In a file, the settings stand beside the name, and numbers and booleans may be in quotes.
EntitySettings readInlineSettings(EntityKind kind, JsonFields& fields)
{
    EntitySettings settings;
    for (const Setting& setting : settingsOf(kind)) {
        const Json& value = fieldOf(fields, setting.key);
        if (value.is_structured()) {
            throw Error(ErrorKind::InvalidArgument, QString("%1 must be a single value.").arg(setting.key));
        }
        if (!value.is_null()) {
            setting.setText(settings, scalarText(value));
        }
    }
    return settings;
}

void readEntities(const Json& list, EntityKind kind, const Address& topic, Topology& topology)
{
    forEachItem(list, kindName(kind), [&](const Json& item) {
        JsonFields fields(item);
        EntityDescription entity{kind, addressOf(kind, topic, fields.required<QString>("name"))};
        entity.settings = readInlineSettings(kind, fields);
        if (kind == EntityKind::Subscription) {
            const Json* rules = fields.find("rules");
            entity.rules = rules ? listFromJson<Rule>(*rules) : std::vector{Rule::matchAll()};
        } else if (kind == EntityKind::Topic) {
            forEachItem(fieldOf(fields, "ruleTests"), "rule test",
                        [&](const Json& test) { entity.ruleTests.push_back(fromJson<RuleTest>(test)); });
        }
        addEntity(topology, entity);
        if (kind == EntityKind::Topic) {
            readEntities(fieldOf(fields, "subscriptions"), EntityKind::Subscription, entity.address, topology);
        }
        fields.refuseOthers();
    });
}

Json writeEntity(const EntityDescription& entity)
{
    const Address& address = entity.address;
    Json item{{"name", toJson(address.isSubscription() ? address.subscription : address.name)}};
    item.update(settingsToJson(entity.kind, entity.settings));
    for (const Setting& setting : settingsOf(entity.kind)) {
        if (item.contains(setting.key) && std::holds_alternative<Duration EntitySettings::*>(setting.member)) {
            item[setting.key] = toJson(setting.text(entity.settings)); // `30 s` reads better than `PT30S`.
        }
    }
    if (entity.kind == EntityKind::Subscription && entity.rules != std::vector{Rule::matchAll()}) {
        item["rules"] = listToJson(entity.rules);
    }
    if (entity.kind == EntityKind::Topic) {
        item["subscriptions"] = Json::array();
        if (!entity.ruleTests.empty()) {
            item["ruleTests"] = listToJson(entity.ruleTests);
        }
    }
    return item;
}

} // namespace

bool isBusbarFormat(const Json& document)
{
    return document.contains(versionKey);
}

Topology readBusbarFormat(const Json& document)
{
    JsonFields fields(document);
    if (const auto version = fields.required<qint64>(versionKey); version != formatVersion) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("The file has format version %1, and this Busbar reads version %2.")
                        .arg(version)
                        .arg(formatVersion));
    }
    fields.find("$schema");
    Topology topology;
    readEntities(fieldOf(fields, "queues"), EntityKind::Queue, {}, topology);
    readEntities(fieldOf(fields, "topics"), EntityKind::Topic, {}, topology);
    forEachItem(fieldOf(fields, "flows"), "flow", [&](const Json& flow) { addFlow(topology, fromJson<Flow>(flow)); });
    fields.refuseOthers();
    return topology;
}

Json writeBusbarFormat(const Topology& topology)
{
    Json queues = Json::array();
    Json topics = Json::array();
    for (const EntityDescription* entity : inNameOrder(topology)) {
        if (entity->kind == EntityKind::Subscription) {
            topics.back()["subscriptions"].push_back(writeEntity(*entity));
        } else {
            (entity->kind == EntityKind::Queue ? queues : topics).push_back(writeEntity(*entity));
        }
    }
    Json document{{versionKey, formatVersion}, {"queues", std::move(queues)}, {"topics", std::move(topics)}};

    std::vector<Flow> flows = flowsOf(topology);
    std::ranges::sort(flows, {}, [](const Flow& flow) { return flow.name.toLower(); });
    for (const Flow& flow : flows) {
        document["flows"].push_back(toJson(withoutSecrets(flow)));
    }
    return document;
}

} // namespace busbar::topology
