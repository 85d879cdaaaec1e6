#include "topology/busbar_format.h"

#include "model/settings.h"
#include "topology/items.h"

namespace busbar::topology {
namespace {

constexpr const char* versionKey = "busbarTopology";
constexpr qint64 formatVersion = 1;

/// Moves a key out of an object, so that only settings remain in it. Null if absent.
Json takeField(Json& object, const char* key)
{
    Json value = object.value(key, Json());
    object.erase(key);
    return value;
}

template <typename T>
std::vector<T> readNamedItems(const Json& list, const QString& noun)
{
    std::vector<T> items;
    forEachItem(list, noun, [&](const Json& item) { items.push_back(fromJson<T>(item)); });
    return items;
}

void readEntities(const Json& list, EntityKind kind, const Address& topic, Topology& topology)
{
    forEachItem(list, kindName(kind), [&](Json item) {
        EntityDescription entity{kind, addressOf(kind, topic, JsonFields(item).required<QString>("name"))};
        item.erase("name");
        Json subscriptions;
        if (kind == EntityKind::Topic) {
            subscriptions = takeField(item, "subscriptions");
            entity.ruleTests = readNamedItems<RuleTest>(takeField(item, "ruleTests"), "rule test");
        } else if (kind == EntityKind::Subscription) {
            const Json rules = takeField(item, "rules");
            entity.rules = rules.is_null() ? std::vector{Rule::matchAll()} : readNamedItems<Rule>(rules, "rule");
        }
        entity.settings = settingsFromJson(kind, item);
        topology.entities.push_back(entity);
        readEntities(subscriptions, EntityKind::Subscription, entity.address, topology);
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
        std::vector<Rule> rules = entity.rules;
        for (Rule& rule : rules) {
            rule.createdAt = {};
        }
        item["rules"] = listToJson(rules);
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
    const Json* queues = fields.find("queues");
    const Json* topics = fields.find("topics");
    fields.refuseOthers();

    Topology topology;
    if (queues) {
        readEntities(*queues, EntityKind::Queue, {}, topology);
    }
    if (topics) {
        readEntities(*topics, EntityKind::Topic, {}, topology);
    }
    return topology;
}

Json writeBusbarFormat(const Topology& topology)
{
    // In this order each topic comes just before its subscriptions.
    std::map<std::pair<QString, QString>, const EntityDescription*> sorted;
    for (const EntityDescription& entity : topology.entities) {
        sorted[{entity.address.name.toLower(), entity.address.subscription.toLower()}] = &entity;
    }

    Json queues = Json::array();
    Json topics = Json::array();
    std::optional<Address> lastTopic;
    for (const auto& [key, entity] : sorted) {
        if (entity->kind == EntityKind::Queue) {
            queues.push_back(writeEntity(*entity));
        } else if (entity->kind == EntityKind::Topic) {
            topics.push_back(writeEntity(*entity));
            lastTopic = entity->address;
        } else if (lastTopic == entity->address.topic()) {
            topics.back()["subscriptions"].push_back(writeEntity(*entity));
        } else {
            throw Error(ErrorKind::InvalidArgument, describe(*entity) + " cannot be exported without its topic.");
        }
    }
    return {{versionKey, formatVersion}, {"queues", std::move(queues)}, {"topics", std::move(topics)}};
}

} // namespace busbar::topology
