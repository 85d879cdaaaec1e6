#pragma once

#include "host/host_thread.h"

#include <future>

namespace busbar::test {

/// A real broker on its own thread, so a test may block while it talks to it.
class RunningBroker {
public:
    /// In memory, on one free port.
    static host::Options defaults();

    /// Returns once it listens. Throws Error.
    explicit RunningBroker(host::Options options = defaults());
    explicit RunningBroker(Topology topology);

    quint16 port() const { return m_started.ports.first(); }
    QString connectionString() const { return m_started.connectionString; }
    QString ownerConnectionString() const { return m_started.ownerConnectionString; }
    QString certificatePath();

    /// Calls the function on the broker's thread, and returns or throws what it does:
    /// `broker.withEngine([](engine::Engine& engine) { return engine.info({"orders"}); })`
    template <typename Function>
    auto withEngine(Function function)
    {
        return withHost([&](host::Host& host) { return function(host.engine()); });
    }

    template <typename Function>
    auto withHost(Function function)
    {
        using Task = std::packaged_task<std::invoke_result_t<Function, host::Host&>(host::Host&)>;
        const auto task = std::make_shared<Task>(std::move(function));
        auto outcome = task->get_future();
        m_thread.post([task](host::Host& host) { (*task)(host); });
        return outcome.get();
    }

    void create(const EntityDescription& entity);
    EntityInfo info(const QString& entity);
    void advanceClock(Duration amount);

private:
    host::HostThread m_thread;
    host::Started m_started;
};

} // namespace busbar::test
