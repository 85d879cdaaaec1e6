#include "client/azure/wire/request_channel.h"

#include "model/amqp_states.h"

namespace busbar::client::azure {

using namespace amqp;

namespace {

QByteArray encodeRequest(const Request& request, const QString& id, const QString& replyTo)
{
    Writer writer;
    writer.described(descriptor::Properties).list([&] { writer.string(id).null(3).string(replyTo); });
    writer.described(descriptor::ApplicationProperties).properties(request.properties);
    return writer.described(descriptor::Value).encoded(request.body).take();
}

Response readResponse(const EncodedMessage& reply)
{
    // `$management` and `$cbs` spell these differently.
    const Item properties = Head(reply.head.view()).applicationProperties;
    const auto field = [&](QByteArrayView name, QByteArrayView hyphenated) {
        return properties.find(properties.contains(name) ? name : hyphenated);
    };
    const qint64 status = field("statusCode", "status-code").toInteger(500);
    if (status >= 300) {
        throw errorFrom(field("errorCondition", "error-condition").bytes(),
                        field("statusDescription", "status-description").toText(), status);
    }
    return {reply.body, status == 204 ? Item() : Reader(reply.body.view()).next().undescribed()};
}

} // namespace

RequestChannel::RequestChannel(const std::shared_ptr<Connection>& connection, const QString& node)
    : RequestChannel(std::make_shared<Session>(connection), node)
{
}

RequestChannel::RequestChannel(const std::shared_ptr<Session>& session, const QString& node)
    : m_sender(session, node), m_receiver(session, {.source = node, .isPresettled = true})
{
}

Task<> RequestChannel::attached()
{
    co_await m_sender.attached();
    co_await m_receiver.attached();
}

Task<Response> RequestChannel::ask(Request request)
{
    const QString id = QString::number(++m_lastId);
    m_receiver.addCredit(1);
    co_await m_sender.send(encodeRequest(request, id, m_receiver.name()));
    co_await m_receiver.expect([&] { return hasReply(id); });
    co_return readResponse(m_replies.extract(id).mapped());
}

bool RequestChannel::hasReply(const QString& id)
{
    for (const Delivery& delivery : m_receiver.takeArrived()) {
        if (!delivery.isSettled) {
            m_receiver.settleAndForget(delivery.id, state::accepted());
        }
        const EncodedMessage reply = EncodedMessage::split(delivery.message);
        m_replies[fieldText(Head(reply.head.view()).properties[Head::CorrelationId]).value_or("")] = reply;
    }
    return m_replies.contains(id);
}

} // namespace busbar::client::azure
