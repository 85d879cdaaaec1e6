#include "flows/envelope.h"

#include "model/loose_json.h"

namespace busbar::flows {
namespace {

using MessageText = std::optional<QString> Message::*;

/// The envelope's texts that a sender sets, in its order. TimeToLive stands before CorrelationId.
constexpr std::array<std::pair<const char*, MessageText>, 10> envelopeTexts{{
    {"MessageId", &Message::messageId},
    {"PartitionKey", &Message::partitionKey},
    {"TransactionPartitionKey", &Message::viaPartitionKey},
    {"SessionId", &Message::sessionId},
    {"ReplyToSessionId", &Message::replyToSessionId},
    {"CorrelationId", &Message::correlationId},
    {"Subject", &Message::subject},
    {"To", &Message::to},
    {"ContentType", &Message::contentType},
    {"ReplyTo", &Message::replyTo},
}};

Json textOrNull(const std::optional<QString>& text)
{
    return text ? toJson(*text) : Json();
}

Json envelopeDate(std::optional<Time> time)
{
    return time ? toJson(*time) : Json("0001-01-01T00:00:00");
}

Ticks ticksToLive(const Stamp& stamp)
{
    return stamp.timeToLive >= never ? Ticks::max() : Ticks(stamp.timeToLive);
}

Time expiryOf(const Stamp& stamp)
{
    return std::min(stamp.enqueuedTime + stamp.timeToLive, latestTime);
}

Json propertiesAsText(const Properties& properties)
{
    Json texts = Json::object();
    for (const auto& [name, value] : properties) {
        texts[name.toStdString()] = std::holds_alternative<Null>(value) ? Json() : toJson(toText(value));
    }
    return texts;
}

OpenedEnvelope readEnvelope(const Json& json)
{
    const std::optional<QString> body = json.is_object() ? readMember<QString>(json, "BodyContent") : std::nullopt;
    if (!body) {
        throw Error(ErrorKind::InvalidArgument, "It must be an object with the text 'BodyContent'.");
    }
    Message message;
    for (const auto& [name, member] : envelopeTexts) {
        message.*member = readMember<QString>(json, name);
    }
    if (const auto span = readMember<Duration>(json, "TimeToLive"); span > Duration::zero() && span < never) {
        message.timeToLive = span;
    }
    // .NET writes its unset date in any zone.
    if (const auto time = readMember<Time>(json, "ScheduledEnqueueTime"); time > earliestTime + std::chrono::days(1)) {
        message.scheduledEnqueueTime = time;
    }
    if (const Json* properties = findMember(json, QLatin1String("ApplicationProperties"))) {
        requireObject(*properties);
        for (const auto& [name, value] : properties->items()) {
            message.properties.push_back({QString::fromStdString(name), value.is_null() ? Value() : memberText(value)});
        }
    }
    return {std::move(message), body->toUtf8()};
}

} // namespace

QByteArray printEnvelope(const Cargo& cargo)
{
    if (!cargo.content.isValidUtf8()) {
        throw Error(ErrorKind::InvalidArgument, "The content is not UTF-8 text, so no envelope can hold it.");
    }
    const auto& [message, stamp] = cargo.received;
    Json json{{"BodyContent", cargo.content.toStdString()}};
    for (const auto& [name, member] : envelopeTexts) {
        if (member == &Message::correlationId) {
            json["TimeToLive"] = toJson(formatTimeSpan(ticksToLive(stamp)));
        }
        json[name] = textOrNull(message.*member);
    }
    Json properties = propertiesAsText(message.properties);
    if (const std::string name = interchangeProperty.toString().toStdString(); properties.contains(name)) {
        properties[name] = toJson(cargo.shell.interchangeId); // A wrapper or claim check may have overruled it.
    }
    const auto property = [&](QStringView name) { return properties.value(name.toString().toStdString(), Json()); };
    json.update({{"ScheduledEnqueueTime", envelopeDate(message.scheduledEnqueueTime)},
                 {"ApplicationProperties", properties},
                 {"LockToken", stamp.lock ? toJson(toText(stamp.lock->token)) : Json()},
                 {"DeliveryCount", stamp.deliveryCount + 1},
                 {"LockedUntil", envelopeDate(stamp.lock ? std::optional(stamp.lock->until) : std::nullopt)},
                 {"SequenceNumber", stamp.sequenceNumber},
                 {"DeadLetterSource", stamp.deadLetterSource.isEmpty() ? Json() : toJson(stamp.deadLetterSource)},
                 {"EnqueuedSequenceNumber", stamp.enqueuedSequenceNumber},
                 {"EnqueuedTime", toJson(stamp.enqueuedTime)},
                 {"ExpiresAt", toJson(expiryOf(stamp))},
                 {"DeadLetterReason", property(deadLetterReasonProperty)},
                 {"DeadLetterErrorDescription", property(deadLetterDescriptionProperty)},
                 {"State", static_cast<int>(stamp.state)}});
    return printJson(json);
}

OpenedEnvelope openEnvelope(QByteArrayView content)
{
    try {
        return readEnvelope(parseJson(content));
    } catch (const Error& error) {
        throw Error(ErrorKind::InvalidArgument, "The content is not an envelope. " + error.message());
    }
}

QByteArray printTriggerOutput(const Cargo& cargo)
{
    const auto& [message, stamp] = cargo.received;
    const MessageLock lock = stamp.lock.value_or(MessageLock{{}, earliestTime});
    const Json scheduled = toJson(message.scheduledEnqueueTime.value_or(earliestTime));
    const Json timeToLive = std::to_string(ticksToLive(stamp).count());
    Json properties = propertiesAsText(message.properties);
    properties.update({{"DeliveryCount", std::to_string(stamp.deliveryCount + 1)},
                       {"EnqueuedSequenceNumber", std::to_string(stamp.enqueuedSequenceNumber)},
                       {"EnqueuedTimeUtc", toJson(stamp.enqueuedTime)},
                       {"ExpiresAtUtc", toJson(expiryOf(stamp))},
                       {"LockedUntilUtc", toJson(lock.until)},
                       {"LockToken", toJson(toText(lock.token))},
                       {"MessageId", textOrNull(message.messageId)},
                       {"ScheduledEnqueueTimeUtc", scheduled},
                       {"SequenceNumber", std::to_string(stamp.sequenceNumber)},
                       {"Size", std::to_string(cargo.content.size())},
                       {"State", "Active"},
                       {"TimeToLive", timeToLive}});
    return printJson({{"ContentData", cargo.content.toBase64().toStdString()},
                      {"ContentType", cargo.contentType.isEmpty() ? Json() : toJson(cargo.contentType)},
                      {"ContentTransferEncoding", "Base64"},
                      {"Properties", std::move(properties)},
                      {"MessageId", textOrNull(message.messageId)},
                      {"To", textOrNull(message.to)},
                      {"ReplyTo", textOrNull(message.replyTo)},
                      {"ReplyToSessionId", textOrNull(message.replyToSessionId)},
                      {"Label", textOrNull(message.subject)},
                      {"ScheduledEnqueueTimeUtc", scheduled},
                      {"SessionId", textOrNull(message.sessionId)},
                      {"CorrelationId", textOrNull(message.correlationId)},
                      {"SequenceNumber", stamp.sequenceNumber},
                      {"LockToken", toJson(toText(lock.token))},
                      {"TimeToLive", timeToLive}});
}

} // namespace busbar::flows
