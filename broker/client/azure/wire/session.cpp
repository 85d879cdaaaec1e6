#include "client/azure/wire/session.h"

#include "client/azure/wire/link.h"
#include "model/amqp_errors.h"

namespace busbar::client::azure {
namespace {

/// Link credit bounds what arrives, so this window never has to.
constexpr quint32 sessionWindow = 0x7fffffff;

} // namespace

using namespace amqp;

Session::Session(std::shared_ptr<Connection> connection)
    : m_connection(std::move(connection)), m_channel(m_connection->add(*this))
{
    frame(descriptor::Begin,
          [](Writer& writer) { writer.null().uint32(0).uint32(sessionWindow).uint32(sessionWindow); });
}

Session::~Session()
{
    if (!m_failure) {
        m_connection->remove(m_channel);
    }
}

quint32 Session::add(Link& link)
{
    m_links[m_nextHandle] = &link;
    return m_nextHandle++;
}

void Session::onFrame(const Frame& frame)
{
    Reader fields = frame.performative.elements();
    switch (frame.code) {
    case descriptor::Begin: {
        const auto [channel, nextOutgoingId, incomingWindow] = fields.take<3>();
        m_nextIncomingId = serial(nextOutgoingId);
        m_peerWindow = serial(incomingWindow);
        break;
    }
    case descriptor::Attach:
        onAttach(frame.performative);
        break;
    case descriptor::Flow:
        onFlow(frame.performative);
        break;
    case descriptor::Transfer:
        ++m_nextIncomingId;
        if (Link* link = linkAt(fields.next())) {
            link->onTransfer(fields, frame.payload);
        }
        break;
    case descriptor::Disposition:
        onDisposition(frame.performative);
        break;
    case descriptor::Detach:
        if (Link* link = linkAt(fields.next())) {
            link->onDetach(fields.take<2>()[1]);
        }
        break;
    case descriptor::End: {
        const Item error = fields.next();
        m_failure =
            error.isNull() ? Error(ErrorKind::Unreachable, "The namespace ended the session.") : readError(error);
        break;
    }
    default:
        failProtocol("a frame holds no performative that belongs in a session");
    }
}

void Session::onAttach(const Item& attach)
{
    const auto [name, peerHandle] = attach.elements().take<2>();
    for (const auto& [handle, link] : m_links) {
        if (link->name() == name.toText()) {
            m_ourHandle[serial(peerHandle)] = handle;
            link->onAttach(attach);
        }
    }
}

void Session::onFlow(const Item& flow)
{
    const auto [nextIncomingId, incomingWindow, nextOutgoingId, outgoingWindow, handle, deliveryCount, credit] =
        flow.elements().take<7>();
    m_peerWindow = remaining(serial(nextIncomingId), serial(incomingWindow), m_nextOutgoingId);
    if (Link* link = handle.isNull() ? nullptr : linkAt(handle)) {
        link->onFlow(serial(deliveryCount), serial(credit));
    }
}

void Session::onDisposition(const Item& disposition)
{
    const auto [isFromReceiver, first, last, settled, state] = disposition.elements().take<5>();
    if (!settled.toBool() && (state.isNull() || state.descriptor() == descriptor::Received)) {
        return;
    }
    for (const auto& [handle, link] : m_links) {
        if (link->isReceiver() != isFromReceiver.toBool()) {
            link->onOutcome(serial(first), serial(last.isNull() ? first : last), state);
        }
    }
}

Link* Session::linkAt(const Item& peerHandle) const
{
    const auto handle = m_ourHandle.find(serial(peerHandle));
    const auto link = handle == m_ourHandle.end() ? m_links.end() : m_links.find(handle->second);
    return link == m_links.end() ? nullptr : link->second;
}

void Session::sendFlow(quint32 handle, quint32 deliveryCount, quint32 credit, bool drain)
{
    frame(descriptor::Flow, [&](Writer& writer) {
        writer.uint32(m_nextIncomingId).uint32(sessionWindow).uint32(m_nextOutgoingId).uint32(sessionWindow);
        writer.uint32(handle).uint32(deliveryCount).uint32(credit).null().boolean(drain);
    });
}

void Session::countTransfer()
{
    ++m_nextOutgoingId;
    --m_peerWindow;
}

} // namespace busbar::client::azure
