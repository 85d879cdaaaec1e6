#include "amqp/management.h"

#include "amqp/client.h"
#include "engine/errors.h"
#include "model/amqp_errors.h"

namespace busbar::amqp {
namespace {

using engine::Delivery;
using Outcome = engine::Settlement::Outcome;

constexpr qint32 noContent = 204;

template <typename T, typename Convert>
std::vector<T> listOf(const Item& list, const Convert& convert)
{
    std::vector<T> values;
    for (Reader elements = list.elements(); !elements.atEnd();) {
        values.push_back(convert(elements.next()));
    }
    return values;
}

std::vector<qint64> sequenceNumbersOf(const Request& request)
{
    return listOf<qint64>(request.required("sequence-numbers"), [](const Item& item) { return item.toInteger(); });
}

std::vector<QUuid> lockTokensOf(const Request& request)
{
    return listOf<QUuid>(request.required("lock-tokens"), [](const Item& item) { return item.toUuid(); });
}

/// Go's SDK names no session, only the link that holds it.
std::optional<QString> sessionOf(const Request& request)
{
    if (const Item id = request.body.find("session-id"); !id.isNull()) {
        return id.toText();
    }
    return request.client.sessionOfLink(request.properties.find("associated-link-name").toText());
}

/// Another connection may hold the session by now, and its lock must not serve this one.
QString heldSessionOf(const Request& request)
{
    const std::optional<QString> id = sessionOf(request);
    if (!id || !request.client.holds(request.entity, *id)) {
        throw engine::sessionLockLost();
    }
    return *id;
}

Response messagesResponse(const std::vector<Delivery>& deliveries, bool peeked, bool withBodies)
{
    if (deliveries.empty()) {
        return {noContent};
    }
    return Response::withMap([&](Writer& writer) {
        writer.utf8("messages").list([&] {
            for (const Delivery& delivery : deliveries) {
                const Head head(delivery.encoded.head.view());
                Stamp stamp = delivery.stamp;
                if (peeked) { // Azure shows the sender's time to live here, not the effective one.
                    stamp.timeToLive = head.timeToLive().value_or(stamp.timeToLive);
                }
                Writer message;
                writeStampedHead(message, head, stamp);
                message.raw(withBodies ? delivery.encoded.body.view() : QByteArrayView());
                writer.map([&] {
                    writer.utf8("message").binary(message.view());
                    if (stamp.lock) {
                        writer.utf8("lock-token").uuid(stamp.lock->token);
                    }
                });
            }
        });
    });
}

Reply<std::vector<Delivery>> replyWithMessages(const Request& request, const Reply<Response>& reply, bool peeked)
{
    const bool withBodies = !request.body.find("omit-message-body").toBool();
    return {&request.client, [=](const Result<std::vector<Delivery>>& result) {
                try {
                    reply(messagesResponse(result.value(), peeked, withBodies));
                } catch (const Error& error) {
                    reply(error);
                }
            }};
}

void peekMessages(const Request& request, const Reply<Response>& reply)
{
    engine::Engine& engine = request.client.engine();
    if (const EntityDescription* entity = engine.find(request.entity); !entity || entity->kind != EntityKind::Topic) {
        engine.checkReceivable(request.entity);
    }
    engine.peek(request.entity, request.required("from-sequence-number").toInteger(),
                request.required("message-count").toInteger(), sessionOf(request),
                replyWithMessages(request, reply, true));
}

void receiveDeferred(const Request& request, const Reply<Response>& reply)
{
    const bool locks = request.body.find("receiver-settle-mode").toInteger(1) != 0;
    request.client.engine().receiveDeferred(request.entity, sequenceNumbersOf(request),
                                            locks ? engine::ReceiveMode::PeekLock
                                                  : engine::ReceiveMode::ReceiveAndDelete,
                                            sessionOf(request) ? std::optional(heldSessionOf(request)) : std::nullopt,
                                            replyWithMessages(request, reply, false), request.client.name());
}

Response renewLocks(const Request& request)
{
    std::vector<Time> ends;
    for (const QUuid& token : lockTokensOf(request)) {
        ends.push_back(request.client.engine().renewLock(request.entity, token));
    }
    return Response::withMap([&](Writer& writer) { writer.utf8("expirations").array(ends); });
}

Response scheduleMessages(const Request& request)
{
    const auto messages = listOf<EncodedMessage>(request.required("messages"), [&](const Item& entry) {
        return EncodedMessage::split(request.bytes.sliced(entry.find("message").bytes()));
    });
    if (messages.empty()) {
        return {noContent};
    }
    const auto via = request.transaction ? request.client.viaEntity(request.session, request.entity) : std::nullopt;
    const auto numbers =
        request.client.engine().send(request.entity, messages, request.transaction, via, request.client.name());
    return Response::withMap([&](Writer& writer) { writer.utf8("sequence-numbers").array(numbers); });
}

Response cancelScheduled(const Request& request)
{
    request.client.engine().cancelScheduled(request.entity, sequenceNumbersOf(request), request.transaction);
    return {};
}

Response updateDisposition(const Request& request)
{
    static const QHash<QString, Outcome> outcomes{{"completed", Outcome::Complete},
                                                  {"abandoned", Outcome::Abandon},
                                                  {"defered", Outcome::Defer},
                                                  {"suspended", Outcome::DeadLetter}};
    const QString status = request.required("disposition-status").toText().toLower();
    if (!outcomes.contains(status)) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not one of completed, abandoned, defered, suspended.").arg(status));
    }
    engine::Settlement settlement{outcomes[status], request.body.find("properties-to-modify").toProperties()};
    for (const auto& [key, name] : {std::pair{"deadletter-reason", deadLetterReasonProperty},
                                    std::pair{"deadletter-description", deadLetterDescriptionProperty}}) {
        if (const Item text = request.body.find(key); !text.isNull() && settlement.outcome == Outcome::DeadLetter) {
            setProperty(settlement.properties, name.toString(), text.toText());
        }
    }
    for (const QUuid& token : lockTokensOf(request)) {
        request.client.engine().settle(request.entity, token, settlement, request.transaction);
    }
    return {};
}

Response deleteMessages(const Request& request)
{
    constexpr qint64 maxCount = 4000;
    const qint64 count = request.required("message-count").toInteger();
    if (count < 1 || count > maxCount) {
        throw Error(ErrorKind::InvalidArgument, QString("One call deletes from 1 to %1 messages.").arg(maxCount));
    }
    engine::Engine& engine = request.client.engine();
    engine.checkReceivable(request.entity);
    const Item before = request.body.find("enqueued-time-utc");
    const qint64 deleted = engine.deleteMessages(request.entity, count, before.isNull() ? latestTime : before.toTime(),
                                                 sessionOf(request));
    Response response =
        Response::withMap([&](Writer& writer) { writer.utf8("message-count").int32(static_cast<qint32>(deleted)); });
    if (deleted == 0) {
        response.status = noContent;
        response.condition = conditionOf(ErrorKind::MessageNotFound).symbol;
    }
    return response;
}

Response renewSessionLock(const Request& request)
{
    const Time end = request.client.engine().renewSessionLock(request.entity, heldSessionOf(request));
    return Response::withMap([&](Writer& writer) { writer.utf8("expiration").timestamp(end); });
}

Response getSessionState(const Request& request)
{
    const auto state = request.client.engine().sessionState(request.entity, heldSessionOf(request));
    return Response::withMap(
        [&](Writer& writer) { writer.utf8("session-state").value(state ? Value(*state) : Value()); });
}

Response setSessionState(const Request& request)
{
    const Item state = request.body.find("session-state");
    request.client.engine().setSessionState(request.entity, heldSessionOf(request),
                                            state.isNull() ? std::nullopt : std::optional(state.bytes().toByteArray()),
                                            request.transaction);
    return {};
}

Response listSessions(const Request& request)
{
    const Item after = request.body.find("last-updated-time");
    const bool byStateChange = !after.isNull() && after.toTime() < latestTime - std::chrono::days(1);
    const qint64 skip = request.body.find("skip").toInteger(0);
    const QStringList ids =
        request.client.engine().sessionIds(request.entity, byStateChange ? std::optional(after.toTime()) : std::nullopt,
                                           skip, request.body.find("top").toInteger(100));
    if (ids.isEmpty()) {
        return {noContent};
    }
    return Response::withMap([&](Writer& writer) {
        writer.utf8("skip").int32(static_cast<qint32>(skip + ids.size())).utf8("sessions-ids").stringArray(ids);
    });
}

template <Response (*Answer)(const Request&)>
void atOnce(const Request& request, const Reply<Response>& reply)
{
    reply(Answer(request));
}

struct Operation {
    QByteArrayView name;
    Right right;
    void (*run)(const Request&, const Reply<Response>&);
    std::optional<FaultCall> faultCall;
};

constexpr std::array operations{
    Operation{"com.microsoft:peek-message", Right::Listen, peekMessages, FaultCall::Receive},
    Operation{"com.microsoft:receive-by-sequence-number", Right::Listen, receiveDeferred, FaultCall::Receive},
    Operation{"com.microsoft:renew-lock", Right::Listen, atOnce<renewLocks>, FaultCall::Settle},
    Operation{"com.microsoft:update-disposition", Right::Listen, atOnce<updateDisposition>, FaultCall::Settle},
    Operation{"com.microsoft:batch-delete-messages", Right::Listen, atOnce<deleteMessages>},
    Operation{"com.microsoft:schedule-message", Right::Send, atOnce<scheduleMessages>, FaultCall::Send},
    Operation{"com.microsoft:cancel-scheduled-message", Right::Send, atOnce<cancelScheduled>, FaultCall::Send},
    Operation{"com.microsoft:renew-session-lock", Right::Listen, atOnce<renewSessionLock>, FaultCall::Settle},
    Operation{"com.microsoft:get-session-state", Right::Listen, atOnce<getSessionState>},
    Operation{"com.microsoft:set-session-state", Right::Listen, atOnce<setSessionState>},
    Operation{"com.microsoft:get-message-sessions", Right::Listen, atOnce<listSessions>},
    Operation{"com.microsoft:add-rule", Right::Listen, atOnce<addRule>},
    Operation{"com.microsoft:remove-rule", Right::Listen, atOnce<removeRule>},
    Operation{"com.microsoft:enumerate-rules", Right::Listen, atOnce<enumerateRules>},
};

} // namespace

