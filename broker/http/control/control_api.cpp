#include "http/control/control_api.h"

#include "http/control/json_exchange.h"
#include "http/control/routes.h"
#include "model/version.h"

#include <QDir>

namespace busbar::http {
namespace {

Response errorResponse(int status, const Error& error)
{
    const Json fields{{"kind", toJson(errorKindName(error.kind()))}, {"message", toJson(error.message())}};
    return control::jsonResponse({{"error", fields}}, status);
}

void refuseUnknownRoute(Exchange& exchange)
{
    const Request& request = exchange.request();
    const QString message =
        QString("The control API has no route %1 /%2.").arg(QString::fromLatin1(request.method), request.path);
    exchange.respond(errorResponse(404, Error(ErrorKind::NotImplemented, message)));
}

Response refusal(const Request&, const Error& error)
{
    return errorResponse(statusOf(error.kind()), error);
}

/// Answers with every route, as `GET /_busbar/peek/{entity}`.
Route routeIndex(const std::vector<Route>& routes)
{
    Json index = Json::array({"GET /_busbar/routes"});
    for (const Route& route : routes) {
        const QString path = QString(route.pattern).remove("...").remove(":uuid");
        index.push_back(toJson(QString::fromLatin1(route.method) + " /_busbar/" + path));
    }
    return {"GET", "routes",
            [index](Exchange& exchange) { exchange.respond(control::jsonResponse({{"routes", index}})); }};
}

/// Each feature describes its own routes, in a file of its own.
Json mergedDescription()
{
    Json document = Json::object();
    for (const QFileInfo& part :
         QDir(":/openapi").entryInfoList({"control*.json"}, QDir::Files, QDir::Name | QDir::Reversed)) {
        if (QFile file(part.filePath()); file.open(QIODevice::ReadOnly)) {
            document.update(parseJson(file.readAll()), true);
        }
    }
    document["info"]["version"] = toJson(version());
    return document;
}

} // namespace

std::vector<Route> control::forNamespaceManagers(std::vector<Route> routes)
{
    for (Route& route : routes) {
        route.handle = [handle = std::move(route.handle)](Exchange& exchange) {
            exchange.request().grant.require({}, Right::Manage);
            handle(exchange);
        };
    }
    return routes;
}

Api controlApi(engine::Engine& engine, const access::Access& access, const HostFacts& host,
               const std::vector<Route>& featureRoutes)
{
    Api api{Credentials::TokenOrKey, refusal};
    for (const std::vector<Route>& routes :
         {control::brokerRoutes(engine, access, host), control::entityRoutes(engine, access, host),
          control::messageRoutes(engine), control::messageToolRoutes(engine), control::sessionRoutes(engine),
          control::traceRoutes(engine, access.keyMask(), host), control::testControlRoutes(engine), featureRoutes}) {
        api.routes.insert(api.routes.end(), routes.begin(), routes.end());
    }
    api.routes.push_back(routeIndex(api.routes));
    api.routes.push_back({{}, "{rest...}", refuseUnknownRoute});
    for (Route& route : api.routes) {
        route.pattern.prepend("_busbar/");
    }
    return api;
}

Api controlDescriptionApi()
{
    const auto describe = [](Exchange& exchange) { control::respondWith(exchange, mergedDescription); };
    return {Credentials::None, refusal, {{"GET", "_busbar/openapi.json", describe}}};
}

} // namespace busbar::http
