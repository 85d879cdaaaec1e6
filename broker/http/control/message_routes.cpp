#include "http/control/json_exchange.h"
#include "http/control/receiving.h"
#include "http/control/routes.h"

#include <QTimer>

#include <set>

namespace busbar::http::control {
namespace {

using engine::Engine;
using Outcome = engine::Settlement::Outcome;

constexpr qint64 mostMessagesAtOnce = 250;
constexpr Duration longestWait = std::chrono::hours(24);
constexpr Duration shortestSessionWait{100}; ///< Even a free session is granted only in a later turn.
constexpr qint64 purgeSlice = 500;

/// JSON takes more room than the messages in it, which the engine measures exactly.
qint64 sendBodyLimit(const Engine& engine, const Request& request)
{
    return 2 * engine.sendLimit(permittedEntity(request, Right::Send)) + 16 * 1024 * 1024;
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
            const std::vector<qint64> sequenceNumbers = engine.send(target, messages);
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
    withBody<ReceiveRequest>(exchange, readReceiveRequest, [&, source](const ReceiveRequest& request) {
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

Response countResponse(qint64 count)
{
    return jsonResponse({{"count", count}});
}

/// One slice at a time, each on disk before the next, so that other clients are served in between.
void purgeInSlices(Engine& engine, Exchange& exchange, const Address& source, Time before, qint64 total)
{
    const qint64 deleted = engine.deleteMessages(source, purgeSlice, before, std::nullopt);
    if (deleted == 0) {
        exchange.respond(countResponse(total));
        return;
    }
    const Reply<> next = continueWith<Done>(exchange, [&engine, &exchange, source, before, total, deleted](Done) {
        purgeInSlices(engine, exchange, source, before, total + deleted);
    });
    QTimer::singleShot(0, &exchange, [&engine, next] { engine.whenDurable(next); });
}

void purgeMessages(Engine& engine, Exchange& exchange)
{
    const Address source = permittedEntity(exchange.request(), Right::Listen);
    if (engine.info(source).description.kind == EntityKind::Topic) {
        throw Error(ErrorKind::NotAllowed, QString("'%1' is a topic. Purge its subscriptions.").arg(source.name));
    }
    purgeInSlices(engine, exchange, source, engine.clock().wall(), 0);
}

/// Without a value: all of them.
using Selection = std::optional<std::vector<qint64>>;

Selection readSelection(const Json& body)
{
    JsonFields fields(body);
    const bool all = fields.optional<bool>("all").value_or(false);
    const std::vector<qint64> sequenceNumbers = fields.list<qint64>("sequenceNumbers");
    fields.refuseOthers();
    if (all == (fields.find("sequenceNumbers") != nullptr)) {
        throw Error(ErrorKind::InvalidArgument, R"(Give either "sequenceNumbers" or "all": true.)");
    }
    return all ? Selection() : sequenceNumbers;
}

/// It bypasses a topic's rules, so Send and Listen are not enough.
void resubmitMessages(Engine& engine, Exchange& exchange)
{
    const Address source = exchange.request().entity();
    exchange.request().grant.require(source.entity().path(), Right::Manage);
    withBody<Selection>(exchange, readSelection, [&, source](const Selection& selection) {
        if (!selection) {
            engine.resubmitAll(source, exchange.reply<qint64>(countResponse));
            return;
        }
        const std::set<qint64> distinct(selection->begin(), selection->end());
        engine.resubmit(source, {distinct.begin(), distinct.end()});
        exchange.respond(countResponse(std::ssize(distinct)));
    });
}

void getTraffic(Engine& engine, Exchange& exchange)
{
    respondWith(exchange, [records = engine.traffic(permittedEntity(exchange.request(), Right::Listen))] {
        return Json{{"traffic", listToJson(records)}};
    });
}

} // namespace

std::vector<Route> messageRoutes(Engine& engine)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    const auto receiving = std::make_shared<Receiving>(engine);
    const auto settleAs = [&](Outcome outcome) {
        return [receiving, outcome](Exchange& exchange) { settleMessages(*receiving, exchange, outcome); };
    };
    return {
        {"POST", "send/{entity...}", on(sendMessages), std::bind_front(sendBodyLimit, std::cref(engine))},
        {"GET", "peek/{entity...}", on(peekMessages)},
        {"POST", "receive/{entity...}", [receiving](Exchange& exchange) { receiveMessages(*receiving, exchange); }},
        {"POST", "complete/{entity...}", settleAs(Outcome::Complete)},
        {"POST", "release/{entity...}", settleAs(Outcome::Release)},
        {"POST", "purge/{entity...}", on(purgeMessages)},
        {"POST", "resubmit/{entity...}", on(resubmitMessages)},
        {"GET", "traffic/{entity...}", on(getTraffic)},
    };
}

} // namespace busbar::http::control
