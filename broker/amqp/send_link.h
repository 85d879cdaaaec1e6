#pragma once

#include "amqp/links.h"
#include "model/address.h"

namespace busbar::amqp {

/// A sender's link to a queue or topic.
class SendLink final : public InboundLink {
public:
    using InboundLink::InboundLink;

    void open() override;
    void authorize() const override;

private:
    std::optional<LinkInfo> details() const override;
    void onMessage(const Transfer& transfer) override;

    Address m_target;
    std::optional<Address> m_via; ///< When the link is attached to one entity and names another as its destination.
};

} // namespace busbar::amqp
