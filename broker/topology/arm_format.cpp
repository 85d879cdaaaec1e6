#include "topology/arm_format.h"

#include "topology/arm/resources.h"
#include "topology/azure_rule.h"
#include "topology/items.h"
#include "topology/text.h"

#include <QSet>

#include <set>

namespace busbar::topology {
namespace {

using arm::Datum;
using arm::Resource;
using arm::ResourceKind;

bool hasKey(const Json& document, const char* key)
{
    return document.is_object() && !LooseObject(document).take(key).is_null();
}

/// In the form of a parameter file's `parameters`.
Datum readArguments(const Json& document, const ReadOptions& options, arm::Budget& budget, QStringList& warnings)
{
    QSet<QString> declared;
    const LooseObject declarations = LooseObject(document).takeObject("parameters");
    for (const LooseObject::Field& field : declarations.rest()) {
        declared.insert(field.key.toCaseFolded());
    }
    Datum::Members arguments;
    const auto add = [&](const QString& name, const Datum& value) {
        if (!declared.contains(name.toCaseFolded())) {
            warnings += QString("The template has no parameter '%1'; its value is not used.").arg(name);
        }
        const bool isWrapped = value.find("value") || value.find("reference");
        arguments.emplace_back(name.toCaseFolded(), isWrapped ? value : Datum(Datum::Members{{"value", value}}));
    };
    for (const QString& path : options.parameterFiles) {
        try {
            const Json json = parseUntidyJson(decodeText(readBytes(path)));
            if (isArmFormat(json)) {
                throw Error(ErrorKind::InvalidArgument, "This is a template, not a parameter file.");
            }
            const Datum file = Datum::literal(json, budget);
            const Datum given = file.find("parameters").value_or(file);
            for (const auto& [name, value] : given.members()) {
                add(name, value);
            }
        } catch (const Error& error) {
            throw error.within(path);
        }
    }
    for (const QString& parameter : options.parameters) {
        if (parameter.indexOf(u'=') < 1) {
            throw Error(ErrorKind::InvalidArgument, "A parameter is given as NAME=VALUE.");
        }
        add(parameter.section(u'=', 0, 0), parameter.section(u'=', 1));
    }
    return arguments;
}

/// Those that have entities or, if none has, all.
QStringList namespacesOf(const std::vector<Resource>& resources)
{
    const auto isEntity = [](const Resource& resource) { return resource.kind != ResourceKind::Namespace; };
    const bool hasEntities = std::ranges::any_of(resources, isEntity);
    QStringList names;
    QSet<QString> seen;
    for (const Resource& resource : resources) {
        const QString& name = resource.names.first();
        if (isEntity(resource) == hasEntities && !seen.contains(name.toCaseFolded())) {
            seen.insert(name.toCaseFolded());
            names += name;
        }
    }
    return names;
}

/// Turns one namespace's resources, which come in any order, into entities.
class EntityGatherer {
public:
    EntityGatherer(Import& import, arm::Budget& budget) : m_import(import), m_budget(budget) {}

    const QStringList& assumptions() const { return m_assumptions; }

    void add(const Resource& resource)
    {
        const bool isRule = resource.kind == ResourceKind::Rule;
        EntityDescription entity{EntityKind::Subscription, {resource.names.at(1)}};
        if (resource.names.size() == 2) {
            entity.kind = resource.kind == ResourceKind::Queue ? EntityKind::Queue : EntityKind::Topic;
        }
        try {
            entity.address = addressOf(EntityKind::Topic, {}, resource.names.at(1));
            if (entity.kind == EntityKind::Subscription) {
                entity.address = addressOf(entity.kind, entity.address, resource.names.at(2));
                imply({EntityKind::Topic, entity.address.topic()});
            }
            const Warn warn = warningOf(entity, m_import.warnings);
            if (m_checked.insert(resource.source).second) { // Once for all its copies.
                checkEnvelope(resource, warn);
            }
            if (isRule) {
                addRule(imply(entity), resource, warn);
            } else {
                entity.settings = settingsFrom(entity.kind, resource.properties, warn);
                define(entity);
            }
        } catch (const Error& error) {
            throw error.within(describe(entity));
        }
    }

    void finish()
    {
        for (EntityDescription& entity : m_import.topology.entities) {
            if (entity.kind == EntityKind::Subscription && entity.rules.empty()) {
                entity.rules = {Rule::matchAll()};
            }
        }
    }

private:
    static void checkEnvelope(const Resource& resource, const Warn& warn)
    {
        static const QStringList keys{"type",     "apiVersion", "name",     "properties", "dependsOn", "condition",
                                      "copy",     "resources",  "location", "tags",       "comments",  "metadata",
                                      "existing", "scope",      "scale",    "sku",        "kind",      "id"};
        LooseObject envelope(*resource.source);
        for (const QString& key : keys) {
            envelope.take(key);
        }
        accountForRest(envelope, keys.first(8), warn);
    }

