#pragma once

#include "client/azure/wire/request_channel.h"
#include "model/address.h"

namespace busbar::client::azure {

/// Hands out attached links, on a connection that it opens when there is none or the last has failed. It puts a token
/// for each path before its first link, and again before the token expires.
class Links : public QObject {
public:
    explicit Links(Route& route);

    /// These two are kept for the next caller.
    Task<std::shared_ptr<Sender>> sender(Address target);
    Task<std::shared_ptr<RequestChannel>> management(Address entity);

    Task<std::shared_ptr<Receiver>> receiver(Address source);

    /// Locks that session or, without an id, the next available; null if none became so within `wait`.
    Task<std::shared_ptr<Receiver>> sessionReceiver(Address source, std::optional<QString> sessionId, Duration wait);

    /// Shows that the namespace can be reached over AMQP. Needs no right.
    Task<> connect();

private:
    /// A connection, and what is good for that connection only.
    struct Line {
        std::shared_ptr<Connection> connection;
        std::shared_ptr<RequestChannel> cbs;
        std::map<QString, QString> tokens; ///< By path.
        std::map<QString, std::shared_ptr<Sender>> senders;
        std::map<QString, std::shared_ptr<RequestChannel>> management;
    };

    Task<std::shared_ptr<Line>> open();
    Task<std::shared_ptr<Line>> authorized(QString path);
    Task<> putToken(Line& line, const QString& path);
    Task<> renewTokens(std::shared_ptr<Line> line);

    Route& m_route;
    std::shared_ptr<Line> m_line;
    QTimer m_renewal;
    Tasks m_tasks;
};

/// As the SDKs spell it: `orders/Subscriptions/billing/$DeadLetterQueue`.
QString linkPath(const Address& address);

} // namespace busbar::client::azure
