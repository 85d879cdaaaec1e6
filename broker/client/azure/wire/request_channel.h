#pragma once

#include "client/azure/wire/receiver.h"
#include "client/azure/wire/sender.h"
#include "model/message_codec.h"

namespace busbar::client::azure {

struct Request {
    Properties properties; ///< With the `operation`.
    QByteArray body;       ///< One encoded value.
};

struct Response {
    Bytes message;
    amqp::Item body; ///< Views `message`. Null if there was nothing to return.
};

/// The two links over which `$cbs` or an entity's `$management` is asked.
class RequestChannel {
public:
    RequestChannel(const std::shared_ptr<Connection>& connection, const QString& node);

    Task<> attached();
    std::optional<Error> failure() const { return m_sender.failure() ? m_sender.failure() : m_receiver.failure(); }

    /// Calls may overlap. Throws the error that the reply states.
    Task<Response> ask(Request request);

private:
    RequestChannel(const std::shared_ptr<Session>& session, const QString& node);
    bool hasReply(const QString& id);

    Sender m_sender;
    Receiver m_receiver;
    qint64 m_lastId = 0;
    std::map<QString, EncodedMessage> m_replies;
};

} // namespace busbar::client::azure
