#include "client/control_namespace.h"

#include "client/control_calls.h"

namespace busbar::client {
namespace {

NamespaceInfo readInfo(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<QString>("version"), fields.required<QString>("connectionString"),
            fields.required<ClockState>("clock").offset};
}

Keys readKeysAnswer(const Json& json)
{
    const auto text = [&](const char* key) { return JsonFields(json).required<QString>(key); };
    return {text("policy"),
            text("primaryKey"),
            text("secondaryKey"),
            text("primaryConnectionString"),
            text("secondaryConnectionString"),
            text("tlsConnectionString"),
            text("certificatePath"),
            text("certificatePem")};
}

SendReport readSendReport(const Json& json)
{
    JsonFields fields(json);
    return {fields.list<qint64>("sequenceNumbers"), fields.required<qint64>("unmatched"),
            fields.required<qint64>("dropped"), fields.required<qint64>("duplicates")};
}

Changes readChanges(const Json& json)
{
    JsonFields fields(json);
    return {fields.list<EntityInfo>("entities"), fields.list<Address>("removed")};
}

Call receiveCall(const Address& source, int count, Duration wait, Json body)
{
    body["count"] = count;
    body["wait"] = toJson(wait);
    Call call{"POST", routeTo("receive", source), fixedBody(body)};
    call.patience += std::max(wait, Duration::zero());
    return call;
}

Call settleCall(const QString& route, const Address& source, const std::vector<QUuid>& lockTokens)
{
    std::vector<QString> tokens;
    std::ranges::transform(lockTokens, std::back_inserter(tokens),
                           [](const QUuid& token) { return token.toString(QUuid::WithoutBraces); });
    return {"POST", routeTo(route, source), listBody("lockTokens", tokens)};
}

} // namespace

ControlNamespace::ControlNamespace(const ConnectionString& connection)
    : m_transport(connection), m_events(m_transport, "events")
{
    connect(&m_events, &EventStream::received, this, &ControlNamespace::handleEvent);
    connect(&m_events, &EventStream::lost, this,
            [this](const QString& reason) { m_transport.afterParsing([this, reason] { emit disconnected(reason); }); });
}

QString ControlNamespace::whyNot(Capability capability) const
{
    if (m_transport.connection().key != emulatorKey) {
        return {};
    }
    switch (capability) {
    case Capability::AccessKeys:
        return tr("The emulator's public key does not open the broker's keys. Connect with a secret key.");
    case Capability::Flows:
        return tr("The emulator's public key does not open the broker's flows. Connect with a secret key.");
    default:
        return {};
    }
}

void ControlNamespace::info(Reply<NamespaceInfo> reply)
{
    m_transport.call<NamespaceInfo>({"GET", "info"}, readInfo, reply);
}

void ControlNamespace::keys(Reply<Keys> reply)
{
    m_transport.call<Keys>({"GET", "keys"}, readKeysAnswer, reply);
}

void ControlNamespace::regenerateKey(KeySlot slot, Reply<Keys> reply)
{
    const Json body{{"key", slot == KeySlot::Primary ? "primary" : "secondary"}};
    m_transport.call<Keys>({"POST", "keys/regenerate", fixedBody(body)}, readKeysAnswer, reply);
}

void ControlNamespace::advanceClock(Duration amount, Reply<Duration> reply)
{
    m_transport.call<Duration>(
        {"POST", "clock/advance", fixedBody({{"by", toJson(amount)}}), bulkPatience},
        [](const Json& json) { return fromJson<ClockState>(json).offset; }, reply);
}

void ControlNamespace::entities(Reply<std::vector<EntityInfo>> reply)
{
    ++m_pendingLists;
    m_transport.call({"GET", "entities"}, listField<EntityInfo>("entities"),
                     {this, [this, reply](const Result<std::vector<EntityInfo>>& result) {
                          --m_pendingLists;
                          QTimer::singleShot(0, this, &ControlNamespace::announceChanges);
                          reply(result);
                      }});
}

void ControlNamespace::entity(const Address& address, Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"GET", routeTo("entities", address)}, fromJson<EntityInfo>, reply);
}

void ControlNamespace::create(const EntityDescription& entity, Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"POST", "entities", bodyOf(entity)}, fromJson<EntityInfo>, reply);
}

void ControlNamespace::updateSettings(const Address& entity, EntityKind kind, const EntitySettings& settings,
                                      Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"PUT", routeTo("settings", entity), fixedBody(settingsToJson(kind, settings))},
                                 fromJson<EntityInfo>, reply);
}

void ControlNamespace::setRules(const Address& subscription, const std::vector<Rule>& rules, Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"PUT", routeTo("rules", subscription), listBody("rules", rules)},
                                 fromJson<EntityInfo>, reply);
}

void ControlNamespace::setRuleTests(const Address& topic, const std::vector<RuleTest>& tests, Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"PUT", routeTo("rule-tests", topic), listBody("ruleTests", tests)},
                                 fromJson<EntityInfo>, reply);
}