Item Request::required(QByteArrayView key) const
{
    const Item field = body.find(key);
    if (field.isNull()) {
        throw Error(ErrorKind::InvalidArgument, QString("The request lacks '%1'.").arg(QString::fromUtf8(key)));
    }
    return field;
}

void manage(const Request& request, const Reply<Response>& reply)
{
    const Item name = request.properties.find("operation");
    const auto* operation = std::ranges::find(operations, name.bytes(), &Operation::name);
    if (operation == operations.end()) {
        throw Error(ErrorKind::NotImplemented, QString("The operation '%1' is not supported.").arg(name.toText()));
    }
    request.client.tokens().requireAny(request.entity.path() + "/$management", operation->right);
    const Item token =
        operation->faultCall != FaultCall::Settle ? Item() : request.body.find("lock-tokens").elements().next();
    const Duration delay =
        operation->faultCall ? request.client.meetFaults(request.entity, *operation->faultCall,
                                                         token.isNull() ? std::nullopt : std::optional(token.toUuid()))
                             : Duration();
    Client& client = request.client;
    client.beginRequest();
    try {
        operation->run(request, {&client, [&client, delay, reply](const Result<Response>& result) {
                                     client.endRequest();
                                     client.engine().clock().after(delay, &client, [reply, result] { reply(result); });
                                 }});
    } catch (const Error&) {
        client.endRequest();
        throw;
    }
}

} // namespace busbar::amqp
