#include "model/json_form.h"
#include "model/message_codec.h"

namespace busbar {
namespace {

const QStringList& stateNames()
{
    static const QStringList names{"active", "deferred", "scheduled"};
    return names;
}

void writeBody(Json& json, const Body& body)
{
    if (body.sections().isEmpty()) {
        return;
    }
    amqp::Reader sections(body.sections().view());
    const amqp::Item first = sections.next();
    if (first.descriptor() != amqp::descriptor::Data || !sections.atEnd()) {
        json["bodyAmqp"] = body.sections().toByteArray().toBase64().toStdString();
    } else if (const QByteArrayView data = first.bytes(); data.isValidUtf8()) {
        json["body"] = std::string(data.begin(), data.end());
    } else {
        json["bodyBase64"] = data.toByteArray().toBase64().toStdString();
    }
}

QByteArray fromBase64(const QString& text)
{
    return std::get<QByteArray>(parseValue("binary", text));
}

Body readBody(JsonFields& fields)
{
    const Json* plain = fields.find("body");
    const auto base64 = fields.optional<QString>("bodyBase64");
    const auto sections = fields.optional<QString>("bodyAmqp");
    if ((plain && base64) || ((plain || base64) && sections)) {
        throw Error(ErrorKind::InvalidArgument, "Give only one of body, bodyBase64 and bodyAmqp.");
    }
    if (plain) {
        return plain->is_string() ? Body::fromData(plain->get_ref<const std::string&>())
                                  : Body::fromData(printJson(*plain));
    }
    if (base64) {
        return Body::fromData(fromBase64(*base64));
    }
    return sections ? Body::fromSections(EncodedMessage::split(fromBase64(*sections)).body) : Body();
}

Message readMessage(JsonFields& fields)
{
    Message message;
    for (const TextField& field : textFields) {
        message.*field.member = fields.optional<QString>(field.key);
    }
    message.timeToLive = fields.optional<Duration>("timeToLive");
    message.scheduledEnqueueTime = fields.optional<Time>("scheduledEnqueueTime");
    message.properties = fields.optional<Properties>("properties").value_or(Properties());
    if (const auto head = fields.optional<QString>("headAmqp")) {
        message.originalHead = EncodedMessage::split(fromBase64(*head)).head;
    }
    message.body = readBody(fields);
    return message;
}

} // namespace

Json toJson(const Message& message)
{
    Json json = Json::object();
    for (const TextField& field : textFields) {
        if (const auto& text = message.*field.member) {
            json[field.key] = toJson(*text);
        }
    }
    if (message.timeToLive) {
        json["timeToLive"] = toJson(*message.timeToLive);
    }
    if (message.scheduledEnqueueTime) {
        json["scheduledEnqueueTime"] = toJson(*message.scheduledEnqueueTime);
    }
    if (!message.properties.empty()) {
        json["properties"] = toJson(message.properties);
    }
    if (const Bytes head = headBeyondFields(message); !head.isEmpty()) {
        json["headAmqp"] = head.toByteArray().toBase64().toStdString();
    }
    writeBody(json, message.body);
    return json;
}

template <>
Message fromJson<Message>(const Json& json)
{
    JsonFields fields(json);
    Message message = readMessage(fields);
    fields.refuseOthers();
    return message;
}

Json toJson(const ReceivedMessage& received)
{
    const Stamp& stamp = received.stamp;
    Json json = toJson(received.message);
    json["sequenceNumber"] = stamp.sequenceNumber;
    json["enqueuedSequenceNumber"] = stamp.enqueuedSequenceNumber;
    json["enqueuedTime"] = toJson(stamp.enqueuedTime);
    json["effectiveTimeToLive"] = toJson(stamp.timeToLive);
    json["deliveryCount"] = stamp.deliveryCount;
    json["state"] = toJson(stateNames().at(static_cast<qsizetype>(stamp.state)));
    if (!stamp.deadLetterSource.isEmpty()) {
        json["deadLetterSource"] = toJson(stamp.deadLetterSource);
    }
    if (stamp.lock) {
        json["lockToken"] = toJson(toText(stamp.lock->token));
        json["lockedUntil"] = toJson(stamp.lock->until);
    }
    return json;
}

template <>
ReceivedMessage fromJson<ReceivedMessage>(const Json& json)
{
    JsonFields fields(json);
    ReceivedMessage received{readMessage(fields)};
    Stamp& stamp = received.stamp;
    stamp.sequenceNumber = fields.required<qint64>("sequenceNumber");
    stamp.enqueuedSequenceNumber = fields.required<qint64>("enqueuedSequenceNumber");
    stamp.enqueuedTime = fields.required<Time>("enqueuedTime");
    stamp.timeToLive = fields.required<Duration>("effectiveTimeToLive");
    stamp.deliveryCount = static_cast<qint32>(fields.required<qint64>("deliveryCount"));
    const Json state = toJson(fields.required<QString>("state"));
    try {
        stamp.state = static_cast<MessageState>(json_form::indexAmong(stateNames(), state));
    } catch (const Error& error) {
        throw error.within("state");
    }
    stamp.deadLetterSource = fields.optional<QString>("deadLetterSource").value_or(QString());
    if (const auto token = fields.optional<QString>("lockToken")) {
        stamp.lock = {QUuid(*token), fields.required<Time>("lockedUntil")};
    }
    return received;
}

Json toJson(const TrafficRecord& record)
{
    return {{"message", toJson(record.message)},
            {"sequenceNumber", record.sequenceNumber},
            {"enqueuedTime", toJson(record.enqueuedTime)},
            {"size", record.size},
            {"ruleSetVersion", record.ruleSetVersion}};
}

template <>
TrafficRecord fromJson<TrafficRecord>(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<Message>("message"), fields.required<qint64>("sequenceNumber"),
            fields.required<Time>("enqueuedTime"), fields.required<qint64>("size"),
            fields.required<qint64>("ruleSetVersion")};
}

} // namespace busbar
