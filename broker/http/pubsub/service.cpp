#include "http/pubsub/service.h"

#include "engine/documents.h"
#include "http/control/json_exchange.h"
#include "http/json_error.h"
#include "http/pubsub/publication.h"
#include "http/pubsub/versions.h"

#include <QFile>

namespace busbar::http::pubsub {
namespace {

constexpr const char* settingsCollection = "pubsub";
constexpr const char* settingsKey = "settings";

/// Logic Apps take the address to call from the document.
void describeV1(Exchange& exchange)
{
    QFile file(":/openapi/pubsub.json");
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::Internal, "The Swagger document is missing from this build.");
    }
    const QUrl origin(exchange.request().origin);
    Json document = parseJson(file.readAll());
    document["host"] = toJson(origin.authority());
    document["schemes"] = Json::array({toJson(origin.scheme())});
    exchange.respond({200, "application/json", printJson(document, 2)});
}

/// Adds, for each operation, a route that refuses every other method.
Api withMethodChecks(Api api)
{
    for (const Route& route : std::vector(api.routes)) {
        if (!route.method.isEmpty()) {
            api.routes.insert(
                api.routes.begin(),
                {.pattern = route.pattern,
                 .handle = [method = route.method](
                               Exchange& exchange) { exchange.respond(methodNotAllowed(exchange.request(), method)); },
                 .bodyLimit = route.bodyLimit,
                 .applies = [method = route.method](const Request& request) { return request.method != method; }});
        }
    }
    return api;
}

/// For a caller whose credentials show that it means PubSub, and not an entity such as `api/orders`.
Route unknownPath(const QString& pattern, const QString& scheme)
{
    const auto refuse = [](Exchange& exchange) {
        exchange.respond(jsonError(404, "NotFound", QString("PubSub has no path /%1.").arg(exchange.request().path)));
    };
    const auto meansPubSub = [scheme](const Request& request) {
        const QString authorization = request.header("Authorization").value_or("");
        return authorization.startsWith(scheme + ' ', Qt::CaseInsensitive) &&
               !access::isEntraToken(authorization.section(' ', 1));
    };
    return {.pattern = pattern, .handle = refuse, .applies = meansPubSub};
}

} // namespace

Service::Service(engine::Engine& engine, blobs::Store& blobs)
    : m_engine(engine), m_blobs(blobs), m_deferrals(engine), m_clockOffset(engine.clock().offset())
{
    const QByteArray stored = engine.documents().takeLoaded(settingsCollection)[settingsKey];
    adopt(stored.isEmpty() ? PubSubSettings() : fromJson<PubSubSettings>(parseJson(stored)));
    connect(&engine.clock(), &engine::Clock::advanced, this, &Service::noteAdvance);
}

std::vector<Api> Service::apis()
{
    Api first = withMethodChecks(v1Api(*this));
    first.routes.push_back(unknownPath("{path...}", "Basic"));
    Api second = withMethodChecks(v2Api(*this));
    second.routes.push_back(unknownPath("v2/{path...}", "Bearer"));
    return {withMethodChecks({Credentials::None, jsonRefusal, {{"GET", "swagger/docs/v1", describeV1}}}), second,
            first};
}

std::vector<Route> Service::controlRoutes(const access::Access& access)
{
    const auto report = [this, &access](Exchange& exchange) {
        exchange.request().grant.requireOwner();
        exchange.respond(control::jsonResponse({{"origin", toJson(exchange.request().origin)},
                                                {"userName", toJson(pubSubUserName.toString())},
                                                {"primaryKey", toJson(access.keys().primary)},
                                                {"secondaryKey", toJson(access.keys().secondary)},
                                                {"settings", toJson(m_settings)}}));
    };
    const auto change = [this, report](Exchange& exchange) {
        exchange.request().grant.requireOwner();
        control::withBody<PubSubSettings>(
            exchange, fromJson<PubSubSettings>, [&, this, report](const PubSubSettings& settings) {
                settings.validate();
                m_engine.documents().put(settingsCollection, settingsKey, printJson(toJson(settings)));
                adopt(settings);
                report(exchange);
            });
    };
    return {{"GET", "pubsub", report}, {"PUT", "pubsub/settings", change}};
}

void Service::publish(const QByteArray& requestJson, const QString& runId, Reply<> reply)
{
    const Headers headers{{"x-ms-workflow-run-id", runId.toUtf8()}, {"x-ms-client-tracking-id", runId.toUtf8()}};
    const auto send = [this, runId, reply = std::move(reply)](const Result<Publication>& publication) {
        try {
            v1().requireTopic();
            v1().send(publication.value(), "Flow run " + runId, reply);
        } catch (const Error& error) {
            reply(error);
        }
    };
    computeInBackground<Publication>(*QThreadPool::globalInstance(), this,
                                     [requestJson, headers] { return readPublication(requestJson, headers, false); },
                                     {this, send});
}

Channel Service::v1() const
{
    return {.engine = m_engine,
            .blobs = m_blobs,
            .name = "PubSub V1",
            .topic = {pubSubV1Topic.toString()},
            .container = "invictuspubsubrouter",
            .claimCheckBytes = m_settings.claimCheckBytes,
            .timeToLive = std::chrono::days(90)};
}

Channel Service::v2() const
{
    return {.engine = m_engine,
            .blobs = m_blobs,
            .name = "PubSub V2",
            .topic = {m_settings.v2Topic},
            .container = "invictuspubsubv2router",
            .claimCheckBytes = m_settings.v2ClaimCheckBytes,
            .timeToLive = std::chrono::days(30)};
}

Duration Service::ageOf(Time wallTime) const
{
    Duration age = m_engine.clock().wall() - wallTime;
    for (const auto& [time, amount] : m_skips) {
        age += time >= wallTime ? amount : Duration();
    }
    return age;
}

void Service::adopt(const PubSubSettings& settings)
{
    m_settings = settings;
    m_deferrals.recoverAfter(settings.v2RecoverDeferred ? std::optional(settings.v2RecoverAfter) : std::nullopt);
}

void Service::noteAdvance()
{
    constexpr Duration longestLock = std::chrono::minutes(5); // Anything before that is too old in any case.
    const engine::Clock& clock = m_engine.clock();
    while (!m_skips.empty() && m_skips.front().first < clock.wall() - longestLock) {
        m_skips.pop_front();
    }
    m_skips.emplace_back(clock.wall(), m_pausedAt ? clock.now() - *m_pausedAt : clock.offset() - m_clockOffset);
    m_clockOffset = clock.offset();
    m_pausedAt = clock.isPaused() ? std::optional(clock.now()) : std::nullopt;
}

} // namespace busbar::http::pubsub
