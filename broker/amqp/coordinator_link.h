#pragma once

#include "amqp/links.h"

#include <QSet>

namespace busbar::amqp {

/// Declares and discharges transactions. Those still open when it ends are rolled back.
class CoordinatorLink final : public InboundLink {
public:
    using InboundLink::InboundLink;
    ~CoordinatorLink() override;
    Q_DISABLE_COPY_MOVE(CoordinatorLink)

    void open() override;

private:
    void onMessage(const Transfer& transfer) override;
    QByteArray discharge(const QByteArray& id, bool rollBack);

    QSet<QByteArray> m_open;
};

} // namespace busbar::amqp
