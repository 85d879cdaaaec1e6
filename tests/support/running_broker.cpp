#include "support/running_broker.h"

#include <QEventLoop>

namespace busbar::test {
namespace {

host::Options defaultsWith(Topology topology)
{
    host::Options options = RunningBroker::defaults();
    options.topology = std::move(topology);
    return options;
}

} // namespace

host::Options RunningBroker::defaults()
{
    host::Options options;
    options.ports = {0};
    return options;
}

RunningBroker::RunningBroker(host::Options options) : m_thread(std::move(options))
{
    QEventLoop starting;
    std::optional<host::StartFailure> failure;
    QObject::connect(&m_thread, &host::HostThread::started, &starting, [&](const host::Started& started) {
        m_started = started;
        starting.quit();
    });
    QObject::connect(&m_thread, &host::HostThread::failed, &starting, [&](const host::StartFailure& reported) {
        failure = reported;
        starting.quit();
    });
    starting.exec();
    if (failure) {
        throw Error(failure->kind, failure->message);
    }
}

RunningBroker::RunningBroker(Topology topology) : RunningBroker(defaultsWith(std::move(topology))) {}

QString RunningBroker::certificatePath()
{
    return withHost([](host::Host& host) { return host.certificatePath(); });
}

void RunningBroker::create(const EntityDescription& entity)
{
    withEngine([&](engine::Engine& engine) { engine.create(entity); });
}

EntityInfo RunningBroker::info(const QString& entity)
{
    return withEngine([&](engine::Engine& engine) { return engine.info(Address::parse(entity)); });
}

void RunningBroker::advanceClock(Duration amount)
{
    withEngine([&](engine::Engine& engine) { engine.clock().advance(amount); });
}

} // namespace busbar::test
