#include "http/flows/flow_routes.h"

#include "flows/flows.h"
#include "flows/live_flow.h"
#include "http/control/json_exchange.h"
#include "http/flows/flow_feed.h"

namespace busbar::http {
namespace {

using control::jsonResponse;
using flows::LiveFlow;

RunQuery runQueryOf(const Request& request)
{
    return {.id = request.parameter(u"id").value_or(QString()),
            .onlyFailed = std::get<bool>(parseValue("bool", request.parameter(u"failed").value_or("false"))),
            .count = request.number(u"count").value_or(RunQuery().count)};
}

std::vector<Route> unguardedFlowRoutes(flows::Flows& all, const KeyMask& keys)
{
    // A route below `flows/{name}` that answers at once.
    const auto onFlow = [&all](const QByteArray& method, const QString& rest,
                               std::function<Json(LiveFlow&, const Request&)> answer) {
        return Route{method, "flows/{name}" + rest, [&all, answer = std::move(answer)](Exchange& exchange) {
                         const Request& request = exchange.request();
                         exchange.respond(jsonResponse(answer(all.named(request.captures["name"]), request)));
                     }};
    };
    const auto onRun = [&](const QByteArray& method, const QString& rest, FlowRun (LiveFlow::*act)(const QString&)) {
        return Route{method, "flows/{name}/runs/{run}" + rest, [&all, &keys, act](Exchange& exchange) {
                         const Request& request = exchange.request();
                         const FlowRun run = (all.named(request.captures["name"]).*act)(request.captures["run"]);
                         control::respondWithoutKeys(exchange, keys, [run] { return toJson(run); });
                     }};
    };
    const auto acting = [&](const QByteArray& method, const QString& rest, void (LiveFlow::*act)()) {
        return onFlow(method, rest, [act](LiveFlow& flow, const Request&) {
            (flow.*act)();
            return toJson(flow.info());
        });
    };
    const auto enabling = [&](const QString& rest, bool enabled) {
        return onFlow("POST", rest, [&all, enabled](LiveFlow&, const Request& request) {
            return toJson(all.setEnabled(request.captures["name"], enabled));
        });
    };
    const auto storing = [&all](const QByteArray& method, FlowInfo (flows::Flows::*store)(Flow), int status) {
        return Route{method, "flows", [&all, store, status](Exchange& exchange) {
                         control::withBody<Flow>(exchange, fromJson<Flow>, [&, store, status](const Flow& flow) {
                             exchange.respond(jsonResponse(toJson((all.*store)(flow)), status));
                         });
                     }};
    };
    return {
        {"GET", "flows",
         [&all](Exchange& exchange) {
             control::respondWith(exchange, [list = all.list()] { return Json{{"flows", listToJson(list)}}; });
         }},
        storing("POST", &flows::Flows::create, 201),
        storing("PUT", &flows::Flows::save, 200),
        {"GET", "flow-events", [&all](Exchange& exchange) { streamFlowEvents(all, exchange); }},
        onFlow("GET", {}, [](LiveFlow& flow, const Request&) { return toJson(flow.info()); }),
        onFlow("DELETE", {},
               [&all](LiveFlow&, const Request& request) {
                   all.remove(request.captures["name"]);
                   return Json::object();
               }),
        enabling("/enable", true),
        enabling("/disable", false),
        acting("POST", "/poll", &LiveFlow::pollNow),
        acting("POST", "/regenerate-key", &LiveFlow::regenerateKey),
        {"GET", "flows/{name}/runs",
         [&all, &keys](Exchange& exchange) {
             const Request& request = exchange.request();
             const std::vector<FlowRun> runs = all.named(request.captures["name"]).runs(runQueryOf(request));
             control::respondWithoutKeys(exchange, keys, [runs] { return Json{{"runs", listToJson(runs)}}; });
         }},
        acting("DELETE", "/runs", &LiveFlow::clearHistory),
        onRun("GET", {}, &LiveFlow::run),
        onRun("POST", "/cancel", &LiveFlow::cancel),
        onRun("POST", "/resubmit", &LiveFlow::resubmit),
    };
}

} // namespace

std::vector<Route> flowRoutes(flows::Flows& flows, const KeyMask& keys)
{
    std::vector<Route> routes = unguardedFlowRoutes(flows, keys);
    for (Route& route : routes) {
        route.handle = [handle = route.handle](Exchange& exchange) {
            exchange.request().grant.requireOwner();
            handle(exchange);
        };
    }
    return routes;
}

} // namespace busbar::http
