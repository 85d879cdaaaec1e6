#include "http/rest/rest_api.h"

#include "engine/engine.h"
#include "http/azure_error.h"
#include "http/disturbance.h"
#include "http/rest/incoming.h"
#include "http/rest/outgoing.h"

namespace busbar::http {
namespace {

using engine::ReceiveMode;
using Outcome = engine::Settlement::Outcome;

constexpr qint64 largestBatch = 1024 * 1024; // Even where one message may be larger, as on Premium.
constexpr qint64 defaultWaitSeconds = 60;
constexpr qint64 longestWaitSeconds = 3600;

/// Waits for one message on behalf of an exchange, whose child it is.
class LongPoll final : public QObject {
public:
    LongPoll(engine::Engine& engine, Exchange& exchange, ReceiveMode mode) : QObject(&exchange), m_exchange(exchange)
    {
        const Request& request = exchange.request();
        const qint64 wait = std::min(request.number(u"timeout").value_or(defaultWaitSeconds), longestWaitSeconds);
        m_receiver = engine.openReceiver(request.entity(), {.mode = mode, .name = clientName(request, "REST")},
                                         {.delivered = [this](const engine::Delivery& delivery) { deliver(delivery); },
                                          .closed = [this](const Error& error) { m_exchange.fail(error); },
                                          .drained = [this] { m_exchange.respond({204}); }});
        m_receiver->setCredit(1);

        // Draining first takes a message that is already there, however short the wait.
        QTimer::singleShot(std::chrono::seconds(wait), Qt::PreciseTimer, this, [this] { m_receiver->drain(); });
    }

private:
    void deliver(const engine::Delivery& delivery)
    {
        m_exchange.attempt([&] { m_exchange.respond(rest::messageAnswer(m_exchange.request(), delivery.decoded())); });
    }

    Exchange& m_exchange;
    std::unique_ptr<engine::Receiver> m_receiver;
};

void sendMessages(engine::Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    std::vector<EncodedMessage> encoded;
    for (const Message& message : rest::readMessages(request)) {
        encoded.push_back(encode(message));
    }
    if (passFaults(engine, exchange, request.entity(), FaultCall::Send)) {
        engine.send(request.entity(), encoded, nullptr, {}, clientName(request, "REST"));
        exchange.respond({201});
    }
}

void receiveMessage(engine::Engine& engine, Exchange& exchange, ReceiveMode mode)
{
    exchange.request().require(Right::Listen);
    receiveAfterFaults(engine, exchange, exchange.request().entity(),
                       [&engine, &exchange, mode] { new LongPoll(engine, exchange, mode); });
}

/// Without an outcome it renews the lock.
void useLock(engine::Engine& engine, Exchange& exchange, std::optional<Outcome> outcome)
{
    const Request& request = exchange.request();
    request.require(Right::Listen);
    const QUuid token = QUuid::fromString(request.captures.value("lockToken"));
    if (!passFaults(engine, exchange, request.entity(), FaultCall::Settle, token)) {
        return;
    }
    if (outcome) {
        engine.settle(request.entity(), token, {*outcome});
    } else {
        engine.renewLock(request.entity(), token);
    }
    exchange.respond({});
}

/// Azure documents two statuses here that differ from its other APIs'.
Response restRefusal(const Request& request, const Error& error)
{
    switch (error.kind()) {
    case ErrorKind::EntityNotFound:
        return azureError(410, request, error.message());
    case ErrorKind::MessageTooLarge:
        return azureError(403, request, error.message());
    default:
        return azureRefusal(request, error);
    }
}

} // namespace

Api restApi(engine::Engine& engine)
{
    const auto sendLimit = [&engine](const Request& request) {
        request.require(Right::Send);
        const qint64 limit = engine.sendLimit(request.entity());
        return rest::isBatch(request) ? std::min(limit, largestBatch) : limit;
    };
    const auto send = [&engine](Exchange& exchange) { sendMessages(engine, exchange); };
    const auto receive = [&engine](ReceiveMode mode) {
        return [&engine, mode](Exchange& exchange) { receiveMessage(engine, exchange, mode); };
    };
    const auto settle = [&engine](std::optional<Outcome> outcome) {
        return [&engine, outcome](Exchange& exchange) { useLock(engine, exchange, outcome); };
    };

    const QString messages = "{entity...}/messages";
    const QString locked = messages + "/{id}/{lockToken:uuid}";
    return {Credentials::Token,
            restRefusal,
            {
                {"POST", messages, send, sendLimit},
                {"POST", messages + "/head", receive(ReceiveMode::PeekLock)},
                {"DELETE", messages + "/head", receive(ReceiveMode::ReceiveAndDelete)},
                {"DELETE", locked, settle(Outcome::Complete)},
                {"PUT", locked, settle(Outcome::Abandon)},
                {"POST", locked, settle(std::nullopt)},
            }};
}

} // namespace busbar::http
