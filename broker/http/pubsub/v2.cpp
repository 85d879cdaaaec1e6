#include "http/disturbance.h"
#include "http/pubsub/fields.h"
#include "http/pubsub/poll.h"
#include "http/pubsub/publication.h"
#include "http/pubsub/service.h"
#include "http/pubsub/versions.h"
#include "http/work.h"

namespace busbar::http::pubsub {
namespace {

Response plainText(int status, const QString& text)
{
    return {status, "text/plain; charset=utf-8", text.toUtf8()};
}

void publishV2(const Service& service, Exchange& exchange)
{
    const Request& request = exchange.request();
    compute<Publication>(
        exchange, request.body.size(),
        [body = request.body, headers = request.headers] { return readPublication(body, headers, true); },
        [&](const Publication& publication) {
            const Channel channel = service.v2();
            channel.ensureTopic();
            channel.publish(exchange, publication, plainText(200, "Message published successfully."));
        });
}

void subscribeV2(Service& service, Exchange& exchange, const Fields& fields)
{
    using enum engine::Settlement::Outcome;
    const Channel channel = service.v2();
    const QString name = fields.requiredText("Subscription");
    const bool deletes = fields.flag({"ShouldDeleteOnReceive", "deleteOnReceive"});
    const auto describe = [name](const Received& message) {
        return Json{{"subscription", toJson(name)},
                    {"context", contextJson(message.context)},
                    {"sequenceNumber", message.stamp.sequenceNumber}};
    };
    const auto answer = [&service, deletes, source = channel.subscription(name)](const QByteArray& array,
                                                                                 const std::vector<qint64>& numbers) {
        for (const qint64 sequenceNumber : deletes ? std::vector<qint64>() : numbers) {
            service.deferrals().add(source, sequenceNumber);
        }
        return Response{200, "application/json", array.isEmpty() ? "[]" : array};
    };
    PollRequest request{.subscription = name,
                        .batchSize = fields.number({"BatchSize"}, 1, largestBatchSize).value_or(defaultBatchSize),
                        .wait = Duration(fields.number({"TimeoutMilliseconds"}, 0, longestWaitMs).value_or(60'000)),
                        .outcome = deletes ? Complete : Defer,
                        .describe = describe,
                        .contentMember = "content",
                        .answer = answer};
    if (!fields.flag({"SkipSubscriptionUpsert"})) {
        channel.upsert(name, {name, readFilter(fields.text({"Filter"}))});
    }
    poll(channel, exchange, std::move(request));
}

void acknowledgeV2(Service& service, Exchange& exchange, const Fields& fields)
{
    const Channel channel = service.v2();
    const Address source = channel.subscription(fields.requiredText("Subscription"));
    const std::optional<qint64> sequenceNumber =
        fields.number({"SequenceNumber"}, 0, std::numeric_limits<qint64>::max());
    if (!sequenceNumber) {
        refuseMissing("SequenceNumber");
    }
    const engine::Settlement settlement = readSettlement(fields);
    const bool ignoresAbsence = fields.flag({"IgnoreNotFoundException"});
    if (!passFaults(channel.engine, exchange, source, FaultCall::Settle)) {
        return;
    }
    try {
        channel.engine.settleDeferred(source, *sequenceNumber, settlement);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::MessageNotFound || !ignoresAbsence) {
            throw;
        }
        exchange.respond(plainText(202, error.message()));
        return;
    }
    if (settlement.outcome != engine::Settlement::Outcome::Defer) {
        service.deferrals().remove(source, *sequenceNumber);
    }
    exchange.respond(plainText(200, "Message acknowledged successfully."));
}

Response v2Refusal(const Request& request, const Error& error)
{
    static const QHash<QString, QString> openings{{"v2/api/publish", "Failed to publish message: "},
                                                  {"v2/api/subscribe", "Failed to subscribe for messages: "},
                                                  {"v2/api/acknowledge", "Failed to acknowledge message: "}};
    const int status = statusOf(error.kind());
    Response response = plainText(status == 401 || status == 413 || status == 500 ? status : 400,
                                  openings.value(request.path.toLower()) + error.message());
    if (status == 401) {
        response.headers.push_back({"WWW-Authenticate", R"(Bearer realm="PubSub")"});
    }
    return response;
}

} // namespace

Api v2Api(Service& service)
{
    const auto withFields = [&service](void (*operation)(Service&, Exchange&, const Fields&)) {
        return [&service, operation](Exchange& exchange) {
            const QByteArray& body = exchange.request().body;
            compute<Fields>(
                exchange, body.size(), [body] { return Fields().addBody(body.isEmpty() ? "{}" : body); },
                [&, operation](Fields fields) { operation(service, exchange, fields.addQuery(exchange.request())); });
        };
    };
    return {Credentials::BearerKey,
            v2Refusal,
            {{"POST", "v2/api/Publish", [&service](Exchange& exchange) { publishV2(service, exchange); }, publishLimit},
             {"POST", "v2/api/Subscribe", withFields(subscribeV2)},
             {"POST", "v2/api/Acknowledge", withFields(acknowledgeV2)}}};
}

} // namespace busbar::http::pubsub
