#include "amqp/receive_link.h"

#include "amqp/client.h"
#include "engine/errors.h"
#include "model/amqp_states.h"

namespace busbar::amqp {
namespace {

using Outcome = engine::Settlement::Outcome;

constexpr QByteArrayView sessionFilter = "com.microsoft:session-filter";
constexpr qint64 settledMode = 1;
constexpr qint64 largestDelivery = 101 << 20;

struct Verdict {
    engine::Settlement settlement;
    QByteArray answer; ///< SDKs expect their own kind of outcome back, without an error in it.
};

Verdict readOutcome(const Item& outcome)
{
    switch (outcome.descriptor().value_or(0)) {
    case descriptor::Accepted:
        return {{Outcome::Complete}, state::accepted()};
    case descriptor::Modified: {
        const auto [failed, undeliverableHere, properties] = outcome.elements().take<3>();
        return {{undeliverableHere.toBool() ? Outcome::Defer : Outcome::Abandon, properties.toProperties()},
                state::modified()};
    }
    case descriptor::Rejected: {
        const auto [condition, description, info] = outcome.elements().next().elements().take<3>();
        Properties properties = info.toProperties();
        std::erase_if(properties, [](const Property& property) {
            return isDeadLetterProperty(property.name) && std::holds_alternative<Null>(property.value);
        });
        return {{Outcome::DeadLetter, std::move(properties)}, state::rejected({})};
    }
    default:
        return {{Outcome::Release}, state::released()};
    }
}

} // namespace

ReceiveLink::~ReceiveLink()
{
    closeReceiver();
}

void ReceiveLink::open()
{
    m_source = Address::parse(attach().sourceAddress());
    authorize();
    client().engine().checkReceivable(m_source);
    if (const auto via = client().viaEntity(session(), m_source); via && via->topic() != m_source.topic()) {
        throw engine::spansEntities();
    }
    const engine::ReceiverOptions options = requestedOptions();
    m_receiver = client().engine().openReceiver(
        m_source, options,
        {
            [this](const engine::Delivery& delivery) { deliver(delivery); },
            [this](const Error& error) { fail(error); },
            [this] { finishDrain(); },
            [this](const QString& sessionId, Time lockedUntil) { acceptSession(sessionId, lockedUntil); },
        });
    m_crowding = connect(&session().outbox(), &Outbox::crowdingChanged, this, &ReceiveLink::updatePause);
    updatePause();
    if (options.session == engine::ReceiverOptions::Session::None) {
        accept({largestDelivery});
    }
}

void ReceiveLink::authorize() const
{
    client().tokens().requireAny(m_source.path(), Right::Listen);
}

OutboundLink::Answer ReceiveLink::onSettled(const QUuid& tag, const Item& deliveryState)
{
    try {
        const auto [transactionId, outcome] = state::parse(deliveryState);
        const Verdict verdict = readOutcome(outcome);
        // SDKs release what they have prefetched by themselves, which is no call of the program's.
        const Duration delay = verdict.settlement.outcome == Outcome::Release
                                   ? Duration()
                                   : client().meetFaults(m_source, FaultCall::Settle, tag);
        client().engine().settle(m_source, tag, verdict.settlement,
                                 client().transaction(transactionId, deliveryState.encoded().size()));
        return {state::within(transactionId, verdict.answer), delay};
    } catch (const Error& error) {
        return {state::rejected(error)};
    }
}

void ReceiveLink::onSent()
{
    m_waitsForPeer = false;
    updatePause();
}

std::optional<LinkInfo> ReceiveLink::details() const
{
    return LinkInfo{
        {},       LinkRole::Receiver, m_source, m_sessionId, attach().senderSettleMode.toInteger(0) == settledMode,
        credit(), transferCount()};
}

void ReceiveLink::onCredit(bool hasGrown)
{
    try {
        if (const Duration delay = hasGrown ? client().meetFaults(m_source, FaultCall::Receive) : Duration();
            delay > Duration(0)) {
            ++m_injectedDelays;
            updatePause();
            client().engine().clock().after(delay, this, [this] {
                --m_injectedDelays;
                updatePause();
            });
        }
    } catch (const Error& error) {
        fail(error);
        return;
    }
    m_receiver->setCredit(credit());
    if (isDraining()) {
        m_receiver->drain();
    }
}

void ReceiveLink::stop()
{
    OutboundLink::stop();
    closeReceiver();
}

engine::ReceiverOptions ReceiveLink::requestedOptions() const
{
    using Wanted = engine::ReceiverOptions::Session;
    engine::ReceiverOptions options{.name = client().name()};
    if (attach().senderSettleMode.toInteger(0) == settledMode) {
        options.mode = engine::ReceiveMode::ReceiveAndDelete;
    }
    const Item filter = attach().sourceFilter();
    if (filter.contains("com.microsoft:non-exclusive-session-filter")) {
        throw Error(ErrorKind::NotImplemented, "Non-exclusive session receivers are not supported.");
    }
    if (filter.contains(sessionFilter)) {
        const Item id = filter.find(sessionFilter);
        options.session = id.isNull() ? Wanted::NextAvailable : Wanted::Named;
        options.sessionId = id.toText();
        const Duration wait(attach().properties.find("com.microsoft:timeout").toInteger(options.sessionWait.count()));
        options.sessionWait = std::clamp(wait, Duration(0), never);
    }
    return options;
}

void ReceiveLink::acceptSession(const QString& sessionId, Time lockedUntil)
{
    m_sessionId = sessionId;
    client().hold(attach().name.toText(), m_source, sessionId);

    Writer filter;
    filter.map([&] {
        filter.symbol(sessionFilter);
        // Go's SDK describes the id and reads it only so; the others read it only bare.
        if (const Item asked = attach().sourceFilter().find(sessionFilter); asked.isDescribed()) {
            filter.number<quint8>(0).raw(asked.descriptorItem().encoded());
        }
        filter.string(sessionId);
    });
    Writer properties;
    properties.map(
        [&] { properties.symbol("com.microsoft:locked-until-utc").int64(Ticks(lockedUntil - earliestTime).count()); });
    accept({largestDelivery, filter.take(), properties.take()});
}

void ReceiveLink::deliver(const engine::Delivery& delivery)
{
    const Head head(delivery.encoded.head.view());
    Stamp stamp = delivery.stamp;
    if (head.scheduledEnqueueTime() > Time()) { // As Azure does, although it has long been active.
        stamp.state = MessageState::Scheduled;
    }
    Writer stamped;
    stamped.reserve(delivery.encoded.head.size() + 128);
    writeStampedHead(stamped, head, stamp);

    const QUuid tag = stamp.lock ? stamp.lock->token : QUuid();
    if (!send(tag, !stamp.lock, stamped.take(), delivery.encoded.body)) {
        m_waitsForPeer = true;
        updatePause();
    }
}

void ReceiveLink::updatePause()
{
    if (m_receiver) {
        m_receiver->setPaused(m_waitsForPeer || m_injectedDelays > 0 || session().outbox().isCrowded());
    }
}

void ReceiveLink::closeReceiver()
{
    disconnect(m_crowding);
    m_receiver.reset();
    if (const auto sessionId = std::exchange(m_sessionId, std::nullopt)) {
        client().release(attach().name.toText(), m_source, *sessionId);
    }
}

} // namespace busbar::amqp
