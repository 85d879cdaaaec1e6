#pragma once

#include "client/azure/wire/connection.h"

namespace busbar::client::azure {

class Link;

/// An AMQP session. Each sender, receiver or request channel has its own, so that one's end never touches another.
class Session {
public:
    explicit Session(std::shared_ptr<Connection> connection);
    ~Session();
    Q_DISABLE_COPY_MOVE(Session)

    Connection& connection() const { return *m_connection; }
    std::optional<Error> failure() const { return m_failure ? m_failure : m_connection->failure(); }

    template <typename Fields>
    void frame(amqp::descriptor::Code code, const Fields& writeFields, QByteArrayView payload = {})
    {
        if (!m_failure) {
            m_connection->frame(m_channel, code, writeFields, payload);
        }
    }

    quint32 add(Link& link); ///< Its handle.
    void remove(quint32 handle) { m_links.erase(handle); }
    void onFrame(const amqp::Frame& frame);

    void sendFlow(quint32 handle, quint32 deliveryCount, quint32 credit, bool drain);

    bool canTransfer() const { return m_peerWindow > 0 && m_connection->hasRoom(); }
    void countTransfer();

private:
    void onAttach(const amqp::Item& attach);
    void onFlow(const amqp::Item& flow);
    void onDisposition(const amqp::Item& disposition);
    Link* linkAt(const amqp::Item& peerHandle) const;

    std::shared_ptr<Connection> m_connection;
    quint16 m_channel;
    std::optional<Error> m_failure;

    std::map<quint32, Link*> m_links;
    std::map<quint32, quint32> m_ourHandle; ///< By the peer's.
    quint32 m_nextHandle = 0;

    quint32 m_nextIncomingId = 0;
    quint32 m_nextOutgoingId = 0;
    quint32 m_peerWindow = 0;
};

} // namespace busbar::client::azure
