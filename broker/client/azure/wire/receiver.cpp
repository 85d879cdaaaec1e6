#include "client/azure/wire/receiver.h"

#include "model/amqp_states.h"

namespace busbar::client::azure {
namespace {

constexpr QByteArrayView sessionFilter = "com.microsoft:session-filter";

/// Above Premium's 100 MB, and above a page of peeked messages.
constexpr qsizetype largestDelivery = 256 << 20;

} // namespace

using namespace amqp;

Receiver::Receiver(std::shared_ptr<Session> session, const Terms& terms) : Link(std::move(session), true, terms) {}

Receiver::~Receiver()
{
    for (const quint32 id : m_unsettled) {
        sendDisposition(id, state::released(), true);
    }
}

Task<std::vector<Delivery>> Receiver::take(int count, Duration wait)
{
    addCredit(static_cast<quint32>(count));
    co_await waitFor([&] { return !m_arrived.empty(); }, wait);
    if (m_credit > 0) {
        session().sendFlow(handle(), m_deliveryCount, m_credit, true);
    }
    co_await expect([&] { return m_credit == 0; });
    co_return takeArrived();
}

Task<> Receiver::settle(quint32 deliveryId, QByteArray state)
{
    m_unsettled.erase(deliveryId);
    listenForOutcome(deliveryId);
    sendDisposition(deliveryId, state, false);
    co_await outcome(deliveryId);
}

void Receiver::addCredit(quint32 count)
{
    m_credit += count;
    session().sendFlow(handle(), m_deliveryCount, m_credit, false);
}

void Receiver::settleAndForget(quint32 deliveryId, const QByteArray& state)
{
    m_unsettled.erase(deliveryId);
    sendDisposition(deliveryId, state, true);
}

/// A drained sender uses up the credit by advancing its count.
void Receiver::onFlow(quint32 deliveryCount, quint32)
{
    if (!m_partial) {
        m_credit = remaining(m_deliveryCount, m_credit, deliveryCount);
        m_deliveryCount = deliveryCount;
    }
}

void Receiver::onTransfer(Reader fields, const Bytes& payload)
{
    const auto [id, tag, format, settled, more, settleMode, deliveryState, resume, aborted] = fields.take<9>();
    if (!m_partial) {
        m_partial = {serial(id), lockTokenOf(tag.bytes())};
    }
    m_partial->isSettled = m_partial->isSettled || settled.toBool();
    m_partialBytes += payload.view();
    if (m_partialBytes.size() > largestDelivery) {
        throw Error(ErrorKind::MessageTooLarge, "The namespace sent more than 256 MB in one message.");
    }
    if (more.toBool() && !aborted.toBool()) {
        return;
    }

    Delivery delivery = *std::exchange(m_partial, std::nullopt);
    delivery.message = std::exchange(m_partialBytes, {});
    m_credit = remaining(0, m_credit, 1);
    ++m_deliveryCount;
    if (aborted.toBool()) {
        return;
    }
    if (!delivery.isSettled) {
        m_unsettled.insert(delivery.id);
    }
    m_arrived.push_back(std::move(delivery));
}

void Receiver::onTerms(const std::array<Item, 14>& attach)
{
    m_deliveryCount = serial(attach[9]);
    if (const Item id = attach[5].elements().take<8>()[7].find(sessionFilter); !id.isNull()) {
        m_sessionId = id.toText();
        const Ticks sinceYearOne(attach[13].find("com.microsoft:locked-until-utc").toInteger(0));
        m_sessionLockedUntil = earliestTime + std::chrono::duration_cast<Duration>(sinceYearOne);
    }
}

void Receiver::sendDisposition(quint32 deliveryId, const QByteArray& state, bool isSettled)
{
    if (!failure()) {
        session().frame(descriptor::Disposition, [&](Writer& writer) {
            writer.boolean(true).uint32(deliveryId).uint32(deliveryId).boolean(isSettled).encoded(state);
        });
    }
}

Link::Terms sessionTerms(const QString& source, const std::optional<QString>& sessionId, Duration wait)
{
    Writer filter;
    filter.map([&] { filter.symbol(sessionFilter).stringOrNull(sessionId); });
    Writer properties;
    properties.map([&] { properties.symbol("com.microsoft:timeout").uint32(static_cast<quint32>(wait.count())); });
    return {.source = source, .sourceFilter = filter.take(), .properties = properties.take()};
}

} // namespace busbar::client::azure
