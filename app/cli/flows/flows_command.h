#pragma once

#include "cli/broker_connection.h"
#include "client/flows/flows.h"

namespace busbar::cli {

/// The subcommands that deal with runs.
std::vector<Command> flowRunCommands();

/// The positional `FLOW`.
Option flowOption();

/// Makes a call of the broker's flows: `askFlows<FlowInfo>(broker, &Flows::find, name)`.
template <typename T = Done, typename Method, typename... Parameters>
T askFlows(BrokerConnection& broker, Method method, const Parameters&... parameters)
{
    if (!broker.space().control()) {
        throw Error(ErrorKind::NotAllowed, broker.space().whyNot(client::Capability::Flows));
    }
    client::Flows flows(*broker.space().control());
    return broker.wait<T>([&](Reply<T> reply) { std::invoke(method, flows, parameters..., reply); });
}

/// `--force`, and the check that it guards: throws Error if the flow's history holds the only copy of a message.
Option discardKeptOption();
void requireNoKeptMessages(BrokerConnection& broker, const Arguments& arguments);

} // namespace busbar::cli
