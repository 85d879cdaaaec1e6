#include "amqp/coordinator_link.h"

#include "amqp/client.h"
#include "model/amqp_states.h"

namespace busbar::amqp {

CoordinatorLink::~CoordinatorLink()
{
    for (const QByteArray& id : std::as_const(m_open)) {
        client().takeTransaction(id);
    }
}

void CoordinatorLink::open()
{
    constexpr qint64 maxCommandBytes = 4096;
    client().coordinate(session());
    acceptWithCredit({maxCommandBytes});
}

void CoordinatorLink::onMessage(const Transfer& transfer)
{
    const EncodedMessage message = EncodedMessage::split(transfer.message);
    const Item command = Reader(message.body.view()).next().undescribed();
    if (command.descriptor() == descriptor::Declare) {
        settle(transfer, state::declared(*m_open.insert(client().declare())));
        return;
    }
    if (command.descriptor() != descriptor::Discharge) {
        throw Error(ErrorKind::Malformed, "A coordinator takes only declare and discharge.");
    }
    const auto [id, fail] = command.elements().take<2>();
    settle(transfer, discharge(id.bytes().toByteArray(), fail.toBool()));
}

QByteArray CoordinatorLink::discharge(const QByteArray& id, bool rollBack)
{
    m_open.remove(id);
    const auto transaction = client().takeTransaction(id);
    if (!transaction) {
        return state::rejected(Error(ErrorKind::NotAllowed, "The transaction was never declared, or has ended."),
                               "amqp:transaction:unknown-id");
    }
    try {
        if (!rollBack) {
            transaction->work.commit();
            for (const Reply<>& reply : transaction->whenCommitted) {
                reply(Done{});
            }
        }
        return state::accepted();
    } catch (const Error& error) {
        return state::rejected(error, error.kind() == ErrorKind::Timeout ? QByteArrayView("amqp:transaction:timeout")
                                                                         : QByteArrayView("amqp:transaction:rollback"));
    }
}

} // namespace busbar::amqp
