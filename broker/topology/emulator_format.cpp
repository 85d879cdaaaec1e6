#include "topology/emulator_format.h"

#include "model/settings.h"
#include "topology/azure_rule.h"
#include "topology/items.h"

namespace busbar::topology {
namespace {

using namespace std::chrono_literals;

/// Where the emulator's defaults are not Azure's.
EntitySettings emulatorDefaults(EntityKind kind)
{
    EntitySettings settings;
    settings.defaultMessageTimeToLive = 1h;
    if (kind != EntityKind::Topic) {
        settings.maxDeliveryCount = 3;
    }
    if (kind != EntityKind::Subscription) {
        settings.duplicateDetectionHistoryTimeWindow = 20s;
    }
    return settings;
}

EntitySettings readEmulatorSettings(EntityKind kind, LooseObject& item, const Warn& warn)
{
    EntitySettings settings = emulatorDefaults(kind);
    LooseObject properties = item.takeObject("Properties");
    QStringList validKeys;
    for (const Setting& setting : settingsOf(kind)) {
        const QString key = setting.azureName();
        validKeys += key;
        const QString proper = properties.takeText(key).trimmed();
        const QString misplaced = item.takeText(key).trimmed();
        if (!misplaced.isEmpty()) {
            warn(key + (proper.isEmpty() ? " belongs under Properties; it is used all the same."
                                         : " is given twice; the one under Properties is used."));
        }
        if (const QString text = proper.isEmpty() ? misplaced : proper; !text.isEmpty()) {
            readSetting(setting, text, settings, warn);
        }
    }
    accountForRest(properties, validKeys, warn);
    return settings;
}

Rule readEmulatorRule(const Json& json, const Warn& warn)
{
    LooseObject item(json);
    const QString name = item.takeText("Name");
    const Warn warnOfRule = warningOfRule(name, warn);
    LooseObject properties = item.takeObject("Properties");
    if (properties.rest().empty() && !item.rest().empty()) {
        warnOfRule("The filter belongs under Properties; it is used all the same.");
        std::swap(item, properties);
    }
    refuseRest(item, "The rule", "Name, Properties");
    return readRule(name, properties, {"Sql", "Correlation"}, warnOfRule);
}

std::vector<Rule> readRules(const Json& list, const Warn& warn)
{
    std::vector<Rule> rules;
    forEachItem(list, "rule", [&](const Json& item) { rules.push_back(readEmulatorRule(item, warn)); });
    return rules.empty() ? std::vector{Rule::matchAll()} : rules;
}

void readEmulatorEntities(const Json& list, EntityKind kind, const Address& topic, Import& import)
{
    forEachItem(list, kindName(kind), [&](const Json& json) {
        LooseObject item(json);
        EntityDescription entity{kind, addressOf(kind, topic, item.takeText("Name"))};
        const Warn warn = warningOf(entity, import.warnings);

        entity.settings = readEmulatorSettings(kind, item, warn);
        QStringList validKeys{"Name", "Properties"};
        if (kind == EntityKind::Subscription) {
            validKeys += "Rules";
            entity.rules = readRules(item.take("Rules"), warn);
        }
        addEntity(import.topology, entity);
        if (kind == EntityKind::Topic) {
            validKeys += "Subscriptions";
            readEmulatorEntities(item.take("Subscriptions"), EntityKind::Subscription, entity.address, import);
        }
        accountForRest(item, validKeys, warn);
    });
}

} // namespace

bool isEmulatorFormat(const Json& document)
{
    return document.is_object() && !LooseObject(document).take("UserConfig").is_null();
}

Import readEmulatorFormat(const Json& document, const ReadOptions& options)
{
    Import import{.format = Format::Emulator};
    const Warn warn = [&](const QString& text) { import.warnings += text; };

    LooseObject config = LooseObject(document).takeObject("UserConfig");
    config.take("Logging");
    std::vector<LooseObject> namespaces;
    QStringList names;
    forEachItem(config.take("Namespaces"), "namespace",
                [&](const Json& item) { names += namespaces.emplace_back(item).takeText("Name"); });
    accountForRest(config, {"Namespaces", "Logging"}, warn);
    if (const std::optional<qsizetype> index = chooseNamespace(names, options, import)) {
        LooseObject& chosen = namespaces.at(static_cast<std::size_t>(*index));
        readEmulatorEntities(chosen.take("Queues"), EntityKind::Queue, {}, import);
        readEmulatorEntities(chosen.take("Topics"), EntityKind::Topic, {}, import);
        accountForRest(chosen, {"Name", "Queues", "Topics"}, warn);
    }
    return import;
}

} // namespace busbar::topology
