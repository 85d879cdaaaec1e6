#include "amqp/links.h"

#include "amqp/client.h"
#include "model/amqp_states.h"

namespace busbar::amqp {
namespace {

constexpr quint32 senderCredit = 10'000;
constexpr qsizetype longestTransactionId = 32; // By the standard.

/// SDKs understand the rejection of a whole message best, so one that is only this much too large is heard out.
constexpr qint64 toleratedExcess = 16 << 20;

constexpr int sourceFieldCount = 11;
constexpr int sourceFilterField = 7;
constexpr int targetFieldCount = 7;

QString addressOf(const Item& terminus)
{
    const Item address = terminus.elements().next();
    return address.isText() ? address.toText() : QString();
}

/// SDKs take a null terminus for a refusal, so an absent one is answered with an empty one.
void echoTerminus(Writer& writer, descriptor::Code code, int fieldCount, const Item& terminus,
                  QByteArrayView filter = {})
{
    writer.described(code).list([&] {
        Reader fields = terminus.elements();
        for (int index = 0; index < fieldCount; ++index) {
            const Item field = fields.next();
            writer.encoded(index == sourceFilterField && !filter.isEmpty() ? filter : field.encoded());
        }
    });
}

} // namespace

Attach::Attach(const Item& performative) : bytes(performative.encoded().toByteArray())
{
    const auto fields = Reader(bytes).next().elements().take<14>();
    name = fields[0];
    handle = serial(fields[1]);
    role = fields[2].toBool() ? Role::Sender : Role::Receiver;
    senderSettleMode = fields[3];
    receiverSettleMode = fields[4];
    source = fields[5];
    target = fields[6];
    initialDeliveryCount = serial(fields[9]);
    properties = fields[13];
    // Read now, so that answering cannot fail halfway through a frame.
    name.bytes();
    senderSettleMode.toInteger(0);
    source.elements().skip(sourceFieldCount);
    target.elements().skip(targetFieldCount);
}

QString Attach::sourceAddress() const
{
    return addressOf(source);
}

QString Attach::targetAddress() const
{
    return addressOf(target);
}

Item Attach::sourceFilter() const
{
    return source.elements().take<sourceFieldCount>()[sourceFilterField];
}

// The frame's name and addresses may be held again, as text of twice the size.
Link::Link(Session& session, Attach attach)
    : m_session(session), m_attach(std::move(attach)), m_charge(budget(), 3 * m_attach.bytes.size())
{
    client().add(*this);
}

Link::~Link()
{
    client().forget(*this);
}

void Link::detach(bool closed, const std::optional<Error>& error)
{
    const State before = std::exchange(m_state, State::Detached);
    if (before == State::Detached) {
        return;
    }
    stop();
    if (before == State::Opening) {
        sendAttach(nullptr);
    }
    m_session.outbox().frame(m_session.channel(), descriptor::Detach,
                             [&](Writer& writer) { writeError(writer.uint32(handle()).boolean(closed), error); });
}

std::optional<LinkInfo> Link::describe() const
{
    constexpr qsizetype maxNameLength = 200;
    std::optional<LinkInfo> info = isAttached() ? details() : std::nullopt;
    if (info) {
        info->name = m_attach.name.toText().left(maxNameLength);
    }
    return info;
}

void Link::onTransfer(Reader, const Bytes&)
{
    failProtocol("a transfer came on a link that receives");
}

Budget& Link::budget() const
{
    return client().budget();
}

void Link::accept(const Terms& terms)
{
    sendAttach(&terms); // If it throws, the link is still to be refused.
    m_state = State::Attached;
}

/// Without terms, it is the first half of a refusal.
void Link::sendAttach(const Terms* terms)
{
    m_session.outbox().frame(m_session.channel(), descriptor::Attach, [&](Writer& writer) {
        writer.item(m_attach.name).uint32(handle()).boolean(m_attach.role == Role::Receiver);
        writer.item(m_attach.senderSettleMode).item(m_attach.receiverSettleMode);
        if (!terms) {
            writer.null(4).uint32(0).null(4);
            return;
        }
        echoTerminus(writer, descriptor::Source, sourceFieldCount, m_attach.source, terms->sourceFilter);
        if (m_attach.target.descriptor() == descriptor::Coordinator) {
            writer.item(m_attach.target);
        } else {
            echoTerminus(writer, descriptor::Target, targetFieldCount, m_attach.target);
        }
        writer.null().boolean(false).uint32(0).uint64(static_cast<quint64>(terms->maxMessageSize));
        writer.null(2).encoded(terms->properties);
    });
}

void InboundLink::acceptWithCredit(const Terms& terms)
{
    m_maxMessageSize = terms.maxMessageSize;
    m_deliveryCount = attach().initialDeliveryCount;
    accept(terms);
    grantCredit();
}

void InboundLink::onFlow(const Flow& flow)
{
    if (flow.echo && isAttached()) {
        grantCredit();
    }
}

void InboundLink::onTransfer(Reader fields, const Bytes& payload)
{
    if (!isAttached()) {
        return;
    }
    const auto [deliveryId, tag, format, settled, more, settleMode, deliveryState, resume, aborted] = fields.take<9>();
    if (!m_partial) {
        m_partial = {serial(deliveryId), serial(format)};
        ++m_deliveryCount;
    }
    m_partial->settled = m_partial->settled || settled.toBool();
    if (const auto transactionId = state::parse(deliveryState).transactionId) {
        m_partial->transactionId = transactionId->toByteArray().left(longestTransactionId);
    }
    // A transaction keeps its messages, and a slice would keep the whole of the input alive.
    const bool isWhole = m_partialSize == 0 && !more.toBool() && !m_partial->transactionId;
    m_partialSize += payload.size();
    if (!isWhole) {
        keepPart(payload);
        if ((more.toBool() && !aborted.toBool()) || !isAttached()) {
            return;
        }
    }

    Transfer transfer = *std::exchange(m_partial, std::nullopt);
    transfer.message = isWhole ? payload : std::exchange(m_partialBytes, {});
    m_partialCharge.clear();
    const qint64 size = std::exchange(m_partialSize, 0);
    if (!aborted.toBool()) {
        finish(transfer, size);
    }
    if (m_deliveryCount - m_countAtGrant >= senderCredit / 4 && isAttached()) {
        grantCredit();
    }
}

void InboundLink::keepPart(const Bytes& payload)
{
    try {
        if (m_partialSize <= m_maxMessageSize) {
            m_partialCharge.add(payload.size());
            m_partialBytes += payload.view();
        } else if (m_partialSize <= m_maxMessageSize + toleratedExcess) {
            dropParts();
        } else {
            throw Error(ErrorKind::MessageTooLarge,
                        QString("The message or batch has %1 bytes so far; this link takes at most %2.")
                            .arg(m_partialSize)
                            .arg(m_maxMessageSize));
        }
    } catch (const Error& error) {
        fail(error);
    }
}

void InboundLink::dropParts()
{
    m_partialBytes.clear();
    m_partialCharge.clear();
}

void InboundLink::finish(const Transfer& transfer, qint64 size)
{
    try {
        if (size > m_maxMessageSize) {
            throw Error(ErrorKind::MessageTooLarge,
                        QString("The message or batch has %1 bytes; this link takes at most %2.")
                            .arg(size)
                            .arg(m_maxMessageSize));
        }
        onMessage(transfer);
    } catch (const Error& error) {
        if (transfer.settled) { // Ending the link is the only way left to tell.
            fail(error);
        } else {
            session().settle(Role::Receiver, transfer.deliveryId, state::rejected(error));
        }
    }
}

void InboundLink::settle(const Transfer& transfer, const QByteArray& outcome, Duration delay)
{
    if (!transfer.settled) {
        session().settle(Role::Receiver, transfer.deliveryId, state::within(transfer.transactionId, outcome), delay);
    }
}

void InboundLink::grantCredit()
{
    m_countAtGrant = m_deliveryCount;
    session().sendFlow({{handle(), m_deliveryCount, senderCredit, false}});
}

OutboundLink::~OutboundLink()
{
    session().forget(*this);
}

void OutboundLink::onFlow(const Flow& flow)
{
    if (isDetached()) {
        return;
    }
    const quint32 before = std::exchange(m_credit, remaining(flow.deliveryCount, flow.credit, m_deliveryCount));
    m_draining = flow.drain;
    if (flow.echo && !flow.drain && isAttached()) {
        session().sendFlow({{handle(), m_deliveryCount, m_credit, false}});
    }
    onCredit(m_credit > before);
}

bool OutboundLink::send(const QUuid& tag, bool settled, Bytes head, Bytes body)
{
    --m_credit;
    ++m_transferCount;
    ++m_deliveryCount;
    return session().send({this, tag, settled, std::move(head), std::move(body)});
}

void OutboundLink::finishDrain()
{
    m_draining = false;
    m_deliveryCount += std::exchange(m_credit, 0);
    session().sendFlow({{handle(), m_deliveryCount, 0, true}});
}

void OutboundLink::stop()
{
    session().forget(*this);
}

} // namespace busbar::amqp
