#include "engine/clients.h"
#include "engine/engine.h"
#include "engine/trace_reading.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"
#include "http/request_log.h"

namespace busbar::http::control {
namespace {

using engine::Engine;

// Each of these four reads the engine, and returns what makes the JSON on a worker.
using Reading = std::function<Json()>;

Reading findInTrace(Engine& engine, const Request& request)
{
    return [found = engine::findJourneys(engine.trace(), requiredParameter(request, u"id"))] { return toJson(found); };
}

Reading getJourney(Engine& engine, const Request& request)
{
    return [found = engine::journey(engine.trace(), requiredParameter(request, u"id"))] { return toJson(found); };
}

Reading listActivity(Engine& engine, const Request& request)
{
    const std::optional<QString> entity = request.parameter(u"entity");
    auto events = engine::recentEvents(
        engine.trace(), request.number(u"after").value_or(0), request.number(u"count").value_or(200),
        entity ? std::optional(Address::parse(*entity)) : std::nullopt, flagOf(request, u"problems"));
    return [events = std::move(events)] { return Json{{"events", listToJson(events)}}; };
}

Reading listClients(Engine& engine, const Request&)
{
    return [clients = engine.clients().all()] { return Json{{"clients", listToJson(clients)}}; };
}

/// Calls of the control API and of a flow's URLs may carry flows, their input and settings.
bool isForOwnerOnly(const HttpRecord& record)
{
    const QString target = QUrl::fromPercentEncoding(record.target.toUtf8());
    return target.contains("_busbar", Qt::CaseInsensitive) || target.contains("/workflows/", Qt::CaseInsensitive);
}

void listRequests(RequestLog& log, Exchange& exchange)
{
    const auto answer = [&exchange, isOwner = exchange.request().grant.isOwner](std::vector<HttpRecord> records) {
        respondWith(exchange, [records = std::move(records), isOwner]() mutable {
            Json list = Json::array();
            for (HttpRecord& record : records) {
                if (!isOwner && isForOwnerOnly(record)) {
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

std::vector<Route> traceRoutes(Engine& engine, const KeyMask& keys, const HostFacts& host)
{
    const auto on = [&](Reading (*read)(Engine&, const Request&)) {
        return [&engine, &keys, read](Exchange& exchange) {
            respondWithoutKeys(exchange, keys, read(engine, exchange.request()));
        };
    };
    return forNamespaceManagers({
        {"GET", "trace", on(findInTrace)},
        {"GET", "journey", on(getJourney)},
        {"GET", "activity", on(listActivity)},
        {"GET", "clients", on(listClients)},
        {"GET", "requests", [log = host.requests](Exchange& exchange) { listRequests(*log, exchange); }},
    });
}

} // namespace busbar::http::control
