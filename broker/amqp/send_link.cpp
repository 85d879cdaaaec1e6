#include "amqp/send_link.h"

#include "amqp/client.h"
#include "engine/errors.h"
#include "model/amqp_states.h"

namespace busbar::amqp {
namespace {

constexpr qint64 maxBatchBytes = 1 << 20;
constexpr QByteArrayView destinationProperty = "com.microsoft:transfer-destination-address";

/// In a batch each data section is a whole message, and the envelope around them means nothing.
std::vector<EncodedMessage> unpackBatch(const Bytes& envelope)
{
    std::vector<EncodedMessage> messages;
    for (Reader sections(envelope.view()); !sections.atEnd();) {
        if (const Item section = sections.next(); section.descriptor() == descriptor::Data) {
            messages.push_back(EncodedMessage::split(envelope.sliced(section.bytes())));
        }
    }
    if (messages.empty()) {
        throw Error(ErrorKind::Malformed, "The batch holds no messages.");
    }
    return messages;
}

} // namespace

void SendLink::open()
{
    m_target = Address::parse(attach().targetAddress());
    const Item destination = attach().properties.find(destinationProperty);
    if (!destination.isNull()) {
        m_via = std::exchange(m_target, Address::parse(destination.toText()));
    }
    authorize();
    const EntityDescription* target = client().engine().find(m_target);
    if (!target) {
        throw engine::entityNotFound(m_target);
    }
    // A disabled destination refuses no link that goes via another entity, whose transfer dead letters stand in for it.
    const Address entrance = m_via.value_or(m_target);
    const bool goesVia = client().viaEntity(session(), entrance).value_or(entrance.entity()) != entrance.entity();
    const qint64 limit =
        goesVia && !m_via ? target->settings.maxMessageSizeInKilobytes * 1024 : client().engine().sendLimit(entrance);

    Writer properties;
    properties.map([&] {
        properties.symbol("com.microsoft:max-message-batch-size")
            .uint64(static_cast<quint64>(std::min(limit, maxBatchBytes)));
        if (m_via) {
            properties.symbol(destinationProperty).item(destination);
        }
    });
    acceptWithCredit({limit, {}, properties.take()});
}

void SendLink::authorize() const
{
    client().tokens().requireAny(m_target.path(), Right::Send);
    if (m_via) {
        client().tokens().requireAny(m_via->path(), Right::Send);
    }
}

std::optional<LinkInfo> SendLink::details() const
{
    return LinkInfo{.role = LinkRole::Sender, .entity = m_target, .messages = transferCount()};
}

void SendLink::onMessage(const Transfer& transfer)
{
    const Duration delay = client().meetFaults(m_target, FaultCall::Send);
    engine::Transaction* transaction = client().transaction(transfer.transactionId, transfer.message.size());
    client().engine().send(m_target,
                           transfer.format == batchFormat ? unpackBatch(transfer.message)
                                                          : std::vector{EncodedMessage::split(transfer.message)},
                           transaction, m_via || !transaction ? m_via : client().viaEntity(session(), m_target),
                           client().name());
    settle(transfer, state::accepted(), delay);
}

} // namespace busbar::amqp
