#include "http/rest/incoming.h"

#include "http/rest/header_names.h"
#include "model/json.h"

namespace busbar::http::rest {
namespace {

constexpr QByteArrayView batchType = "application/vnd.microsoft.servicebus.json";

Value textOrTime(const QString& text)
{
    const std::optional<Time> time = parseHttpDate(text);
    return time ? Value(*time) : Value(text);
}

Value headerValue(const QByteArray& text)
{
    if (text.size() >= 2 && text.startsWith('"') && text.endsWith('"')) {
        // Backslashes that are not JSON's escapes, as in most Windows paths, are part of the text.
        const Json quoted = Json::parse(text.toStdString(), nullptr, false);
        return textOrTime(quoted.is_string() ? fromJson<QString>(quoted)
                                             : QString::fromUtf8(text.sliced(1).chopped(1)));
    }
    if (text == "true" || text == "false") {
        return text == "true";
    }
    bool isNumber = false;
    if (const qint64 integer = text.toLongLong(&isNumber); isNumber) {
        return integer;
    }
    if (const double real = text.toDouble(&isNumber); isNumber && std::isfinite(real)) {
        return real;
    }
    return QString::fromUtf8(text);
}

std::optional<Duration> timeToLiveOf(JsonFields& fields)
{
    std::chrono::duration<double> time{};
    if (const Json* seconds = fields.find("TimeToLive")) {
        if (!seconds->is_number()) {
            throw Error(ErrorKind::InvalidArgument, "TimeToLive must be a number of seconds.");
        }
        time = std::chrono::duration<double>(seconds->get<double>());
    } else if (const std::optional<QString> span = fields.optional<QString>("TimeToLiveTimeSpan")) {
        time = parseTimeSpan(*span);
    } else {
        return std::nullopt;
    }
    if (time.count() <= 0) {
        throw Error(ErrorKind::InvalidArgument, "TimeToLive must be more than zero.");
    }
    return time >= never ? std::nullopt : std::optional(std::max(std::chrono::round<Duration>(time), Duration(1)));
}

void readBrokerProperties(Message& message, const Json& json)
{
    JsonFields fields(json);
    for (const TextField& field : textFields) {
        if (const std::optional<QString> text = fields.optional<QString>(field.azureName)) {
            message.*field.member = text;
        }
    }
    message.timeToLive = timeToLiveOf(fields);
    if (const std::optional<QString> text = fields.optional<QString>("ScheduledEnqueueTimeUtc")) {
        const std::optional<Time> time = parseHttpDate(*text);
        message.scheduledEnqueueTime = time ? *time : parseTime(*text);
    }
}

Message singleMessage(const Request& request)
{
    Message message;
    if (const std::optional<QByteArray> text = request.header(brokerPropertiesHeader)) {
        try {
            readBrokerProperties(message, parseJson(*text));
        } catch (const Error& error) {
            throw Error(error.kind(), QString("The value '%1' of the HTTP header 'BrokerProperties' is invalid. %2")
                                          .arg(QString::fromUtf8(*text), error.message()));
        }
    }
    if (const std::optional<QByteArray> type = request.header("Content-Type")) {
        message.contentType = QString::fromUtf8(*type);
    }

    QHash<QByteArray, std::size_t> places; // Of a name that is repeated, the last value counts.
    for (const auto& [name, value] : request.headers) {
        if (isPropertyHeader(name)) {
            const std::size_t place = *places.insert(name, places.value(name, message.properties.size()));
            message.properties.resize(places.size());
            message.properties[place] = {QString::fromLatin1(name), headerValue(value)};
        }
    }
    message.body = Body::fromData(request.body);
    return message;
}

Message batchMessage(const Json& json)
{
    JsonFields fields(json);
    Message message;
    message.body = Body::fromData(fields.optional<QString>("Body").value_or("").toUtf8());
    if (const Json* broker = fields.find(brokerPropertiesHeader)) {
        readBrokerProperties(message, *broker);
    }
    message.properties = fields.optional<Properties>("UserProperties").value_or(Properties());
    for (Property& property : message.properties) {
        if (const auto* text = std::get_if<QString>(&property.value)) {
            property.value = textOrTime(*text);
        }
    }
    fields.refuseOthers();
    return message;
}

std::vector<Message> batchMessages(const QByteArray& body)
{
    const Json batch = parseJson(body);
    if (!batch.is_array() || batch.empty()) {
        throw Error(ErrorKind::InvalidArgument, "A batch must be a JSON array of one or more messages.");
    }
    std::vector<Message> messages;
    for (const Json& item : batch) {
        try {
            messages.push_back(batchMessage(item));
        } catch (const Error& error) {
            throw error.within(QString("Message %1 of the batch").arg(messages.size() + 1));
        }
    }
    return messages;
}

} // namespace

bool isBatch(const Request& request)
{
    return request.header("Content-Type").value_or("").toLower().startsWith(batchType);
}

std::vector<Message> readMessages(const Request& request)
{
    std::vector<Message> messages =
        isBatch(request) ? batchMessages(request.body) : std::vector{singleMessage(request)};
    for (Message& message : messages) {
        if (!message.messageId) {
            message.messageId = QUuid::createUuid().toString(QUuid::Id128);
        }
    }
    return messages;
}

} // namespace busbar::http::rest
