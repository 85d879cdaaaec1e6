#include "engine/engine.h"
#include "engine/faults.h"
#include "http/control/change_feed.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"

namespace busbar::http::control {
namespace {

using engine::Engine;

void getClock(Engine& engine, Exchange& exchange)
{
    exchange.respond(jsonResponse(clockJson(engine.clock())));
}

Duration readAdvance(const Json& body)
{
    JsonFields fields(body);
    const auto amount = fields.required<Duration>("by");
    fields.refuseOthers();
    return amount;
}

void advanceClock(Engine& engine, Exchange& exchange)
{
    withBody<Duration>(exchange, readAdvance, [&](Duration amount) {
        engine.clock().advance(amount);
        getClock(engine, exchange);
    });
}

void previewAdvance(Engine& engine, Exchange& exchange)
{
    withBody<Duration>(exchange, readAdvance,
                       [&](Duration amount) { respondWithList(exchange, "entities", engine.expiriesWithin(amount)); });
}

template <bool paused>
void setClockPaused(Engine& engine, Exchange& exchange)
{
    engine.clock().setPaused(paused);
    getClock(engine, exchange);
}

void listFaults(Engine& engine, Exchange& exchange)
{
    respondWithList(exchange, "faults", engine.faults().all());
}

void addFault(Engine& engine, Exchange& exchange)
{
    withBody<Fault>(exchange, fromJson<Fault>, [&](const Fault& fault) {
        exchange.respond(jsonResponse(toJson(engine.faults().add(fault)), 201));
    });
}

void removeFault(Engine& engine, Exchange& exchange)
{
    const QString text = exchange.request().captures.value("id");
    bool isNumber = false;
    const qint64 id = text.toLongLong(&isNumber);
    if (!isNumber) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' is not a fault's id, which is a number.").arg(text));
    }
    engine.faults().remove(id);
    respondDone(exchange);
}

void clearFaults(Engine& engine, Exchange& exchange)
{
    engine.faults().clear();
    respondDone(exchange);
}

void resetEntities(Engine& engine, Exchange& exchange)
{
    JsonFields(parseBody(exchange.request().body)).refuseOthers(); // It cannot be narrowed to some entities.
    exchange.respond(jsonResponse({{"count", engine.reset()}}));
}

} // namespace

std::vector<Route> testControlRoutes(Engine& engine)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    std::vector<Route> routes = forNamespaceManagers({
        {"POST", "clock/advance", on(advanceClock)},
        {"POST", "clock/preview", on(previewAdvance)},
        {"POST", "clock/pause", on(setClockPaused<true>)},
        {"POST", "clock/resume", on(setClockPaused<false>)},
        {"GET", "faults", on(listFaults)},
        {"POST", "faults", on(addFault)},
        {"DELETE", "faults", on(clearFaults)},
        {"DELETE", "faults/{id}", on(removeFault)},
        {"POST", "reset", on(resetEntities)},
    });
    routes.push_back({"GET", "clock", on(getClock)});
    return routes;
}

} // namespace busbar::http::control
