#pragma once

#include "http/exchange.h"
#include "model/test_controls.h"

namespace busbar::engine {
class Engine;
}

/// Injected faults, as HTTP clients meet them. Each function throws the Error that a fault gives.
namespace busbar::http {

/// Whether to go on with a send or a settlement: not if its connection has been dropped. Latency holds the answer.
bool passFaults(engine::Engine& engine, Exchange& exchange, const Address& entity, FaultCall call,
                const std::optional<QUuid>& lockToken = {});

/// Latency comes before `receive`, so that it uses up no lock.
void receiveAfterFaults(engine::Engine& engine, Exchange& exchange, const Address& source,
                        std::function<void()> receive);

} // namespace busbar::http
