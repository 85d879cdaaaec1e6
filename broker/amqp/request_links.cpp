#include "amqp/request_links.h"

#include "amqp/client.h"
#include "engine/errors.h"
#include "model/amqp_states.h"

namespace busbar::amqp {
namespace {

constexpr qint64 maxTokenRequestBytes = 64 * 1024;
constexpr qint64 maxManagementBytes = 101 << 20;
constexpr qint64 unsettledMode = 0;

QByteArray encodeReply(const Node& node, const QByteArray& correlationId, const Result<Response>& result)
{
    const Response response = result.ok() ? result.value() : Response{conditionOf(result.error().kind()).status};
    const QByteArrayView condition = result.ok() ? response.condition : conditionOf(result.error().kind()).symbol;
    Writer writer;
    writer.described(descriptor::Properties).list([&] {
        writer.null(Head::CorrelationId)
            .encoded(correlationId)
            .null(Head::PropertyFieldCount - Head::CorrelationId - 1);
    });
    // The two nodes spell these differently, and Python's SDK loses the status of a `$cbs` reply that has a condition.
    writer.described(descriptor::ApplicationProperties).map([&] {
        writer.utf8(node.entity ? QByteArrayView("statusCode") : "status-code").int32(response.status);
        writer.utf8(node.entity ? QByteArrayView("statusDescription") : "status-description");
        writer.string(result.ok() ? QString("OK") : descriptionOf(result.error()));
        if (node.entity && !condition.isEmpty()) {
            writer.utf8("errorCondition").symbol(condition);
        }
    });
    return writer.described(descriptor::Value).encoded(response.body).take();
}

Response putToken(Client& client, const Request& request)
{
    if (request.properties.find("operation").bytes() != QByteArrayView("put-token")) {
        throw Error(ErrorKind::NotImplemented, "The only operation of $cbs is put-token.");
    }
    client.tokens().put(request.properties.find("name").toText(), request.body.toText());
    return {202};
}

} // namespace

std::optional<Node> Node::parse(const QString& address)
{
    constexpr QStringView suffix = u"/$management";
    const QString path = resourcePath(address);
    if (path.endsWith(suffix, Qt::CaseInsensitive)) {
        return Node{path.toLower(), Address::parse(path.chopped(suffix.size()))};
    }
    return path.compare(u"$cbs", Qt::CaseInsensitive) == 0 ? std::optional(Node{path.toLower()}) : std::nullopt;
}

void Node::authorize(const Client& client) const
{
    if (entity) {
        client.tokens().requireAny(path, Right::Send | Right::Listen);
    }
}

void Node::open(const Client& client) const
{
    authorize(client);
    if (entity && !client.engine().find(*entity)) {
        throw engine::entityNotFound(*entity);
    }
}

ReplyLink::ReplyLink(Session& session, Attach attach, Node node)
    : OutboundLink(session, std::move(attach)), m_node(std::move(node))
{
}

ReplyLink::~ReplyLink()
{
    client().replyLinks().remove(m_node.path, this);
}

void ReplyLink::open()
{
    m_node.open(client());
    client().replyLinks().insert(m_node.path, this);
    accept({maxManagementBytes});
}

OutboundLink::Answer ReplyLink::onSettled(const QUuid&, const Item&)
{
    return {state::accepted()};
}

void ReplyLink::onSent()
{
    m_blocked = false;
    forgetFirstReply();
    sendReplies();
}

void ReplyLink::reply(const QByteArray& correlationId, const Result<Response>& result)
{
    if (!isAttached()) {
        return;
    }
    try {
        QByteArray encoded = encodeReply(m_node, correlationId, result);
        m_repliesCharge.add(encoded.size());
        m_replies.push_back(std::move(encoded));
    } catch (const Error& error) {
        fail(error);
        return;
    }
    sendReplies();
}

void ReplyLink::forgetFirstReply()
{
    m_repliesCharge.remove(m_replies.front().size());
    m_replies.pop_front();
}

void ReplyLink::sendReplies()
{
    const bool settled = attach().senderSettleMode.isNull() || attach().senderSettleMode.toInteger() != unsettledMode;
    while (!m_blocked && credit() > 0 && !m_replies.empty()) {
        QUuid tag;
        tag.data1 = ++m_lastTag;
        m_blocked = !send(tag, settled, m_replies.front(), {});
        if (!m_blocked) {
            forgetFirstReply();
        }
    }
    if (isDraining() && !m_blocked) {
        finishDrain();
    }
}

void ReplyLink::stop()
{
    OutboundLink::stop();
    m_replies.clear();
    m_repliesCharge.clear();
    client().replyLinks().remove(m_node.path, this);
}

RequestLink::RequestLink(Session& session, Attach attach, Node node)
    : InboundLink(session, std::move(attach)), m_node(std::move(node))
{
}

void RequestLink::open()
{
    m_node.open(client());
    acceptWithCredit({m_node.entity ? maxManagementBytes : maxTokenRequestBytes});
}

std::optional<LinkInfo> RequestLink::details() const
{
    if (!m_node.entity) {
        return std::nullopt;
    }
    return LinkInfo{.role = LinkRole::Management, .entity = *m_node.entity, .messages = transferCount()};
}

void RequestLink::onMessage(const Transfer& transfer)
{
    const EncodedMessage message = EncodedMessage::split(transfer.message);
    const Head head(message.head.view());
    ReplyLink& link = replyLinkFor(head.properties[Head::ReplyTo]);
    const Reply<Response> reply(&link, [&link, id = head.properties[Head::MessageId].encoded().toByteArray()](
                                           const auto& result) { link.reply(id, result); });
    settle(transfer, state::accepted()); // Python's uamqp crashes on a reply that comes before this.
    try {
        const Request request{client(),
                              session(),
                              m_node.entity.value_or(Address()),
                              transfer.message,
                              head.applicationProperties,
                              Reader(message.body.view()).next(),
                              client().transaction(transfer.transactionId, transfer.message.size())};
        if (m_node.entity) {
            manage(request, reply);
        } else {
            reply(putToken(client(), request));
        }
    } catch (const Error& error) {
        reply(error);
    }
}

/// SDKs name their reply link by its target, by its name, or not at all.
ReplyLink& RequestLink::replyLinkFor(const Item& replyTo) const
{
    const QList<ReplyLink*> links = client().replyLinks().values(m_node.path);
    if (links.isEmpty()) {
        throw Error(ErrorKind::NotAllowed, QString("Attach a receiver to '%1' for the reply first.").arg(m_node.path));
    }
    const QString wanted = fieldText(replyTo).value_or(QString());
    return **std::ranges::max_element(links, {}, [&](const ReplyLink* link) {
        return std::tuple(&link->session() == &session(), link->attach().targetAddress() == wanted,
                          link->attach().name.toText() == wanted);
    });
}

} // namespace busbar::amqp
