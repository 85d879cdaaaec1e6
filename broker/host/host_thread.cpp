#include "host/host_thread.h"

#include "model/event_dispatcher.h"

namespace busbar::host {

HostThread::HostThread(Options options, QObject* parent) : QObject(parent)
{
    m_thread.setObjectName("broker");
    m_onThread.moveToThread(&m_thread);
    installEventDispatcher(m_thread);
    m_thread.start();
    QMetaObject::invokeMethod(&m_onThread, [this, options = std::move(options)] { startHost(options); });
}

HostThread::~HostThread()
{
    QMetaObject::invokeMethod(&m_onThread, [this] {
        m_host.reset();
        m_thread.quit();
    });
    m_thread.wait();
}

void HostThread::post(std::function<void(Host&)> function)
{
    QMetaObject::invokeMethod(&m_onThread, [this, function = std::move(function)] { function(*m_host); });
}

void HostThread::startHost(const Options& options)
{
    const auto report = [this](const StartFailure& failure) {
        QMetaObject::invokeMethod(this, [this, failure] { emit failed(failure); });
    };
    try {
        m_host = std::make_unique<Host>(options);
        const Started broker{m_host->ports(), m_host->connectionString(), m_host->ownerConnectionString(),
                             m_host->runConnectionString(), m_host->topologyReport()};
        QMetaObject::invokeMethod(this, [this, broker] { emit started(broker); });
    } catch (const PortInUse& error) {
        report({error.kind(), error.message(), error.port()});
    } catch (const Error& error) {
        report({error.kind(), error.message()});
    }
}

} // namespace busbar::host
