#include "http/control/json_exchange.h"
#include "http/control/receiving.h"
#include "http/control/routes.h"

namespace busbar::http::control {
namespace {

using engine::Engine;
using Outcome = engine::Settlement::Outcome;

constexpr qint64 mostMessagesAtOnce = 250;
constexpr Duration longestWait = std::chrono::hours(24);
constexpr Duration shortestSessionWait{100}; ///< Even a free session is granted only in a later turn.

/// For the trace and the list of sessions.
QString clientName(const Request& request)
{
    return request.peer + " (control API)";
}

std::vector<EncodedMessage> readMessagesToSend(const Json& body)
{
    std::vector<EncodedMessage> encoded;
    std::ranges::transform(listUnder<Message>("messages")(body), std::back_inserter(encoded),
                           [](const Message& message) { return encode(message); });
    return encoded;
}

void sendMessages(Engine& engine, Exchange& exchange)
{
    const Address target = permittedEntity(exchange.request(), Right::Send);
    withBody<std::vector<EncodedMessage>>(
        exchange, readMessagesToSend, [&, target](const std::vector<EncodedMessage>& messages) {
            const qint64 unmatchedBefore = engine.info(target).counts.unmatched;
            const std::vector<qint64> sequenceNumbers =
                engine.send(target, messages, nullptr, {}, clientName(exchange.request()));
            const EntityInfo after = engine.info(target);
            const qint64 unmatched = after.counts.unmatched - unmatchedBefore;
            const bool drops = after.description.settings.unmatchedMessages == UnmatchedPolicy::Drop;
            exchange.respond(jsonResponse({{"sequenceNumbers", sequenceNumbers},
                                           {"unmatched", unmatched},
                                           {"dropped", drops ? unmatched : 0},
                                           {"duplicates", std::ranges::count(sequenceNumbers, 0)}}));
        });
}

void peekMessages(Engine& engine, Exchange& exchange)
{
    const Request& request = exchange.request();
    engine.peek(permittedEntity(request, Right::Listen), request.number(u"from").value_or(0),
                request.number(u"count").value_or(mostMessagesAtOnce), request.parameter(u"sessionId"),
                continueWith<std::vector<engine::Delivery>>(
                    exchange, [&](const auto& deliveries) { respondWithMessages(exchange, deliveries); }));
}

ReceiveRequest readReceiveRequest(const Json& body)
{
    using Session = engine::ReceiverOptions::Session;

    JsonFields fields(body);
    const qint64 count = fields.optional<qint64>("count").value_or(1);
    const Duration wait = fields.optional<Duration>("wait").value_or(Duration::zero());
    const std::optional<QString> sessionId = fields.optional<QString>("sessionId");
    const bool nextSession = fields.optional<bool>("nextSession").value_or(false);
    fields.refuseOthers();
    if (count < 1) {
        throw Error(ErrorKind::InvalidArgument, "count must be at least 1.");
    }
    if (wait < Duration::zero() || wait > longestWait) {
        throw Error(ErrorKind::InvalidArgument, QString("wait must be from 0 to %1.").arg(formatDuration(longestWait)));
    }
    if (sessionId && nextSession) {
        throw Error(ErrorKind::InvalidArgument, "Give sessionId or nextSession, not both.");
    }
    ReceiveRequest request{static_cast<quint32>(std::min(count, mostMessagesAtOnce)), wait};
    if (sessionId || nextSession) {
        request.options.session = sessionId ? Session::Named : Session::NextAvailable;
        request.options.sessionId = sessionId.value_or(QString());
        request.options.sessionWait = std::max(wait, shortestSessionWait);
    }
    return request;
}

void receiveMessages(Receiving& receiving, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    withBody<ReceiveRequest>(exchange, readReceiveRequest, [&, source](ReceiveRequest request) {
        request.options.name = clientName(exchange.request());
        receiving.receive(exchange, source, request);
    });
}

std::vector<QUuid> readLockTokens(const Json& body)
{
    std::vector<QUuid> tokens;
    for (const QString& text : listUnder<QString>("lockTokens")(body)) {
        tokens.push_back(std::get<QUuid>(parseValue("guid", text)));
    }
    return tokens;
}

void settleMessages(Receiving& receiving, Exchange& exchange, Outcome outcome)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    withBody<std::vector<QUuid>>(exchange, readLockTokens, [&, source, outcome](const std::vector<QUuid>& tokens) {
        receiving.settle(source, tokens, outcome);
        respondDone(exchange);
    });
}

void getTraffic(Engine& engine, Exchange& exchange)
{
    respondWithList(exchange, "traffic", engine.traffic(permittedEntity(exchange.request(), Right::Listen)));
}

} // namespace

/// JSON takes more room than the messages in it, which the engine measures exactly.
qint64 messagesBodyLimit(const Engine& engine, Right right, const Request& request)
{
    const EntityDescription* owner = engine.find(permittedEntity(request, right).topic());
    return (owner ? 2 * 1024 * owner->settings.maxMessageSizeInKilobytes : 0) + 16 * 1024 * 1024;
}

std::vector<Route> messageRoutes(Engine& engine)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    const auto receiving = std::make_shared<Receiving>(engine);
    const auto settleAs = [&](Outcome outcome) {
        return [receiving, outcome](Exchange& exchange) { settleMessages(*receiving, exchange, outcome); };
    };
    return {
        {"POST", "send/{entity...}", on(sendMessages),
         std::bind_front(messagesBodyLimit, std::cref(engine), Right::Send)},
        {"GET", "peek/{entity...}", on(peekMessages)},
        {"POST", "receive/{entity...}", [receiving](Exchange& exchange) { receiveMessages(*receiving, exchange); }},
        {"POST", "complete/{entity...}", settleAs(Outcome::Complete)},
        {"POST", "release/{entity...}", settleAs(Outcome::Release)},
        {"GET", "traffic/{entity...}", on(getTraffic)},
    };
}

} // namespace busbar::http::control
