#include "model/loose_json.h"
#include "model/overloaded.h"
#include "model/settings.h"

namespace busbar {
namespace {

constexpr std::array rightNames{std::pair{Right::Manage, "Manage"}, std::pair{Right::Send, "Send"},
                                std::pair{Right::Listen, "Listen"}};

constexpr std::array countFields{
    std::pair{"active", &EntityCounts::active},
    std::pair{"scheduled", &EntityCounts::scheduled},
    std::pair{"deadLetters", &EntityCounts::deadLetters},
    std::pair{"transferDeadLetters", &EntityCounts::transferDeadLetters},
    std::pair{"bytes", &EntityCounts::bytes},
    std::pair{"subscriptions", &EntityCounts::subscriptions},
    std::pair{"locked", &EntityCounts::locked},
    std::pair{"deferred", &EntityCounts::deferred},
    std::pair{"arrived", &EntityCounts::arrived},
    std::pair{"delivered", &EntityCounts::delivered},
    std::pair{"unmatched", &EntityCounts::unmatched},
};

EntityKind kindNamed(const QString& name)
{
    for (const EntityKind kind : {EntityKind::Queue, EntityKind::Topic, EntityKind::Subscription}) {
        if (kindName(kind) == name) {
            return kind;
        }
    }
    throw Error(ErrorKind::InvalidArgument, QString("kind: '%1' is not one of queue, topic, subscription.").arg(name));
}

EntityDescription readDescription(JsonFields& fields)
{
    EntityDescription entity{kindNamed(fields.required<QString>("kind")), fields.required<Address>("path")};
    if (const Json* settings = fields.find("settings")) {
        entity.settings = settingsFromJson(entity.kind, *settings);
    }
    if (const Json* rules = fields.find("rules")) {
        entity.rules = listFromJson<Rule>(*rules);
    } else if (entity.kind == EntityKind::Subscription) {
        entity.rules = {Rule::matchAll()};
    }
    entity.ruleTests = fields.list<RuleTest>("ruleTests");
    entity.accessPolicies = fields.list<AccessPolicy>("accessPolicies");
    return entity;
}

} // namespace

Json settingsToJson(EntityKind kind, const EntitySettings& settings)
{
    Json json = Json::object();
    for (const Setting& setting : settingsOf(kind)) {
        const Overloaded write{
            [](bool flag) { return Json(flag); },
            [](qint64 number) { return Json(number); },
            [](Duration duration) { return toJson(duration); },
            [&](const auto&) { return toJson(setting.text(settings)); },
        };
        if (setting.differs(settings, {})) {
            json[setting.key] = std::visit([&](auto field) { return write(settings.*field); }, setting.member);
        }
    }
    return json;
}

EntitySettings settingsFromJson(EntityKind kind, const Json& json)
{
    JsonFields fields(json);
    EntitySettings settings;
    for (const Setting& setting : settingsOf(kind)) {
        if (const Json* value = fields.find(setting.key)) {
            setting.setText(settings, memberText(*value));
        }
    }
    fields.refuseOthers();
    return settings;
}

Json toJson(const AccessPolicy& policy)
{
    Json rights = Json::array();
    for (const auto& [right, name] : rightNames) {
        if (policy.rights.testFlag(right)) {
            rights.push_back(name);
        }
    }
    Json json{{"name", toJson(policy.name)}, {"rights", rights}};
    if (!policy.primaryKey.isEmpty()) {
        json["primaryKey"] = toJson(policy.primaryKey);
    }
    if (!policy.secondaryKey.isEmpty()) {
        json["secondaryKey"] = toJson(policy.secondaryKey);
    }
    return json;
}

template <>
AccessPolicy fromJson<AccessPolicy>(const Json& json)
{
    JsonFields fields(json);
    AccessPolicy policy{fields.required<QString>("name")};
    for (const QString& name : fields.list<QString>("rights")) {
        const auto* found = std::ranges::find_if(rightNames, [&](const auto& right) { return name == right.second; });
        if (found == rightNames.end()) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("rights: '%1' is not one of Manage, Send, Listen.").arg(name));
        }
        policy.rights |= found->first;
    }
    policy.primaryKey = fields.optional<QString>("primaryKey").value_or(QString());
    policy.secondaryKey = fields.optional<QString>("secondaryKey").value_or(QString());
    fields.refuseOthers();
    return policy;
}

Json toJson(const EntityDescription& entity)
{
    Json json{{"kind", toJson(kindName(entity.kind))},
              {"path", toJson(entity.address)},
              {"settings", settingsToJson(entity.kind, entity.settings)}};
    if (entity.kind == EntityKind::Subscription) {
        json["rules"] = listToJson(entity.rules);
    }
    if (!entity.ruleTests.empty()) {
        json["ruleTests"] = listToJson(entity.ruleTests);
    }
    if (!entity.accessPolicies.empty()) {
        json["accessPolicies"] = listToJson(entity.accessPolicies);
    }
    return json;
}

template <>
EntityDescription fromJson<EntityDescription>(const Json& json)
{
    JsonFields fields(json);
    EntityDescription entity = readDescription(fields);
    fields.refuseOthers();
    return entity;
}

Json toJson(const EntityCounts& counts)
{
    Json json = Json::object();
    for (const auto& [key, member] : countFields) {
        json[key] = counts.*member;
    }
    for (const auto& [rule, count] : counts.ruleMatches) {
        json["ruleMatches"][rule.toStdString()] = count;
    }
    return json;
}

template <>
EntityCounts fromJson<EntityCounts>(const Json& json)
{
    JsonFields fields(json);
    EntityCounts counts;
    for (const auto& [key, member] : countFields) {
        counts.*member = fields.required<qint64>(key);
    }
    if (const Json* matches = fields.find("ruleMatches")) {
        for (const auto& [rule, count] : matches->items()) {
            counts.ruleMatches[QString::fromStdString(rule)] = fromJson<qint64>(count);
        }
    }
    return counts;
}

Json toJson(const EntityInfo& info)
{
    Json json = toJson(info.description);
    json["counts"] = toJson(info.counts);
    json["createdAt"] = toJson(info.createdAt);
    json["updatedAt"] = toJson(info.updatedAt);
    if (info.accessedAt) {
        json["accessedAt"] = toJson(*info.accessedAt);
    }
    return json;
}

template <>
EntityInfo fromJson<EntityInfo>(const Json& json)
{
    JsonFields fields(json);
    return {readDescription(fields), fields.required<EntityCounts>("counts"), fields.required<Time>("createdAt"),
            fields.required<Time>("updatedAt"), fields.optional<Time>("accessedAt")};
}

Json toJson(const ApplyReport& report)
{
    return {{"created", listToJson(report.created)},
            {"updated", listToJson(report.updated)},
            {"removed", listToJson(report.removed)},
            {"unchanged", report.unchanged},
            {"warnings", listToJson(report.warnings)}};
}

template <>
ApplyReport fromJson<ApplyReport>(const Json& json)
{
    JsonFields fields(json);
    const std::vector<QString> warnings = fields.list<QString>("warnings");
    return {fields.list<Address>("created"), fields.list<Address>("updated"), fields.required<qint64>("unchanged"),
            QStringList(warnings.begin(), warnings.end()), fields.list<Address>("removed")};
}

} // namespace busbar
