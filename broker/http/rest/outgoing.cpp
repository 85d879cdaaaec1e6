#include "http/rest/outgoing.h"

#include "http/rest/header_names.h"
#include "model/json.h"
#include "model/overloaded.h"

namespace busbar::http::rest {
namespace {

using Seconds = std::chrono::duration<double>;

/// With escapes for all that is not plain ASCII, which clients would read in different encodings.
QByteArray headerJson(const Json& json)
{
    return QByteArray::fromStdString(json.dump(-1, ' ', true));
}

Json dateJson(Time time)
{
    return httpDate(time).toStdString();
}

Json secondsJson(Ticks span)
{
    return span % std::chrono::seconds(1) == Ticks() ? Json(span / std::chrono::seconds(1))
                                                     : Json(Seconds(span).count());
}

std::optional<QByteArray> headerText(const Value& value)
{
    using Text = std::optional<QByteArray>;
    const auto quoted = [&] { return headerJson(toJson(toText(value))); };
    const auto real = [&](double number) { return std::isfinite(number) ? headerJson(number) : quoted(); };
    return std::visit(Overloaded{
                          [&](const QString&) -> Text { return quoted(); },
                          [&](const QUuid&) -> Text { return quoted(); },
                          [&](char32_t) -> Text { return quoted(); },
                          [&](double number) -> Text { return real(number); },
                          [&](float) -> Text { return real(toText(value).toDouble()); },
                          [&](const Decimal&) -> Text { return toText(value).toLatin1(); },
                          [](Time time) -> Text { return headerJson(dateJson(time)); },
                          [](Ticks span) -> Text { return headerJson(secondsJson(span)); },
                          [&]<typename Other>(const Other&) -> Text {
                              return std::is_integral_v<Other> ? Text(toText(value).toLatin1()) : std::nullopt;
                          },
                      },
                      value);
}

QByteArray brokerProperties(const ReceivedMessage& received)
{
    const auto& [message, stamp] = received;
    std::map<std::string, Json> sorted{
        {"DeliveryCount", qint64{stamp.deliveryCount} + 1},
        {"EnqueuedSequenceNumber", stamp.enqueuedSequenceNumber},
        {"EnqueuedTimeUtc", dateJson(stamp.enqueuedTime)},
        {"SequenceNumber", stamp.sequenceNumber},
        {"State", "Active"},
        {"TimeToLive", secondsJson(stamp.timeToLive >= never ? Ticks::max() : Ticks(stamp.timeToLive))},
    };
    for (const TextField& field : textFields) {
        if (const std::optional<QString>& text = message.*field.member; text && field.member != &Message::contentType) {
            sorted[field.azureName] = toJson(*text);
        }
    }
    if (message.sessionId) {
        sorted.try_emplace("PartitionKey", toJson(*message.sessionId));
    }
    if (message.scheduledEnqueueTime) {
        sorted["ScheduledEnqueueTimeUtc"] = dateJson(*message.scheduledEnqueueTime);
    }
    if (!stamp.deadLetterSource.isEmpty()) {
        sorted["DeadLetterSource"] = toJson(stamp.deadLetterSource);
    }
    if (stamp.lock) {
        sorted["LockToken"] = toJson(stamp.lock->token.toString(QUuid::WithoutBraces));
        sorted["LockedUntilUtc"] = dateJson(stamp.lock->until);
    }
    return headerJson(sorted);
}

} // namespace

Response messageAnswer(const Request& request, const ReceivedMessage& received)
{
    const auto& [message, stamp] = received;
    Response response{stamp.lock ? 201 : 200, message.contentType.value_or("").toUtf8(), message.body.content()};
    response.headers.push_back({brokerPropertiesHeader, brokerProperties(received)});
    if (stamp.lock) {
        const QString path = QString("%1/messages/%2/%3")
                                 .arg(request.entity().path(), QString::number(stamp.sequenceNumber),
                                      stamp.lock->token.toString(QUuid::WithoutBraces));
        response.headers.push_back({"Location", request.urlOf(path).toUtf8()});
    }
    for (const Property& property : message.properties) {
        const QByteArray name = property.name.toUtf8();
        const bool isTaken = stamp.lock && name.compare("Location", Qt::CaseInsensitive) == 0;
        if (const std::optional<QByteArray> text = headerText(property.value);
            text && isPropertyHeader(name) && !isTaken) {
            response.headers.push_back({name, *text});
        }
    }
    return response;
}

} // namespace busbar::http::rest
