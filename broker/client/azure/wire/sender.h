#pragma once

#include "client/azure/wire/link.h"

#include <set>

namespace busbar::client::azure {

class Sender : public Link {
public:
    Sender(std::shared_ptr<Session> session, const QString& target);

    // Known once attached.
    qint64 maxMessageSize() const { return m_maxMessageSize; }
    qint64 maxBatchSize() const { return m_maxBatchSize; }

    /// Ends when the peer has accepted the message. Calls may overlap, and go out in the order they were made.
    Task<> send(QByteArray message, quint32 format = 0);

    void onFlow(quint32 deliveryCount, quint32 credit) override;

private:
    void onTerms(const std::array<amqp::Item, 14>& attach) override;
    Task<quint32> transfer(const QByteArray& message, quint32 format);

    qint64 m_maxMessageSize = 0;
    qint64 m_maxBatchSize = 0;
    quint32 m_credit = 0;
    quint32 m_deliveryCount = 0; ///< Also the next delivery's id, since a session has one sender.

    // A message's frames must not mix with another's.
    std::set<qint64> m_waiting;
    qint64 m_lastTicket = 0;
};

} // namespace busbar::client::azure
