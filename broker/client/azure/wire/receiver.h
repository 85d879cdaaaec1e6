#pragma once

#include "client/azure/wire/link.h"

#include <set>

namespace busbar::client::azure {

struct Delivery {
    quint32 id = 0;
    QUuid lockToken;
    Bytes message;
    bool isSettled = false;
};

/// Asks only for what its caller takes, so no message waits locked in a buffer.
/// Destroying it unlocks, without counting a delivery, whatever has not been settled.
class Receiver : public Link {
public:
    Receiver(std::shared_ptr<Session> session, const Terms& terms);
    ~Receiver() override;
    Q_DISABLE_COPY_MOVE(Receiver)

    /// The session that it holds, once attached, and when that lock first ends.
    const std::optional<QString>& sessionId() const { return m_sessionId; }
    Time sessionLockedUntil() const { return m_sessionLockedUntil; }

    /// Up to `count` messages, waiting up to `wait` for the first. One call at a time.
    Task<std::vector<Delivery>> take(int count, Duration wait);

    /// Ends when the peer has confirmed the outcome. Calls may overlap.
    Task<> settle(quint32 deliveryId, QByteArray state);

    // For replies, which are awaited by what they say.
    void addCredit(quint32 count);
    std::vector<Delivery> takeArrived() { return std::exchange(m_arrived, {}); }
    void settleAndForget(quint32 deliveryId, const QByteArray& state);
    using Link::expect;

    void onFlow(quint32 deliveryCount, quint32 credit) override;
    void onTransfer(amqp::Reader fields, const Bytes& payload) override;

private:
    void onTerms(const std::array<amqp::Item, 14>& attach) override;
    void sendDisposition(quint32 deliveryId, const QByteArray& state, bool isSettled);

    std::optional<QString> m_sessionId;
    Time m_sessionLockedUntil{};
    quint32 m_credit = 0;
    quint32 m_deliveryCount = 0;
    std::optional<Delivery> m_partial;
    QByteArray m_partialBytes;
    std::vector<Delivery> m_arrived;
    std::set<quint32> m_unsettled;
};

/// The terms that ask for one session or, without an id, for the next that becomes available within `wait`.
Link::Terms sessionTerms(const QString& source, const std::optional<QString>& sessionId, Duration wait);

} // namespace busbar::client::azure
