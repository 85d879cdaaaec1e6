#include "client/flows/flows.h"

#include "client/control_calls.h"
#include "client/event_stream.h"

namespace busbar::client {
namespace {

QString flowRoute(const QString& name)
{
    return "flows/" + percentEncoded(name);
}

QString runRoute(const QString& flow, const QString& runId)
{
    return flowRoute(flow) + "/runs/" + percentEncoded(runId);
}

template <typename T>
void ask(ControlTransport& transport, const Call& call, Reply<T> reply)
{
    transport.call<T>(call, fromJson<T>, std::move(reply));
}

} // namespace

Flows::Flows(ControlTransport& transport)
    : m_transport(transport), m_events(std::make_unique<EventStream>(transport, "flow-events"))
{
    connect(m_events.get(), &EventStream::received, this, &Flows::handleEvent);
}

Flows::~Flows() = default;

void Flows::list(Reply<std::vector<FlowInfo>> reply)
{
    m_transport.call({"GET", "flows"}, listField<FlowInfo>("flows"), std::move(reply));
}

void Flows::find(const QString& name, Reply<FlowInfo> reply)
{
    ask(m_transport, {"GET", flowRoute(name)}, std::move(reply));
}

void Flows::create(const Flow& flow, Reply<FlowInfo> reply)
{
    ask(m_transport, {"POST", "flows", [flow] { return toJson(flow); }}, std::move(reply));
}

void Flows::save(const Flow& flow, Reply<FlowInfo> reply)
{
    ask(m_transport, {"PUT", "flows", [flow] { return toJson(flow); }}, std::move(reply));
}

void Flows::setEnabled(const QString& name, bool enabled, Reply<FlowInfo> reply)
{
    ask(m_transport, {"POST", flowRoute(name) + (enabled ? "/enable" : "/disable")}, std::move(reply));
}

void Flows::remove(const QString& name, Reply<> reply)
{
    m_transport.call<Done>({"DELETE", flowRoute(name)}, readNothing, std::move(reply));
}

void Flows::pollNow(const QString& name, Reply<FlowInfo> reply)
{
    ask(m_transport, {"POST", flowRoute(name) + "/poll"}, std::move(reply));
}

void Flows::regenerateKey(const QString& name, Reply<FlowInfo> reply)
{
    ask(m_transport, {"POST", flowRoute(name) + "/regenerate-key"}, std::move(reply));
}

void Flows::runs(const RunQuery& query, Reply<std::vector<FlowRun>> reply)
{
    const QString parameters = "?count=" + QString::number(query.count) + "&failed=" + toText(query.onlyFailed) +
                               "&id=" + percentEncoded(query.id);
    m_transport.call({"GET", flowRoute(query.flow) + "/runs" + parameters}, listField<FlowRun>("runs"),
                     std::move(reply));
}

void Flows::run(const QString& flow, const QString& runId, Reply<FlowRun> reply)
{
    ask(m_transport, {"GET", runRoute(flow, runId)}, std::move(reply));
}

void Flows::cancel(const QString& flow, const QString& runId, Reply<FlowRun> reply)
{
    ask(m_transport, {"POST", runRoute(flow, runId) + "/cancel"}, std::move(reply));
}

void Flows::resubmit(const QString& flow, const QString& runId, Reply<FlowRun> reply)
{
    ask(m_transport, {"POST", runRoute(flow, runId) + "/resubmit"}, std::move(reply));
}

void Flows::clearHistory(const QString& flow, Reply<> reply)
{
    m_transport.call<Done>({"DELETE", flowRoute(flow) + "/runs"}, readNothing, std::move(reply));
}

void Flows::watch()
{
    m_events->start();
}

void Flows::handleEvent(const QByteArray& name, const QByteArray& data)
{
    if (name != "notification") {
        emit changed();
        return;
    }
    m_transport.parse<FlowNotification>(data, fromJson<FlowNotification>,
                                        {this, [this](const Result<FlowNotification>& notification) {
                                             if (notification.ok()) {
                                                 emit notified(notification.value());
                                             }
                                         }});
}

} // namespace busbar::client
