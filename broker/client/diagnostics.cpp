#include "client/diagnostics.h"

#include "client/control_calls.h"

namespace busbar::client {

void Diagnostics::findJourneys(const QString& id, Reply<TraceResult> reply)
{
    m_transport.call<TraceResult>({"GET", "trace?id=" + percentEncoded(id)}, fromJson<TraceResult>, reply);
}

void Diagnostics::journey(const QString& journeyId, Reply<Journey> reply)
{
    m_transport.call<Journey>({"GET", "journey?id=" + percentEncoded(journeyId)}, fromJson<Journey>, reply);
}

void Diagnostics::activity(const ActivityRequest& request, Reply<std::vector<TraceEvent>> reply)
{
    QString route = QString("activity?after=%1&count=%2").arg(request.after).arg(request.count);
    if (request.entity) {
        route += "&entity=" + percentEncoded(request.entity->path());
    }
    if (request.onlyProblems) {
        route += "&problems=true";
    }
    m_transport.call({"GET", route}, listField<TraceEvent>("events"), reply);
}

void Diagnostics::httpRequests(qint64 afterId, Reply<std::vector<HttpRecord>> reply)
{
    m_transport.call({"GET", QString("requests?after=%1").arg(afterId)}, listField<HttpRecord>("requests"), reply);
}

void Diagnostics::clients(Reply<std::vector<ClientInfo>> reply)
{
    m_transport.call({"GET", "clients"}, listField<ClientInfo>("clients"), reply);
}

void Diagnostics::clock(Reply<ClockState> reply)
{
    m_transport.call<ClockState>({"GET", "clock"}, fromJson<ClockState>, reply);
}

void Diagnostics::setClockPaused(bool paused, Reply<ClockState> reply)
{
    m_transport.call<ClockState>({"POST", paused ? "clock/pause" : "clock/resume"}, fromJson<ClockState>, reply);
}

void Diagnostics::previewAdvance(Duration amount, Reply<std::vector<Expiries>> reply)
{
    m_transport.call({"POST", "clock/preview", fixedBody({{"by", toJson(amount)}})}, listField<Expiries>("entities"),
                     reply);
}

void Diagnostics::faults(Reply<std::vector<Fault>> reply)
{
    m_transport.call({"GET", "faults"}, listField<Fault>("faults"), reply);
}

void Diagnostics::addFault(const Fault& fault, Reply<Fault> reply)
{
    m_transport.call<Fault>({"POST", "faults", bodyOf(fault)}, fromJson<Fault>, reply);
}

void Diagnostics::removeFault(qint64 id, Reply<> reply)
{
    m_transport.call<Done>({"DELETE", QString("faults/%1").arg(id)}, readNothing, reply);
}

void Diagnostics::clearFaults(Reply<> reply)
{
    m_transport.call<Done>({"DELETE", "faults"}, readNothing, reply);
}

void Diagnostics::reset(Reply<qint64> reply)
{
    m_transport.call({"POST", "reset", {}, bulkPatience}, field<qint64>("count"), reply);
}

} // namespace busbar::client
