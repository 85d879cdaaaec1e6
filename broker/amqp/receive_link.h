#pragma once

#include "amqp/links.h"
#include "engine/receiver.h"
#include "model/address.h"

namespace busbar::amqp {

/// A receiver's link from a queue, subscription or dead-letter queue, or from one session of them.
class ReceiveLink final : public OutboundLink {
public:
    using OutboundLink::OutboundLink;
    ~ReceiveLink() override;
    Q_DISABLE_COPY_MOVE(ReceiveLink)

    void open() override;
    void authorize() const override;
    Answer onSettled(const QUuid& tag, const Item& deliveryState) override;
    void onSent() override;

private:
    std::optional<LinkInfo> details() const override;
    void onCredit(bool hasGrown) override;
    void stop() override;

    engine::ReceiverOptions requestedOptions() const;
    void acceptSession(const QString& sessionId, Time lockedUntil);
    void deliver(const engine::Delivery& delivery);
    void updatePause();
    void closeReceiver();

    Address m_source;
    std::optional<QString> m_sessionId;
    std::unique_ptr<engine::Receiver> m_receiver;
    QMetaObject::Connection m_crowding;
    bool m_waitsForPeer = false;
    int m_injectedDelays = 0;
};

} // namespace busbar::amqp
