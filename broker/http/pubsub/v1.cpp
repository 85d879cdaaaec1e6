#include "http/disturbance.h"
#include "http/json_error.h"
#include "http/pubsub/fields.h"
#include "http/pubsub/poll.h"
#include "http/pubsub/publication.h"
#include "http/pubsub/service.h"
#include "http/pubsub/versions.h"
#include "http/work.h"

#include <QDateTime>

namespace busbar::http::pubsub {
namespace {

void publishV1(const Service& service, Exchange& exchange)
{
    const Request& request = exchange.request();
    compute<Publication>(
        exchange, request.body.size(),
        [body = request.body, headers = request.headers] { return readPublication(body, headers, false); },
        [&](const Publication& publication) {
            const Channel channel = service.v1();
            channel.requireTopic();
            channel.publish(exchange, publication, {202});
        });
}

Json describeForV1(const QString& subscription, const Received& message, bool isLocked)
{
    Json json{{"Subscription", toJson(subscription)}, {"Context", contextJson(message.context)}};
    for (const auto& [member, key] : contextIds) {
        const Value* id = findProperty(message.context, QString(key), Qt::CaseInsensitive);
        json[member] = id && !std::holds_alternative<Null>(*id) ? toJson(toText(*id)) : Json();
    }
    json["LockToken"] = isLocked ? toJson(message.stamp.lock->token.toString(QUuid::WithoutBraces)) : Json();
    return json;
}

/// Where a Logic App polls next.
QByteArray nextPollUrl(const Request& request)
{
    QByteArrayList parameters = request.target.mid(request.target.indexOf('?') + 1).split('&');
    parameters.removeIf([](const QByteArray& parameter) { return parameter.toLower().startsWith("triggerstate="); });
    parameters += "triggerState=" + isoTime(wallTime()).toLatin1();
    return request.urlOf("api/Subscribe").toUtf8() + '?' + parameters.join('&');
}

Response pollAnswer(const Request& request, const QByteArray& array)
{
    const Header location{"Location", nextPollUrl(request)};
    if (array.isEmpty()) {
        return {.status = 202, .headers = {{"Retry-After", "1"}, location}};
    }
    return {200, "application/json", array, {{"Retry-After", "0"}, {"Pragma", "no-cache"}, location}};
}

void subscribeV1(const Channel& channel, Exchange& exchange)
{
    Fields fields;
    fields.addQuery(exchange.request());
    const QString name = fields.requiredText("subscription");
    const bool deletes = fields.flag({"deleteOnReceive"});
    PollRequest request{
        .subscription = name,
        .batchSize = fields.number({"batchSize"}, 1, largestBatchSize).value_or(defaultBatchSize),
        .wait = Duration(
            fields.number({"timeout", "receiveTimeout", "timeoutMilliseconds"}, 0, longestWaitMs).value_or(75'000)),
        .outcome = deletes ? std::optional(engine::Settlement::Outcome::Complete) : std::nullopt,
        .describe = [name, deletes](const Received& message) { return describeForV1(name, message, !deletes); },
        .contentMember = "Content",
        .answer = [&exchange](const QByteArray& array, const auto&) { return pollAnswer(exchange.request(), array); }};

    const QDateTime now = QDateTime::fromMSecsSinceEpoch(channel.engine.clock().now().time_since_epoch().count());
    Rule rule{name + now.toString("-yyyyMMddHHmm")};
    try {
        rule.filter = readFilter(fields.text({"filter"}));
    } catch (const Error& error) {
        exchange.respond(jsonError(400, "InvalidFilter", error.message()));
        return;
    }
    channel.upsert(name, rule);
    poll(channel, exchange, std::move(request));
}

std::optional<Time> readTimeOf(const Fields& fields)
{
    const std::optional<QString> text = fields.text({"MessageReadTime"});
    try {
        return text ? std::optional(parseTime(*text)) : std::nullopt;
    } catch (const Error& error) {
        throw error.within("MessageReadTime");
    }
}

void acknowledgeV1(const Service& service, Exchange& exchange, const Fields& fields)
{
    const Channel channel = service.v1();
    const Address source = channel.subscription(fields.requiredText("Subscription"));
    const QString tokenText = fields.requiredText("LockToken");
    const QUuid token = QUuid::fromString(tokenText);
    if (token.isNull() && !tokenText.contains(QUuid().toString(QUuid::WithoutBraces))) {
        refuse(QString("LockToken must be a GUID, not '%1'.").arg(tokenText.left(80)));
    }
    const engine::Settlement settlement = readSettlement(fields);
    const bool ignoresLoss = fields.flag({"IgnoreLockLostException", "IgnoreLockLost"});
    const std::optional<Time> readTime = readTimeOf(fields);

    const Duration lockDuration = channel.engine.info(source).description.settings.lockDuration;
    try {
        if (passFaults(channel.engine, exchange, source, FaultCall::Settle, token)) {
            channel.engine.settle(source, token, settlement);
        }
    } catch (const Error& error) {
        // Past the lock's duration the message has been delivered again, which the caller must hear.
        const bool wasRedelivered = readTime && service.ageOf(*readTime) > lockDuration;
        if (error.kind() != ErrorKind::MessageLockLost || !ignoresLoss || wasRedelivered) {
            throw;
        }
    }
    exchange.respond({});
}

Response v1Refusal(const Request& request, const Error& error)
{
    if (error.kind() == ErrorKind::EntityNotFound) {
        const bool isPublish = request.path.endsWith("Publish", Qt::CaseInsensitive);
        return jsonError(404, isPublish ? "TopicNotFound" : "SubscriptionNotFound", error.message());
    }
    Response response = jsonRefusal(request, error);
    if (error.kind() == ErrorKind::MessageLockLost) {
        response.status = 410; // Logic Apps do not retry it.
    } else if (error.kind() == ErrorKind::Unauthorized) {
        response.headers.push_back({"WWW-Authenticate", R"(Basic realm="PubSub")"});
    }
    return response;
}

} // namespace

Api v1Api(Service& service)
{
    const auto acknowledge = [&service](Exchange& exchange) {
        const QByteArray& body = exchange.request().body;
        compute<Fields>(
            exchange, body.size(), [body] { return Fields().addBody(body); },
            [&](const Fields& fields) { acknowledgeV1(service, exchange, fields); });
    };
    return {Credentials::BasicKey,
            v1Refusal,
            {{"POST", "api/Publish", [&service](Exchange& exchange) { publishV1(service, exchange); }, publishLimit},
             {"GET", "api/Subscribe", [&service](Exchange& exchange) { subscribeV1(service.v1(), exchange); }},
             {"POST", "api/Acknowledge", acknowledge}}};
}

} // namespace busbar::http::pubsub