void ControlNamespace::accessPolicies(const Address& entity, Reply<std::vector<AccessPolicy>> reply)
{
    m_transport.call({"GET", routeTo("access-policies", entity)}, listField<AccessPolicy>("accessPolicies"), reply);
}

void ControlNamespace::setAccessPolicies(const Address& entity, const std::vector<AccessPolicy>& policies,
                                         Reply<EntityInfo> reply)
{
    m_transport.call<EntityInfo>({"PUT", routeTo("access-policies", entity), listBody("accessPolicies", policies)},
                                 fromJson<EntityInfo>, reply);
}

void ControlNamespace::remove(const Address& entity, Reply<> reply)
{
    m_transport.call<Done>({"DELETE", routeTo("entities", entity), {}, bulkPatience}, readNothing, reply);
}

void ControlNamespace::applyAndRemove(const Topology& topology, const Removals& unwanted, Reply<ApplyReport> reply)
{
    const auto body = [topology = std::make_shared<const Topology>(topology), unwanted] {
        Json flows = Json::array();
        std::ranges::transform(topology->flows, std::back_inserter(flows), parseJson);
        return Json{{"entities", listToJson(topology->entities)},
                    {"flows", std::move(flows)},
                    {"remove", listToJson(unwanted.entities)},
                    {"removeFlows", listToJson(unwanted.flows)}};
    };
    m_transport.call<ApplyReport>({"POST", "apply", body, bulkPatience}, fromJson<ApplyReport>, reply);
}

void ControlNamespace::sendAndReport(const Address& target, const std::vector<Message>& messages,
                                     Reply<SendReport> reply)
{
    m_transport.call<SendReport>({"POST", routeTo("send", target), listBody("messages", messages)}, readSendReport,
                                 reply);
}

void ControlNamespace::peek(const Address& source, qint64 fromSequenceNumber, int count,
                            Reply<std::vector<ReceivedMessage>> reply)
{
    const QString query = QString("?from=%1&count=%2").arg(fromSequenceNumber).arg(count);
    m_transport.call({"GET", routeTo("peek", source) + query}, listField<ReceivedMessage>("messages"), reply);
}

void ControlNamespace::receive(const Address& source, int count, Duration wait,
                               Reply<std::vector<ReceivedMessage>> reply)
{
    m_transport.call(receiveCall(source, count, wait, Json::object()), listField<ReceivedMessage>("messages"), reply);
}

void ControlNamespace::receiveFromSession(const Address& source, const std::optional<QString>& sessionId, int count,
                                          Duration wait, Reply<std::vector<ReceivedMessage>> reply)
{
    const Json session = sessionId ? Json{{"sessionId", toJson(*sessionId)}} : Json{{"nextSession", true}};
    m_transport.call(receiveCall(source, count, wait, session), listField<ReceivedMessage>("messages"), reply);
}

void ControlNamespace::complete(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply)
{
    m_transport.call<Done>(settleCall("complete", source, lockTokens), readNothing, reply);
}

void ControlNamespace::release(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply)
{
    m_transport.call<Done>(settleCall("release", source, lockTokens), readNothing, reply);
}

void ControlNamespace::traffic(const Address& topic, Reply<std::vector<TrafficRecord>> reply)
{
    m_transport.call({"GET", routeTo("traffic", topic)}, listField<TrafficRecord>("traffic"), reply);
}

void ControlNamespace::watch()
{
    m_events.start();
}

void ControlNamespace::handleEvent(const QByteArray& name, const QByteArray& data)
{
    if (name == "changes") {
        m_transport.parse<Changes>(data, readChanges, {this, [this](const Result<Changes>& changes) {
                                                           if (!changes.ok()) {
                                                               emit disconnected(changes.error().message());
                                                               return;
                                                           }
                                                           m_heldChanges.push_back(changes.value());
                                                           announceChanges();
                                                       }});
    } else if (name == "ready" || name == "clock") {
        m_transport.parse<ClockState>(data, fromJson<ClockState>,
                                      {this, std::bind_front(&ControlNamespace::announceClock, this, name == "ready")});
    } else if (name == "faults") {
        m_transport.parse(data, listField<Fault>("faults"), {this, [this](const Result<std::vector<Fault>>& faults) {
                                                                 if (faults.ok()) {
                                                                     emit m_diagnostics.faultsChanged(faults.value());
                                                                 }
                                                             }});
    }
}

void ControlNamespace::announceClock(bool isFirst, const Result<ClockState>& clock)
{
    if (isFirst) {
        m_heldChanges.clear();
        emit connected();
        emit m_diagnostics.faultsChanged({}); // An event follows if there are some.
    }
    if (clock.ok()) {
        emit clockChanged(clock.value().offset);
        emit m_diagnostics.clockChanged(clock.value());
    }
}

void ControlNamespace::announceChanges()
{
    while (m_pendingLists == 0 && !m_heldChanges.empty()) {
        const Changes changes = std::move(m_heldChanges.front());
        m_heldChanges.pop_front();
        emit changed(changes);
    }
}

} // namespace busbar::client
