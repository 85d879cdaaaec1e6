#include "http/disturbance.h"

#include "engine/engine.h"
#include "engine/faults.h"

namespace busbar::http {

bool passFaults(engine::Engine& engine, Exchange& exchange, const Address& entity, FaultCall call,
                const std::optional<QUuid>& lockToken)
{
    const engine::Disturbance disturbance = engine.faults().meet(entity, call, lockToken);
    if (disturbance.dropsConnection) {
        exchange.drop();
    } else {
        exchange.delayAnswer(disturbance.delay);
    }
    return !disturbance.dropsConnection;
}

void receiveAfterFaults(engine::Engine& engine, Exchange& exchange, const Address& source,
                        std::function<void()> receive)
{
    const engine::Disturbance disturbance = engine.faults().meet(source, FaultCall::Receive);
    if (disturbance.dropsConnection) {
        exchange.drop();
    } else {
        engine.clock().after(disturbance.delay, &exchange,
                             [&exchange, receive = std::move(receive)] { exchange.attempt(receive); });
    }
}

} // namespace busbar::http
