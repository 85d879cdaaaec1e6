#pragma once

#include "model/json.h"

namespace busbar {

enum class LinkRole : quint8 { Sender, Receiver, Management };
QStringList namesOf(LinkRole);

struct LinkInfo {
    QString name;
    LinkRole role = LinkRole::Sender; ///< The client's.
    Address entity;
    std::optional<QString> sessionId;
    bool receivesAndDeletes = false;
    qint64 credit = 0;   ///< How many more messages a receiver has asked for.
    qint64 messages = 0; ///< Transfers so far; a batch is one.
};
BUSBAR_DECLARE_JSON(LinkInfo);

/// An open AMQP connection.
struct ClientInfo {
    qint64 id = 0;
    QString name;      ///< As the trace and the sessions name it: its address and its SDK.
    QString address;   ///< `127.0.0.1:50312`
    QString transport; ///< `AMQP`, `AMQP over TLS`, `AMQP over WebSocket`
    QString product;   ///< What it says of itself, so untrusted text.
    Time connectedAt{};
    qint64 linkCount = 0;
    std::vector<LinkInfo> links; ///< At most 200, by entity.
};
BUSBAR_DECLARE_JSON(ClientInfo);

} // namespace busbar
