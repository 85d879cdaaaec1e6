#include "topology/emulator_format.h"

#include "model/settings.h"
#include "topology/emulator_rule.h"
#include "topology/items.h"
#include "topology/loose_object.h"

#include <QRegularExpression>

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

/// A misspelt `Rules` or `ForwardTo`, say. Leaving it out would send messages elsewhere than its author meant.
bool mayAffectRouting(const LooseObject::Field& field)
{
    static const QRegularExpression routingWord("forward|filter|rule|sql", QRegularExpression::CaseInsensitiveOption);
    const Json& value = *field.value;
    if (value.is_structured()) {
        return !value.empty();
    }
    return field.key.contains(routingWord) && value != false && !scalarText(value).isEmpty();
}

void accountForRest(const LooseObject& object, const QStringList& validKeys, const Warn& warn)
{
    for (const LooseObject::Field& field : object.rest()) {
        if (mayAffectRouting(field)) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("The key '%1' is unknown here. Valid keys: %2.").arg(field.key, validKeys.join(", ")));
        }
        warn(QString("The key '%1' is unknown here, and is left out.").arg(field.key));
    }
}

/// Brings a number or duration into Azure's range.
void clampSetting(const Setting& setting, EntitySettings& settings)
{
    if (const auto* number = std::get_if<qint64 EntitySettings::*>(&setting.member)) {
        settings.** number = std::clamp(settings.**number, setting.minimum, setting.maximum);
    } else if (const auto* duration = std::get_if<Duration EntitySettings::*>(&setting.member)) {
        settings.** duration = std::clamp(settings.**duration, Duration(setting.minimum), Duration(setting.maximum));
    }
}

void readSetting(const Setting& setting, const QString& text, EntitySettings& settings, const Warn& warn)
{
    setting.setText(settings, text);
    const EntitySettings given = settings;
    clampSetting(setting, settings);
    if (setting.differs(given, settings)) {
        warn(QString("%1 is %2, which Azure does not allow; using %3.")
                 .arg(setting.azureName(), setting.text(given), setting.text(settings)));
    }
}

EntitySettings readSettings(EntityKind kind, LooseObject& item, const Warn& warn)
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
        const Warn warn = [&](const QString& text) { import.warnings += describe(entity) + ": " + text; };

        entity.settings = readSettings(kind, item, warn);
        QStringList validKeys{"Name", "Properties"};
        if (kind == EntityKind::Subscription) {
            validKeys += "Rules";
            entity.rules = readRules(item.take("Rules"), warn);
        }
        import.topology.entities.push_back(entity);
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

Import readEmulatorFormat(const Json& document)
{
    Import import;
    const Warn warn = [&](const QString& text) { import.warnings += text; };

    LooseObject config = LooseObject(document).takeObject("UserConfig");
    config.take("Logging");
    std::vector<LooseObject> namespaces;
    QStringList names;
    forEachItem(config.take("Namespaces"), "namespace",
                [&](const Json& item) { names += "'" + namespaces.emplace_back(item).takeText("Name") + "'"; });
    accountForRest(config, {"Namespaces", "Logging"}, warn);
    if (namespaces.size() > 1) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("The file has the namespaces %1, and a broker serves one.").arg(names.join(", ")));
    }
    if (namespaces.empty()) {
        warn("The file has no namespace, and so no entities.");
        return import;
    }

    LooseObject& only = namespaces.front();
    readEmulatorEntities(only.take("Queues"), EntityKind::Queue, {}, import);
    readEmulatorEntities(only.take("Topics"), EntityKind::Topic, {}, import);
    accountForRest(only, {"Name", "Queues", "Topics"}, warn);
    return import;
}

} // namespace busbar::topology
