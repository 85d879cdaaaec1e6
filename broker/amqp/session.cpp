#include "amqp/session.h"

#include "amqp/client.h"
#include "amqp/links.h"
#include "model/amqp_states.h"

namespace busbar::amqp {
namespace {

/// Link credit and the outbox hold a sender back, so this window never has to. Every flow frame renews it.
constexpr quint32 transferWindow = 0x7fffffff;

/// Deliveries that a peer leaves unsettled, because it settles through `$management` or not at all, are forgotten.
constexpr std::size_t maxUnsettled = 200'000;

constexpr qsizetype transferOverhead = 64;

} // namespace

Session::Session(Outbox& outbox, Client& client, quint16 channel, quint32 maxFrameSize, const Item& begin)
    : m_outbox(outbox), m_client(client), m_channel(channel), m_maxFrameSize(maxFrameSize)
{
    const auto [remoteChannel, nextOutgoingId, incomingWindow] = begin.elements().take<3>();
    m_nextIncomingId = serial(nextOutgoingId);
    m_peerWindow = serial(incomingWindow);
    m_outbox.frame(channel, descriptor::Begin, [&](Writer& writer) {
        writer.uint16(channel)
            .uint32(m_nextOutgoingId)
            .uint32(transferWindow)
            .uint32(transferWindow)
            .uint32(0xffff)
            .null(3);
    });
}

Session::~Session()
{
    for (const Outgoing& message : std::exchange(m_waiting, {})) {
        m_outbox.noteWaiting(-message.size());
    }
    m_unsettled.clear();
    m_links.clear();
    m_client.forget(*this);
}

void Session::onFrame(quint64 code, const Item& performative, const Bytes& payload)
{
    switch (code) {
    case descriptor::Attach:
        onAttach(performative);
        break;
    case descriptor::Flow:
        onFlow(performative);
        break;
    case descriptor::Transfer: {
        ++m_nextIncomingId;
        Reader fields = performative.elements();
        linkAt(fields.next()).onTransfer(fields, payload);
        break;
    }
    case descriptor::Disposition:
        onDisposition(performative);
        break;
    case descriptor::Detach:
        onDetach(performative);
        break;
    default:
        failProtocol("a frame holds no performative that belongs in a session");
    }
}

void Session::onAttach(const Item& attach)
{
    Attach parsed(attach);
    const quint32 handle = parsed.handle;
    if (m_links.contains(handle)) {
        failProtocol(QString("handle %1 is in use").arg(handle));
    }
    Link& link = *m_links.emplace(handle, m_client.makeLink(*this, std::move(parsed))).first->second;
    try {
        link.open();
    } catch (const Error& error) {
        link.fail(error);
    }
}

void Session::onFlow(const Item& flow)
{
    const auto [nextIncomingId, incomingWindow, nextOutgoingId, outgoingWindow, handle, deliveryCount, credit,
                available, drain, echo] = flow.elements().take<10>();
    m_peerWindow = remaining(serial(nextIncomingId), serial(incomingWindow), m_nextOutgoingId);
    sendWaiting();
    if (!handle.isNull()) {
        // Go's SDK may send a flow for a link that it has just detached.
        if (const auto link = m_links.find(serial(handle)); link != m_links.end()) {
            link->second->onFlow({serial(deliveryCount), serial(credit), drain.toBool(), echo.toBool()});
        }
    } else if (echo.toBool()) {
        sendFlow({});
    }
}

void Session::onDisposition(const Item& disposition)
{
    const auto [isReceiver, firstField, lastField, settledField, deliveryState] = disposition.elements().take<5>();
    const bool settled = settledField.toBool();
    const bool hasOutcome = !deliveryState.isNull() && deliveryState.descriptor() != descriptor::Received;
    if (!isReceiver.toBool() || (!settled && !hasOutcome)) {
        return;
    }
    const quint32 firstId = serial(firstField);
    const quint64 first = m_nextDeliveryId - static_cast<quint32>(static_cast<quint32>(m_nextDeliveryId) - firstId);
    const quint64 last = first + (lastField.isNull() ? 0 : static_cast<quint32>(serial(lastField) - firstId));

    for (auto next = m_unsettled.lower_bound(first); next != m_unsettled.end() && next->first <= last;) {
        const auto [link, tag] = next->second;
        const auto [answer, delay] = link->onSettled(tag, deliveryState);
        if (!settled && Reader(answer).next().descriptor() == descriptor::TransactionalState) {
            settleAtCommit(next->first, answer);
            ++next;
            continue;
        }
        if (!settled) {
            settle(Role::Sender, static_cast<quint32>(next->first), answer, delay);
        }
        next = m_unsettled.erase(next);
    }
}

/// Until then the peer keeps the delivery, so that it can give it another outcome after a rollback.
void Session::settleAtCommit(quint64 deliveryId, const QByteArray& transactionalState)
{
    const auto wireId = static_cast<quint32>(deliveryId);
    m_outbox.frame(m_channel, descriptor::Disposition, [&](Writer& writer) {
        writer.boolean(false).uint32(wireId).uint32(wireId).boolean(false).encoded(transactionalState).boolean(false);
    });
    const state::Parsed parsed = state::parse(Reader(transactionalState).next());
    const auto settleNow = [this, deliveryId, wireId,
                            outcome = parsed.outcome.encoded().toByteArray()](const Result<>&) {
        if (m_unsettled.erase(deliveryId) > 0) {
            settle(Role::Sender, wireId, outcome);
        }
    };
    m_client.whenCommitted(*parsed.transactionId, {this, settleNow});
}

void Session::onDetach(const Item& detach)
{
    const auto [handle, closed] = detach.elements().take<2>();
    if (const auto link = m_links.extract(serial(handle))) {
        link.mapped()->detach(closed.toBool(), {});
    }
}

Link& Session::linkAt(const Item& handle)
{
    const auto link = m_links.find(serial(handle));
    if (link == m_links.end()) {
        failProtocol(QString("no link is attached to handle %1").arg(serial(handle)));
    }
    return *link->second;
}

void Session::sendFlow(const std::optional<LinkFlow>& link)
{
    m_outbox.frame(m_channel, descriptor::Flow, [&](Writer& writer) {
        writer.uint32(m_nextIncomingId).uint32(transferWindow).uint32(m_nextOutgoingId).uint32(transferWindow);
        if (link) {
            writer.uint32(link->handle).uint32(link->deliveryCount).uint32(link->credit).uint32(0).boolean(link->drain);
        } else {
            writer.null(5);
        }
        writer.boolean(false).null();
    });
}

void Session::settle(Role role, quint32 deliveryId, const QByteArray& state, Duration delay)
{
    if (delay > Duration(0)) {
        m_client.engine().clock().after(delay, this, [=, this] { settle(role, deliveryId, state); });
    } else {
        m_outbox.settle(m_channel, role, deliveryId, state);
    }
}

bool Session::send(Outgoing message)
{
    if (m_waiting.empty() && sendFrames(message)) {
        return true;
    }
    m_outbox.noteWaiting(message.size());
    m_waiting.push_back(std::move(message));
    if (!m_waitForRoom) {
        m_waitForRoom = connect(&m_outbox, &Outbox::madeRoom, this, &Session::sendWaiting);
    }
    return false;
}

void Session::forget(const OutboundLink& link)
{
    if (!m_waiting.empty() && m_waiting.front().link == &link) {
        m_sentOfFirst = 0;
    }
    // A link has at most one.
    if (const auto waiting = std::ranges::find(m_waiting, &link, &Outgoing::link); waiting != m_waiting.end()) {
        m_outbox.noteWaiting(-waiting->size());
        m_waiting.erase(waiting);
    }
    std::erase_if(m_unsettled, [&](const auto& delivery) { return delivery.second.link == &link; });
}

void Session::sendWaiting()
{
    while (!m_waiting.empty() && sendFrames(m_waiting.front())) {
        OutboundLink* link = m_waiting.front().link;
        m_outbox.noteWaiting(-m_waiting.front().size());
        m_waiting.pop_front();
        link->onSent();
    }
    if (m_waiting.empty()) {
        disconnect(std::exchange(m_waitForRoom, {}));
    }
}

/// Writes as many of the message's remaining frames as there is room for, and says whether that was all.
bool Session::sendFrames(const Outgoing& message)
{
    const qsizetype headSize = message.head.size();
    const qsizetype size = message.size();
    for (bool more = true; more; --m_peerWindow, ++m_nextOutgoingId) {
        if (m_peerWindow == 0 || !m_outbox.wantsMessages()) {
            return false;
        }
        const qsizetype from = m_sentOfFirst;
        const qsizetype to = std::min<qsizetype>(size, from + m_maxFrameSize - transferOverhead);
        more = to < size;
        m_sentOfFirst = more ? to : 0;
        if (from == 0) {
            if (!message.settled) {
                m_unsettled.emplace_hint(m_unsettled.end(), m_nextDeliveryId, Unsettled{message.link, message.tag});
            }
            ++m_nextDeliveryId;
        }
        const auto writeFields = [&](Writer& writer) {
            const auto tag = deliveryTagOf(message.tag);
            writer.uint32(message.link->handle()).uint32(static_cast<quint32>(m_nextDeliveryId - 1));
            writer.binary({tag.data(), std::ssize(tag)}).uint32(0).boolean(message.settled).boolean(more);
            writer.null(2).boolean(false).boolean(false).boolean(false);
        };
        const auto part = [&](const Bytes& bytes, qsizetype start) {
            const qsizetype begin = std::clamp<qsizetype>(from - start, 0, bytes.size());
            return bytes.view().sliced(begin, std::clamp<qsizetype>(to - start, 0, bytes.size()) - begin);
        };
        m_outbox.frame(m_channel, descriptor::Transfer, writeFields,
                       {part(message.head, 0), part(message.body, headSize)});
    }
    if (m_unsettled.size() > maxUnsettled) {
        m_unsettled.erase(m_unsettled.begin());
    }
    return true;
}

} // namespace busbar::amqp
