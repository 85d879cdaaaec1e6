#pragma once

#include "client/connect.h"
#include "support/answer.h"
#include "support/running_broker.h"
#include "support/shop.h"

namespace busbar::test {

using Messages = std::vector<ReceivedMessage>;

/// A real broker that holds shopTopology(), and its owner's client.
struct ShopClient {
    RunningBroker broker{shopTopology()};
    std::unique_ptr<client::Namespace> space = client::connectTo(broker.ownerConnectionString());

    template <typename T = Done, typename Method, typename... Parameters>
    T ask(Method method, const Parameters&... parameters)
    {
        return test::ask<T>(*space, method, parameters...);
    }

    template <typename T = Done, typename Method, typename... Parameters>
    Error refusal(Method method, const Parameters&... parameters)
    {
        return errorThrownBy([&] { ask<T>(method, parameters...); });
    }

    client::SendReport send(const Address& target, const std::vector<Message>& messages)
    {
        return ask<client::SendReport>(&client::Namespace::sendAndReport, target, messages);
    }

    Messages peek(const Address& source) { return ask<Messages>(&client::Namespace::peek, source, 0, 100); }
};

} // namespace busbar::test
