#include "rules/system_properties.h"

#include <algorithm>

namespace busbar::rules {

namespace {

Duration effectiveTimeToLive(const Message& message, const Arrival& arrival)
{
    return std::clamp(message.timeToLive.value_or(never), Duration::zero(), arrival.defaultTimeToLive);
}

std::vector<SystemProperty> makeSystemProperties()
{
    using enum SystemProperty::Setting;
    std::vector<SystemProperty> all;
    for (const TextField& field : textFields) {
        const bool overwrites = field.member == &Message::subject || field.member == &Message::contentType ||
                                field.member == &Message::partitionKey || field.member == &Message::viaPartitionKey;
        all.push_back({field.azureName, QString(), overwrites ? Overwrites : OnlyIfUnset, field.member});
    }

    const auto add = [&](const char* name, SystemProperty::Setting setting, decltype(SystemProperty::compute) compute) {
        all.push_back({name, compute({}, {}), setting, nullptr, compute});
    };
    const auto sequenceNumber = [](const Message&, const Arrival& arrival) { return Value(arrival.sequenceNumber); };
    const auto enqueuedTime = [](const Message&, const Arrival& arrival) { return Value(arrival.enqueuedTime); };
    add("TimeToLive", Overwrites, [](const Message& message, const Arrival& arrival) {
        return Value(Ticks(effectiveTimeToLive(message, arrival)));
    });
    add("ScheduledEnqueueTimeUtc", Overwrites, [](const Message& message, const Arrival&) {
        return Value(message.scheduledEnqueueTime.value_or(earliestTime));
    });
    add("EnqueuedTimeUtc", Refused, enqueuedTime);
    add("ExpiresAtUtc", Refused, [](const Message& message, const Arrival& arrival) {
        return Value(std::min(arrival.enqueuedTime + effectiveTimeToLive(message, arrival), latestTime));
    });
    add("SequenceNumber", Refused, sequenceNumber);
    add("EnqueuedSequenceNumber", Refused, sequenceNumber);
    add("Size", Refused, [](const Message&, const Arrival& arrival) { return Value(arrival.size); });
    add("DeliveryCount", Refused, [](const Message&, const Arrival&) { return Value(qint32(1)); });
    add("State", Refused, [](const Message&, const Arrival&) { return activeState(); });
    add("LockToken", Refused, [](const Message&, const Arrival&) { return Value(QUuid()); });
    add("LockedUntilUtc", Refused, enqueuedTime);
    add("ForcePersistence", Overwrites, [](const Message&, const Arrival&) { return Value(false); });
    add("DeadLetterSource", Refused, [](const Message&, const Arrival&) { return Value(); });
    all.back().sample = QString();
    return all;
}

} // namespace

Value SystemProperty::read(const Message& message, const Arrival& arrival) const
{
    if (compute) {
        return compute(message, arrival);
    }
    return message.*text ? Value(*(message.*text)) : Value();
}

std::span<const SystemProperty> systemProperties()
{
    static const std::vector<SystemProperty> all = makeSystemProperties();
    return all;
}

const SystemProperty* findSystemProperty(QStringView name)
{
    for (const SystemProperty& property : systemProperties()) {
        if (name.compare(property.name, Qt::CaseInsensitive) == 0) {
            return &property;
        }
    }
    return nullptr;
}

const Value& activeState()
{
    // An AMQP symbol, so that an action can copy it into a property.
    static const Value state = AmqpValue{QByteArray("\xa3\x06") + "Active"};
    return state;
}

} // namespace busbar::rules
