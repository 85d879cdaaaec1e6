#pragma once

#include "amqp/links.h"
#include "amqp/management.h"

/// The request and reply links of `$cbs` and `$management`.
namespace busbar::amqp {

struct Node {
    QString path;                  ///< In lower case.
    std::optional<Address> entity; ///< Of a `$management` node; `$cbs` has none.

    /// Empty for the address of an entity.
    static std::optional<Node> parse(const QString& address);

    void authorize(const Client& client) const;
    void open(const Client& client) const; ///< Throws Error if the client may not use it or it does not exist.
};

class ReplyLink final : public OutboundLink {
public:
    ReplyLink(Session& session, Attach attach, Node node);
    ~ReplyLink() override;
    Q_DISABLE_COPY_MOVE(ReplyLink)

    void open() override;
    void authorize() const override { m_node.authorize(client()); }
    Answer onSettled(const QUuid& tag, const Item& deliveryState) override;
    void onSent() override;

    /// `correlationId` is the request's encoded message id. The reply waits for credit.
    void reply(const QByteArray& correlationId, const Result<Response>& result);

private:
    void onCredit(bool /*hasGrown*/) override { sendReplies(); }
    void sendReplies();
    void forgetFirstReply();
    void stop() override;

    Node m_node;
    std::deque<QByteArray> m_replies; ///< Each stays until it has left.
    Charge m_repliesCharge{budget()};
    quint32 m_lastTag = 0;
    bool m_blocked = false;
};

class RequestLink final : public InboundLink {
public:
    RequestLink(Session& session, Attach attach, Node node);

    void open() override;
    void authorize() const override { m_node.authorize(client()); }

private:
    std::optional<LinkInfo> details() const override;
    void onMessage(const Transfer& transfer) override;
    ReplyLink& replyLinkFor(const Item& replyTo) const;

    Node m_node;
};

} // namespace busbar::amqp