    EntitySettings settingsFrom(EntityKind kind, const Datum& properties, const Warn& warn)
    {
        Json::object_t known;
        if (!properties.available().is(Datum::Type::Null)) {
            m_assumptions += properties.assumptions();
            for (const auto& [key, value] : properties.members()) {
                try {
                    m_budget.spendText(key.size());
                    known.emplace_back(key.toStdString(), valueOfSetting(key, value, warn));
                } catch (const Error& error) {
                    throw error.within(key);
                }
            }
        }
        const Json json = std::move(known);
        LooseObject object(json);
        EntitySettings settings;
        const QStringList validKeys = readSettings(kind, object, settings, warn);
        accountForRest(object, validKeys, warn);
        return settings;
    }

    /// A forward keeps a made-up name, which its target has too. Any other setting is better off with its default.
    Json valueOfSetting(const QString& key, const Datum& value, const Warn& warn)
    {
        arm::Assumptions assumed;
        Json json = value.toJson(m_budget, assumed);
        if (assumed.isEmpty() || key.startsWith("forward", Qt::CaseInsensitive)) {
            m_assumptions += assumed;
            return json;
        }
        warn(QString("%1 keeps its default, rather than assuming %2.").arg(key, assumed.join(", ")));
        return nullptr;
    }

    void addRule(EntityDescription& subscription, const Resource& resource, const Warn& warnOfEntity)
    {
        const QString& name = resource.names.at(3);
        const Warn warn = warningOfRule(name, warnOfEntity);
        try {
            arm::Assumptions assumed;
            Json json = resource.properties.toJson(m_budget, assumed);
            if (!assumed.isEmpty()) {
                throw Error(ErrorKind::InvalidArgument,
                            QString("The rule would be a guess, from assuming %1. Give the value in a parameter file.")
                                .arg(assumed.join(", ")));
            }
            if (json.contains("filter") && !hasKey(json, "sqlFilter")) { // Its name in the oldest API.
                Json filter = json["filter"];
                json.erase("filter");
                json["sqlFilter"] = std::move(filter);
            }
            Rule rule = readRule(name, LooseObject(json), {"SqlFilter", "CorrelationFilter"}, warn);
            if (auto* correlation = std::get_if<CorrelationFilter>(&rule.filter)) {
                makeText(correlation->pattern.properties, warn);
            }
            subscription.rules.push_back(std::move(rule));
        } catch (const Error& error) {
            throw error.within(QString("rule '%1'").arg(name));
        }
    }

    static void makeText(Properties& properties, const Warn& warn)
    {
        for (Property& property : properties) {
            if (!std::holds_alternative<QString>(property.value)) {
                property.value = toText(property.value);
                warn(QString("A template's correlation properties are text, so '%1' matches only the text '%2'.")
                         .arg(property.name, toText(property.value)));
            }
        }
    }

    /// Two modules may declare one entity alike. Any other repetition is for the final check to refuse.
    void define(const EntityDescription& entity)
    {
        const std::vector<EntityDescription>& entities = m_import.topology.entities;
        const auto [known, isNew] = m_positions.try_emplace(entity.address.key(), entities.size());
        if (isNew || entities[known->second] != entity) {
            addEntity(m_import.topology, entity);
        }
    }

    EntityDescription& imply(const EntityDescription& parent)
    {
        if (!m_positions.contains(parent.address.key())) {
            define(parent);
            m_import.implied.push_back(parent.address);
            warningOf(parent, m_import.warnings)(
                "The template adds to it but does not define it. If it does not exist, it gets the default settings.");
        }
        EntityDescription& known = m_import.topology.entities[m_positions.at(parent.address.key())];
        if (known.kind != parent.kind) {
            throw Error(ErrorKind::InvalidArgument, QString("'%1' is a queue, not a topic.").arg(known.address.name));
        }
        return known;
    }

    Import& m_import;
    arm::Budget& m_budget;
    std::map<QString, std::size_t> m_positions;
    std::set<const Json*> m_checked;
    QStringList m_assumptions;
};

} // namespace

bool isArmFormat(const Json& document)
{
    return hasKey(document, "resources");
}

bool isArmParameters(const Json& document)
{
    return hasKey(document, "parameters") && !isArmFormat(document);
}

Import readArmFormat(const Json& document, const ReadOptions& options)
{
    Import import{.format = Format::Arm};
    arm::Budget budget;
    arm::Expansion expansion = arm::expand(document, readArguments(document, options, budget, import.warnings), budget);
    import.warnings += expansion.warnings;

    EntityGatherer gatherer(import, budget);
    if (chooseNamespace(namespacesOf(expansion.resources), options, import)) {
        std::ranges::stable_sort(expansion.resources, {}, &Resource::kind); // Parents first.
        for (const Resource& resource : expansion.resources) {
            if (resource.kind != ResourceKind::Namespace &&
                resource.names.first().compare(import.namespaceName, Qt::CaseInsensitive) == 0) {
                gatherer.add(resource);
            }
        }
        gatherer.finish();
    }
    QStringList assumed;
    for (const QString& assumption : expansion.assumptions + gatherer.assumptions()) {
        assumed += QString("Assumed %1, whose value is unknown.").arg(assumption);
    }
    import.warnings = assumed + import.warnings;
    import.warnings.removeDuplicates();
    return import;
}

} // namespace busbar::topology
