#pragma once

#include "client/connect.h"
#include "client/message_tools.h"
#include "support/answer.h"
#include "support/running_broker.h"
#include "support/shop.h"

namespace busbar::test {

using Messages = std::vector<ReceivedMessage>;

inline ActionReport actOnAll(client::Namespace& space, const Address& source, const ActionRequest& request)
{
    client::Job job;
    Answer<ActionReport> answer;
    space.messageTools().actOnAll(source, request, job, answer.reply());
    return answer.value();
}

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

    template <typename T = Done, typename Method, typename... Parameters>
    T askTools(Method method, const Parameters&... parameters)
    {
        return test::ask<T>(space->messageTools(), method, parameters...);
    }

    ActionReport act(const Address& source, const MessageSelection& selection, const MessageAction& action) const
    {
        return actOnAll(*space, source, {selection, action});
    }

    StateCounts counts(const Address& source)
    {
        return askTools<BrowsePage>(&client::MessageTools::browse, source, BrowseRequest{.count = 0}).counts;
    }

    /// Leaves one message in each of the states locked, deferred, active and scheduled, in that order.
    void fillWithEveryState(const Address& queue)
    {
        send(queue, {{.subject = "locked"},
                     {.subject = "deferred"},
                     {.subject = "active"},
                     {.subject = "scheduled", .scheduledEnqueueTime = wallTime() + std::chrono::hours(1)}});
        ask<Messages>(&client::Namespace::receive, queue, 1, Duration(0));
        const QUuid token = ask<Messages>(&client::Namespace::receive, queue, 1, Duration(0)).at(0).stamp.lock->token;
        broker.withEngine(
            [&](engine::Engine& engine) { engine.settle(queue, token, {engine::Settlement::Outcome::Defer}); });
    }
};

} // namespace busbar::test
