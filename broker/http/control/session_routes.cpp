#include "engine/engine.h"
#include "engine/message_tools.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"

namespace busbar::http::control {
namespace {

using engine::Engine;

void listSessions(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    const Address source = permittedEntity(request, Right::Listen);
    respondWithList(
        exchange, "sessions",
        engine.messageTools().sessions(source, request.parameter(u"after"), request.number(u"count").value_or(1000)));
}

void getSession(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    const Address source = permittedEntity(request, Right::Listen);
    jsonReply<SessionInfo>(exchange)(engine.messageTools().session(source, requiredParameter(request, u"id")));
}

void releaseSession(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    const Address source = permittedEntity(request, Right::Manage);
    engine.messageTools().releaseSession(source, requiredParameter(request, u"id"));
    respondDone(exchange);
}

QByteArray readSessionState(const Json& body)
{
    JsonFields fields(body);
    const auto text = fields.optional<QString>("state");
    const auto base64 = fields.optional<QString>("stateBase64");
    fields.refuseOthers();
    if (text.has_value() == base64.has_value()) {
        throw Error(ErrorKind::InvalidArgument, "Give either state or stateBase64.");
    }
    return text ? text->toUtf8() : std::get<QByteArray>(parseValue("binary", *base64));
}

void putSessionState(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Manage);
    const QString id = requiredParameter(exchange.request(), u"id");
    withBody<QByteArray>(exchange, readSessionState, [&, source, id](const QByteArray& state) {
        engine.messageTools().setSessionState(source, id, state);
        respondDone(exchange);
    });
}

void clearSessionState(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    const Address source = permittedEntity(request, Right::Manage);
    engine.messageTools().setSessionState(source, requiredParameter(request, u"id"), std::nullopt);
    respondDone(exchange);
}

} // namespace

std::vector<Route> sessionRoutes(Engine& engine)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    return {
        {"GET", "sessions/{entity...}", on(listSessions)},
        {"GET", "session/{entity...}", on(getSession)},
        {"DELETE", "session-lock/{entity...}", on(releaseSession)},
        {"PUT", "session-state/{entity...}", on(putSessionState),
         std::bind_front(messagesBodyLimit, std::cref(engine), Right::Manage)},
        {"DELETE", "session-state/{entity...}", on(clearSessionState)},
    };
}

} // namespace busbar::http::control
