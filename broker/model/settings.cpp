#include "model/settings.h"

#include "model/error.h"
#include "model/overloaded.h"

namespace busbar {
namespace {

using namespace std::chrono_literals;

constexpr qint64 inMilliseconds(Duration duration)
{
    return duration.count();
}

const std::vector<Setting>& allSettings()
{
    using S = EntitySettings;
    constexpr EntityKinds readable = EntityKind::Queue | EntityKind::Subscription;
    constexpr EntityKinds sendable = EntityKind::Queue | EntityKind::Topic;
    constexpr EntityKinds all = readable | sendable;
    static const std::vector<Setting> settings{
        {"status", "Status", "Refuses sends, receives or both. Stored messages are kept.", all, &S::status},
        {"lockDuration", "Lock duration", "How long a receiver holds a message or session before others may have it.",
         readable, &S::lockDuration, Setting::None, inMilliseconds(5s), inMilliseconds(5min)},
        {"maxDeliveryCount", "Maximum deliveries",
         "A message delivered this often without being completed is dead-lettered.", readable, &S::maxDeliveryCount,
         Setting::None, 1, std::numeric_limits<qint32>::max()},
        {"defaultMessageTimeToLive", "Time to live", "Messages expire after this long, or sooner if they say so.", all,
         &S::defaultMessageTimeToLive, Setting::None, inMilliseconds(1s), inMilliseconds(never)},
        {"deadLetteringOnMessageExpiration", "Dead-letter expired messages", "Otherwise they are dropped.", readable,
         &S::deadLetteringOnMessageExpiration},
        {"deadLetteringOnFilterEvaluationExceptions", "Dead-letter on rule errors",
         "Otherwise a message is dropped when a filter or action fails on it.", EntityKind::Subscription,
         &S::deadLetteringOnFilterEvaluationExceptions},
        {"requiresSession", "Requires sessions",
         "Messages need a session id, and each session has one receiver at a time.", readable, &S::requiresSession,
         Setting::FixedAtCreation},
        {"requiresDuplicateDetection", "Detect duplicates",
         "A message whose id was seen within the window is accepted and dropped.", sendable,
         &S::requiresDuplicateDetection, Setting::FixedAtCreation},
        {"duplicateDetectionHistoryTimeWindow", "Duplicate window", "How long a message id is remembered.", sendable,
         &S::duplicateDetectionHistoryTimeWindow, Setting::None, inMilliseconds(20s), inMilliseconds(7 * 24h)},
        {"forwardTo", "Forward to", "The queue or topic that every arriving message moves on to.", readable,
         &S::forwardTo, Setting::None, 0, 1024},
        {"forwardDeadLetteredMessagesTo", "Forward dead letters to",
         "The queue or topic that every dead letter moves on to.", readable, &S::forwardDeadLetteredMessagesTo,
         Setting::None, 0, 1024},
        {"unmatchedMessages", "Unmatched messages",
         "What happens to a message that no subscription matches. Azure always drops it.", EntityKind::Topic,
         &S::unmatchedMessages, Setting::BusbarOnly},
        {"catchAllSubscription", "Catch-all subscription",
         "Receives exactly the unmatched messages; its own rules are ignored.", EntityKind::Topic,
         &S::catchAllSubscription, Setting::BusbarOnly, 0, 50},
        {"maxSizeInMegabytes", "Maximum size (MB)",
         "Sends are refused once it holds this much. Above 5120 needs Premium on Azure.", sendable,
         &S::maxSizeInMegabytes, Setting::None, 1, 81'920},
        {"maxMessageSizeInKilobytes", "Maximum message size (KB)", "Above 256 needs Premium on Azure.", sendable,
         &S::maxMessageSizeInKilobytes, Setting::None, 256, 102'400},
        {"autoDeleteOnIdle", "Delete when idle for", "It is deleted, with its messages, after this long without use.",
         all, &S::autoDeleteOnIdle, Setting::None, inMilliseconds(5min), inMilliseconds(never)},
        {"enablePartitioning", "Partitioned", "Duplicate detection then also compares the partition key.", sendable,
         &S::enablePartitioning, Setting::FixedAtCreation},
        {"enableBatchedOperations", "Batched operations", "Only Azure acts on it.", all, &S::enableBatchedOperations},
        {"enableExpress", "Express", "Only Azure acts on it.", sendable, &S::enableExpress},
        {"supportOrdering", "Support ordering", "Only Azure acts on it; Busbar always keeps the order.",
         EntityKind::Topic, &S::supportOrdering},
        {"userMetadata", "Notes", "Free text, which Azure calls user metadata.", all, &S::userMetadata, Setting::None,
         0, 1024},
    };
    return settings;
}

} // namespace

QString Setting::azureName() const
{
    return QChar(key[0]).toUpper() + QString(key + 1);
}

QStringList Setting::choices() const
{
    if (std::holds_alternative<EntityStatus EntitySettings::*>(member)) {
        return {"Active", "Disabled", "SendDisabled", "ReceiveDisabled"};
    }
    if (std::holds_alternative<UnmatchedPolicy EntitySettings::*>(member)) {
        return {"Drop", "Reject", "CatchAll"};
    }
    return {};
}

bool Setting::differs(const EntitySettings& first, const EntitySettings& second) const
{
    return std::visit([&](auto field) { return first.*field != second.*field; }, member);
}

QString Setting::text(const EntitySettings& settings) const
{
    const Overloaded write{
        [](bool flag) { return toText(flag); },
        [](qint64 number) { return QString::number(number); },
        [](Duration duration) { return formatDuration(duration); },
        [](const QString& text) { return text; },
        [this](auto choice) { return choices().at(static_cast<qsizetype>(choice)); },
    };
    return std::visit([&](auto field) { return write(settings.*field); }, member);
}

void Setting::setText(EntitySettings& settings, const QString& text) const
{
    const auto choose = [&](const QStringList& valid) {
        for (qsizetype index = 0; index < valid.size(); ++index) {
            if (valid[index].compare(text.trimmed(), Qt::CaseInsensitive) == 0) {
                return index;
            }
        }
        throw Error(ErrorKind::InvalidArgument, QString("'%1' is not one of %2.").arg(text, valid.join(", ")));
    };
    const Overloaded read{
        [&](bool& flag) { flag = choose({"true", "false"}) == 0; },
        [&](qint64& number) {
            bool ok = false;
            const qint64 parsed = text.toLongLong(&ok);
            if (!ok) {
                throw Error(ErrorKind::InvalidArgument, QString("'%1' is not a whole number.").arg(text));
            }
            number = parsed;
        },
        [&](Duration& duration) { duration = parseDuration(text); },
        [&](QString& plain) { plain = text; },
        [&]<typename Choice>(Choice& choice) { choice = static_cast<Choice>(choose(choices())); },
    };
    try {
        std::visit([&](auto field) { read(settings.*field); }, member);
    } catch (const Error& error) {
        throw error.within(key);
    }
}

void Setting::validate(const EntitySettings& settings) const
{
    const auto require = [&](qint64 value, const auto& describeRange) {
        if (value < minimum || value > maximum) {
            throw Error(ErrorKind::InvalidArgument, QString("%1 must be %2.").arg(key, describeRange()));
        }
    };
    const Overloaded check{
        [&](qint64 number) {
            require(number, [&] { return QString("from %1 to %2, not %3").arg(minimum).arg(maximum).arg(number); });
        },
        [&](Duration duration) {
            require(duration.count(), [&] {
                return QString("from %1 to %2, not %3")
                    .arg(formatDuration(Duration(minimum)), formatDuration(Duration(maximum)),
                         formatDuration(duration));
            });
        },
        [&](const QString& plain) {
            require(plain.size(), [&] { return QString("at most %1 characters").arg(maximum); });
        },
        [](auto) {},
    };
    std::visit([&](auto field) { check(settings.*field); }, member);
}

std::vector<Setting> settingsOf(EntityKind kind)
{
    std::vector<Setting> settings = allSettings();
    std::erase_if(settings, [kind](const Setting& setting) { return !setting.kinds.testFlag(kind); });
    return settings;
}

std::optional<Setting> findSetting(EntityKind kind, QStringView key)
{
    for (const Setting& setting : allSettings()) {
        if (setting.kinds.testFlag(kind) && key.compare(QLatin1String(setting.key), Qt::CaseInsensitive) == 0) {
            return setting;
        }
    }
    return std::nullopt;
}

} // namespace busbar
