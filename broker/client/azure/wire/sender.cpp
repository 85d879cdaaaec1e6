#include "client/azure/wire/sender.h"

#include <QScopeGuard>

namespace busbar::client::azure {

using namespace amqp;

Sender::Sender(std::shared_ptr<Session> session, const QString& target)
    : Link(std::move(session), false, {.target = target})
{
}

Task<> Sender::send(QByteArray message, quint32 format)
{
    const quint32 id = co_await transfer(message, format);
    const QByteArray state = co_await outcome(id);
    if (Reader(state).next().descriptor() != descriptor::Accepted) {
        throw Error(ErrorKind::Internal, "The namespace did not accept the message, and gave no reason.");
    }
}

Task<quint32> Sender::transfer(const QByteArray& message, quint32 format)
{
    const qint64 ticket = ++m_lastTicket;
    m_waiting.insert(ticket);
    const auto leave = qScopeGuard([this, ticket] {
        m_waiting.erase(ticket);
        session().connection().wake();
    });
    co_await expect([&] { return *m_waiting.begin() == ticket && m_credit > 0 && session().canTransfer(); });
    --m_credit;
    const quint32 id = m_deliveryCount++;
    listenForOutcome(id);

    for (QByteArrayView rest = message;;) {
        const QByteArrayView part = rest.first(std::min(rest.size(), session().connection().maxPayload()));
        rest = rest.sliced(part.size());
        const auto writeFields = [&](Writer& writer) {
            writer.uint32(handle()).uint32(id).binary(QByteArray::number(id)).uint32(format);
            writer.boolean(false).boolean(!rest.isEmpty());
        };
        session().frame(descriptor::Transfer, writeFields, part);
        session().countTransfer();
        if (rest.isEmpty()) {
            co_return id;
        }
        co_await expect([&] { return session().canTransfer(); });
    }
}

void Sender::onFlow(quint32 deliveryCount, quint32 credit)
{
    m_credit = remaining(deliveryCount, credit, m_deliveryCount);
}

void Sender::onTerms(const std::array<Item, 14>& attach)
{
    const qint64 stated = attach[10].toInteger(0);
    m_maxMessageSize = stated > 0 ? stated : std::numeric_limits<qint64>::max();
    m_maxBatchSize =
        attach[13].find("com.microsoft:max-message-batch-size").toInteger(std::min<qint64>(m_maxMessageSize, 1 << 20));
}

} // namespace busbar::client::azure
