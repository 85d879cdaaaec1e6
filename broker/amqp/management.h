#pragma once

#include "model/address.h"
#include "model/amqp_writer.h"
#include "model/bytes.h"
#include "model/result.h"

namespace busbar::engine {
class Transaction;
}

/// The operations of an entity's `$management` node.
namespace busbar::amqp {

class Client;
class Session;

/// Valid during the call only.
struct Request {
    Client& client;
    const Session& session;
    Address entity;
    Bytes bytes; ///< What the items view.
    Item properties;
    Item body;
    engine::Transaction* transaction;

    /// A field of the body. Throws Error if it is absent or null.
    Item required(QByteArrayView key) const;
};

struct Response {
    qint32 status = 200;
    QByteArray body; ///< An encoded map, or nothing.
    QByteArrayView condition;

    /// `writeEntries` is given the writer, inside the map.
    template <typename Entries>
    static Response withMap(const Entries& writeEntries)
    {
        Writer writer;
        return {200, writer.map([&] { writeEntries(writer); }).take()};
    }
};

/// Replies, at once or later, or throws Error.
void manage(const Request& request, const Reply<Response>& reply);

// In management_rules.cpp
Response addRule(const Request& request);
Response removeRule(const Request& request);
Response enumerateRules(const Request& request);

} // namespace busbar::amqp
