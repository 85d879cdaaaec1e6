#include "client/control_message_tools.h"

#include "client/control_calls.h"

namespace busbar::client {
namespace {

QString sessionRoute(const QString& route, const Address& source, const QString& id)
{
    return routeTo(route, source) + "?id=" + percentEncoded(id);
}

} // namespace

void ControlMessageTools::browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply)
{
    m_transport.call<BrowsePage>({"POST", routeTo("browse", source), bodyOf(request)}, fromJson<BrowsePage>, reply);
}

void ControlMessageTools::search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply)
{
    m_transport.call<SearchSlice>({"POST", routeTo("search", source) + "?slice=true", bodyOf(request)},
                                  fromJson<SearchSlice>, reply);
}

void ControlMessageTools::act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply)
{
    m_transport.call<ActionReport>({"POST", routeTo("act", source) + "?slice=true", bodyOf(request), bulkPatience},
                                   fromJson<ActionReport>, reply);
}

void ControlMessageTools::restore(const Address& target, const std::vector<ReceivedMessage>& messages, Reply<> reply)
{
    m_transport.call<Done>({"POST", routeTo("restore", target), listBody("messages", messages)}, readNothing, reply);
}

void ControlMessageTools::deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply)
{
    m_transport.call({"GET", routeTo("dead-letter-groups", source), {}, bulkPatience},
                     listField<DeadLetterGroup>("groups"), reply);
}

void ControlMessageTools::sessions(const Address& source, const std::optional<QString>& afterId, int count,
                                   Reply<std::vector<SessionInfo>> reply)
{
    const QString query =
        "?count=" + QString::number(count) + (afterId ? "&after=" + percentEncoded(*afterId) : QString());
    m_transport.call({"GET", routeTo("sessions", source) + query}, listField<SessionInfo>("sessions"), reply);
}

void ControlMessageTools::session(const Address& source, const QString& id, Reply<SessionInfo> reply)
{
    m_transport.call<SessionInfo>({"GET", sessionRoute("session", source, id)}, fromJson<SessionInfo>, reply);
}

void ControlMessageTools::setSessionState(const Address& source, const QString& id,
                                          const std::optional<QByteArray>& state, Reply<> reply)
{
    Call call{state ? "PUT" : "DELETE", sessionRoute("session-state", source, id)};
    if (state) {
        call.body = [state] { return Json{{"stateBase64", state->toBase64().toStdString()}}; };
    }
    m_transport.call<Done>(call, readNothing, reply);
}

void ControlMessageTools::releaseSession(const Address& source, const QString& id, Reply<> reply)
{
    m_transport.call<Done>({"DELETE", sessionRoute("session-lock", source, id)}, readNothing, reply);
}

} // namespace busbar::client
