#include "engine/clients.h"
#include "engine/engine.h"
#include "engine/trace_reading.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"
#include "http/request_log.h"

namespace busbar::http::control {
namespace {

using engine::Engine;

void findInTrace(Engine& engine, Exchange& exchange)
{
    jsonReply<TraceResult>(exchange)(
        engine::findJourneys(engine.trace(), requiredParameter(exchange.request(), u"id")));
}

void getJourney(Engine& engine, Exchange& exchange)
{
    jsonReply<Journey>(exchange)(engine::journey(engine.trace(), requiredParameter(exchange.request(), u"id")));
}

void listActivity(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    const std::optional<QString> entity = request.parameter(u"entity");
    respondWithList(exchange, "events",
                    engine::recentEvents(
                        engine.trace(), request.number(u"after").value_or(0), request.number(u"count").value_or(200),
                        entity ? std::optional(Address::parse(*entity)) : std::nullopt, flagOf(request, u"problems")));
}

void listClients(Engine& engine, Exchange& exchange)
{
    respondWithList(exchange, "clients", engine.clients().all());
}

/// Calls of the control API may carry flows and settings, which only the owner may see.
void listRequests(RequestLog& log, Exchange& exchange)
{
    const auto answer = [&exchange, isOwner = exchange.request().grant.isOwner](std::vector<HttpRecord> records) {
        respondWith(exchange, [records = std::move(records), isOwner]() mutable {
            Json list = Json::array();
            for (HttpRecord& record : records) {
                if (!isOwner &&
                    QUrl::fromPercentEncoding(record.target.toUtf8()).contains("_busbar", Qt::CaseInsensitive)) {
                    record.body.reset();
                    record.error.clear();
                }
                list.push_back(toJson(record));
                list.back()["curl"] = toJson(curlCommand(record));
            }
            return Json{{"requests", std::move(list)}};
        });
    };
    log.after(exchange.request().number(u"after").value_or(0), continueWith<std::vector<HttpRecord>>(exchange, answer));
}

} // namespace

std::vector<Route> traceRoutes(Engine& engine, const HostFacts& host)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    return forNamespaceManagers({
        {"GET", "trace", on(findInTrace)},
        {"GET", "journey", on(getJourney)},
        {"GET", "activity", on(listActivity)},
        {"GET", "clients", on(listClients)},
        {"GET", "requests", [log = host.requests](Exchange& exchange) { listRequests(*log, exchange); }},
    });
}

} // namespace busbar::http::control
