#include "ui/messages/message_text.h"

#include "ui/entities/entity_text.h"
#include "ui/widgets/format.h"

namespace busbar::ui {

QString stateName(ShownState state)
{
    return asWords(namesOf(state).at(static_cast<qsizetype>(state)));
}

QString propertyText(const Message& message, QStringView name)
{
    const Value* value = findProperty(message.properties, name, Qt::CaseSensitive);
    return value ? toText(*value) : QString();
}

Properties systemProperties(const BrowsedMessage& browsed)
{
    const auto& [message, stamp] = browsed.received;
    Properties properties;
    for (const TextField& field : textFields) {
        if (const std::optional<QString>& text = message.*field.member) {
            properties.push_back({field.azureName, *text});
        }
    }
    properties.push_back({"SequenceNumber", stamp.sequenceNumber});
    properties.push_back({"EnqueuedSequenceNumber", stamp.enqueuedSequenceNumber});
    properties.push_back({"EnqueuedTimeUtc", stamp.enqueuedTime});
    if (message.scheduledEnqueueTime) {
        properties.push_back({"ScheduledEnqueueTimeUtc", *message.scheduledEnqueueTime});
    }
    if (stamp.timeToLive < never) {
        properties.push_back({"TimeToLive", Ticks(stamp.timeToLive)});
        properties.push_back({"ExpiresAtUtc", std::min(stamp.enqueuedTime + stamp.timeToLive, latestTime)});
    }
    properties.push_back({"DeliveryCount", stamp.deliveryCount});
    properties.push_back({"State", stateName(browsed.state())});
    if (browsed.lockedUntil) {
        properties.push_back({"LockedUntilUtc", *browsed.lockedUntil});
    }
    if (!stamp.deadLetterSource.isEmpty()) {
        properties.push_back({"DeadLetterSource", stamp.deadLetterSource});
    }
    return properties;
}

QString placeName(const Address& source)
{
    return source.subQueue == SubQueue::Main ? shortName(source)
                                             : QString("the %1s of %2").arg(nounFor(source), shortName(source));
}

qint64 countIn(const EntityCounts& counts, SubQueue subQueue)
{
    return std::array{waitingMessages(counts), counts.deadLetters, counts.transferDeadLetters}.at(
        static_cast<size_t>(subQueue));
}

StateCounts countsByState(const EntityCounts& counts)
{
    return {counts.active - counts.locked - counts.deferred, counts.locked, counts.deferred, counts.scheduled};
}

QString nounFor(const Address& source)
{
    return std::array{"message", "dead letter", "failed transfer"}.at(static_cast<size_t>(source.subQueue));
}

} // namespace busbar::ui
