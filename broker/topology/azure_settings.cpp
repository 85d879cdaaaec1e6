#include "topology/azure_settings.h"

#include <QRegularExpression>

namespace busbar::topology {
namespace {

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

void clampSetting(const Setting& setting, EntitySettings& settings)
{
    if (const auto* number = std::get_if<qint64 EntitySettings::*>(&setting.member)) {
        qint64& value = settings.**number;
        // Azure's own exports say 0 for a size that does not apply.
        const bool isUnset = value == 0 && *number != &EntitySettings::maxDeliveryCount;
        value = isUnset ? EntitySettings().**number : std::clamp(value, setting.minimum, setting.maximum);
    } else if (const auto* duration = std::get_if<Duration EntitySettings::*>(&setting.member)) {
        settings.** duration = std::clamp(settings.**duration, Duration(setting.minimum), Duration(setting.maximum));
    }
}

/// What tools write when they dump an entity, and the switches that Azure has retired.
void takeReports(LooseObject& object, const Warn& warn)
{
    for (const char* key : {"CreatedAt", "UpdatedAt", "AccessedAt", "SizeInBytes", "MessageCount", "CountDetails",
                            "SubscriptionCount", "EntityAvailabilityStatus", "IsReadOnly", "ClientAffineProperties",
                            "SupportOrdering", "DuplicateDetectionHistoryTimeWindow"}) {
        object.take(key);
    }
    for (const char* key : {"EnableFilteringMessagesBeforePublishing", "IsAnonymousAccessible", "IsClientAffine",
                            "EnableSubscriptionPartitioning"}) {
        if (object.takeText(key).trimmed().compare("true", Qt::CaseInsensitive) == 0) {
            warn(QString("Busbar does not have %1; it is left out.").arg(key));
        }
    }
}

} // namespace

Warn warningOf(const EntityDescription& entity, QStringList& warnings)
{
    return [&warnings, label = describe(entity)](const QString& text) { warnings += label + ": " + text; };
}

void readSetting(const Setting& setting, const QString& text, EntitySettings& settings, const Warn& warn)
{
    static const QRegularExpression emptyFraction(R"(\.0\z)");
    if (std::holds_alternative<qint64 EntitySettings::*>(setting.member)) {
        setting.setText(settings, QString(text).remove(emptyFraction));
    } else {
        setting.setText(settings, QByteArrayView(setting.key).startsWith("forward") ? resourcePath(text) : text);
    }
    const EntitySettings given = settings;
    clampSetting(setting, settings);
    if (setting.differs(given, settings)) {
        warn(QString("%1 is %2, which Azure does not allow; using %3.")
                 .arg(setting.azureName(), setting.text(given), setting.text(settings)));
    }
}

QStringList readSettings(EntityKind kind, LooseObject& object, EntitySettings& settings, const Warn& warn)
{
    QStringList validKeys;
    for (const Setting& setting : settingsOf(kind)) {
        if (setting.trait == Setting::BusbarOnly) {
            continue;
        }
        const QString key = setting.azureName();
        validKeys += key;
        QString text = object.takeText(key).trimmed();
        if (text.isEmpty() && key.startsWith("DeadLettering")) {
            text = object.takeText("Enable" + key).trimmed(); // Its name in the older SDKs.
        }
        if (!text.isEmpty()) {
            readSetting(setting, text, settings, warn);
        }
    }
    takeReports(object, warn);
    return validKeys;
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

} // namespace busbar::topology
