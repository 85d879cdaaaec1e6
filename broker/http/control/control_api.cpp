#include "http/control/control_api.h"

#include "http/control/json_exchange.h"
#include "http/control/routes.h"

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

} // namespace

Api controlApi(engine::Engine& engine, const access::Access& access, const HostFacts& host)
{
    Api api{Credentials::TokenOrKey,
            [](const Request&, const Error& error) { return errorResponse(statusOf(error.kind()), error); }};
    const std::vector<Route> anyOther{{{}, "{rest...}", refuseUnknownRoute}};
    for (const std::vector<Route>& routes : {control::brokerRoutes(engine, access, host), control::entityRoutes(engine),
                                             control::messageRoutes(engine), anyOther}) {
        for (Route route : routes) {
            route.pattern.prepend("_busbar/");
            api.routes.push_back(std::move(route));
        }
    }
    return api;
}

} // namespace busbar::http
