#pragma once

#include "flows/flows.h"
#include "http/exchange.h"

namespace busbar::http {

/// Sends server-sent events until the exchange ends: `changed` at once and then at most five times a second, and each
/// `notification`. A reader that falls behind gets the latest hundred of those.
void streamFlowEvents(flows::Flows& flows, Exchange& exchange);

} // namespace busbar::http
