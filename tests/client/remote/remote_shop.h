#pragma once

#include "client/azure/remote.h"
#include "client/message_tools.h"
#include "engine/faults.h"
#include "support/answer.h"
#include "support/running_broker.h"
#include "support/shop.h"

namespace busbar::test {

using Messages = std::vector<ReceivedMessage>;

/// Short pauses, and patience enough for a loaded machine.
inline constexpr client::RemoteTiming quickTiming{
    .poll = Duration(50), .firstBackoff = Duration(5), .leastWait = Duration(50)};

/// The usual calls on any namespace, each waited for.
struct Caller {
    client::Namespace* space = nullptr;

    template <typename T = Done, typename Method, typename... Parameters>
    T ask(Method method, const Parameters&... parameters) const
    {
        return test::ask<T>(*space, method, parameters...);
    }

    template <typename T = Done, typename Method, typename... Parameters>
    Error refusal(Method method, const Parameters&... parameters) const
    {
        return errorThrownBy([&] { ask<T>(method, parameters...); });
    }

    void send(const Address& target, const std::vector<Message>& messages) const;
    Messages peek(const Address& source) const;
    Messages receive(const Address& source, int count) const;
    QStringList subjectsIn(const Address& source) const;
    ActionReport act(const Address& source, const ActionRequest& request) const;

    /// Dead-letters all that a queue or subscription holds.
    void kill(const Address& entity, const QString& reason = "Failed") const;
};

/// A broker in this process, which a test can disturb, and an unlocked remote client that reaches it over TLS.
struct RemoteShop : Caller {
    explicit RemoteShop(const Topology& topology = shopTopology(), const client::RemoteTiming& timing = quickTiming);

    client::RemoteTarget target();
    void connect(const client::RemoteTarget& to, const client::RemoteTiming& timing = quickTiming);
    void inject(const Fault& fault);
    qint64 strikes();

    RunningBroker broker;
    std::unique_ptr<client::RemoteNamespace> remote;
};

/// With the subjects `1`, `2` and so on, and otherwise like the pattern.
std::vector<Message> numbered(int count, const Message& pattern = {});
std::vector<QUuid> lockTokensOf(const Messages& messages);

} // namespace busbar::test
