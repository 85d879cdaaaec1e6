#include "client/azure/azure_namespace.h"

#include "client/azure/apply.h"
#include "client/azure/capabilities.h"

namespace busbar::client {

std::unique_ptr<RemoteNamespace> connectRemote(const RemoteTarget& target, const RemoteTiming& timing)
{
    return std::make_unique<azure::AzureNamespace>(target, timing);
}

} // namespace busbar::client

namespace busbar::client::azure {

AzureNamespace::AzureNamespace(const RemoteTarget& target, const RemoteTiming& timing) : m_route(target, timing)
{
    // Through the event loop, since a slot may destroy this, and the watcher's coroutine with it.
    const auto relay = [this](auto from, auto to) { connect(&m_watcher, from, this, to, Qt::QueuedConnection); };
    relay(&Watcher::connected, &Namespace::connected);
    relay(&Watcher::disconnected, &Namespace::disconnected);
    relay(&Watcher::changed, &Namespace::changed);
}

template <typename T, typename Work>
void AzureNamespace::change(const std::vector<Address>& addresses, Reply<T> reply, const Work& work)
{
    const auto answer = [=, this](const Result<T>& result) {
        for (const Address& address : addresses) {
            m_watcher.touch(address);
        }
        reply(result);
    };
    m_tasks.run<T>({this, answer}, [=, this] {
        m_route.requireWritable();
        return work();
    });
}

void AzureNamespace::setReadOnly(bool readOnly)
{
    if (readOnly != isReadOnly()) {
        m_route.setReadOnly(readOnly);
        emit capabilitiesChanged();
    }
}

QString AzureNamespace::whyNot(Capability capability) const
{
    return capability == Capability::Write && isReadOnly() ? Route::readOnlyReason() : whyNotRemotely(capability);
}

void AzureNamespace::info(Reply<NamespaceInfo> reply)
{
    m_tasks.run(reply, [this] { return readInfo(); });
}

void AzureNamespace::keys(Reply<Keys> reply)
{
    refuse(m_tasks, Capability::AccessKeys, reply);
}

void AzureNamespace::advanceClock(Duration, Reply<Duration> reply)
{
    refuse(m_tasks, Capability::Clock, reply);
}

void AzureNamespace::traffic(const Address&, Reply<std::vector<TrafficRecord>> reply)
{
    refuse(m_tasks, Capability::Traffic, reply);
}

void AzureNamespace::entities(Reply<std::vector<EntityInfo>> reply)
{
    m_tasks.run(reply, [this] { return readEntities(); });
}

void AzureNamespace::entity(const Address& address, Reply<EntityInfo> reply)
{
    m_tasks.run(reply, [=, this] { return m_entities.one(address); });
}

void AzureNamespace::create(const EntityDescription& entity, Reply<EntityInfo> reply)
{
    change({entity.address}, reply, [=, this] { return edited(entity.address, m_entities.create(entity)); });
}

void AzureNamespace::updateSettings(const Address& entity, EntityKind kind, const EntitySettings& settings,
                                    Reply<EntityInfo> reply)
{
    change({entity}, reply, [=, this] { return edited(entity, m_entities.updateSettings(entity, kind, settings)); });
}

void AzureNamespace::setRules(const Address& subscription, const std::vector<Rule>& rules, Reply<EntityInfo> reply)
{
    change({subscription}, reply, [=, this] { return edited(subscription, m_entities.setRules(subscription, rules)); });
}

void AzureNamespace::setRuleTests(const Address&, const std::vector<RuleTest>&, Reply<EntityInfo> reply)
{
    refuse(m_tasks, Capability::RuleTests, reply);
}

void AzureNamespace::accessPolicies(const Address& entity, Reply<std::vector<AccessPolicy>> reply)
{
    m_tasks.run(reply, [=, this] { return m_entities.accessPolicies(entity); });
}

void AzureNamespace::setAccessPolicies(const Address& entity, const std::vector<AccessPolicy>& policies,
                                       Reply<EntityInfo> reply)
{
    change({entity}, reply, [=, this] { return edited(entity, m_entities.setAccessPolicies(entity, policies)); });
}

void AzureNamespace::remove(const Address& entity, Reply<> reply)
{
    change({entity}, reply, [=, this] { return m_entities.remove(entity); });
}

void AzureNamespace::applyAndRemove(const Topology& topology, const Removals& unwanted, Reply<ApplyReport> reply)
{
    std::vector<Address> addresses = unwanted.entities;
    std::ranges::transform(topology.entities, std::back_inserter(addresses), &EntityDescription::address);
    change(addresses, reply, [=, this] { return applyTopology(m_entities, topology, unwanted.entities); });
}

void AzureNamespace::sendAndReport(const Address& target, const std::vector<Message>& messages, Reply<SendReport> reply)
{
    change({target}, reply, [=, this] { return sendAll(target, messages); });
}

void AzureNamespace::peek(const Address& source, qint64 fromSequenceNumber, int count,
                          Reply<std::vector<ReceivedMessage>> reply)
{
    m_tasks.run(reply, [=, this] { return m_messaging.peek(source, fromSequenceNumber, count); });
}

void AzureNamespace::receive(const Address& source, int count, Duration wait, Reply<std::vector<ReceivedMessage>> reply)
{
    m_tasks.run(reply, [=, this] { return m_locks.receive(source, count, wait); });
}

void AzureNamespace::receiveFromSession(const Address& source, const std::optional<QString>& sessionId, int count,
                                        Duration wait, Reply<std::vector<ReceivedMessage>> reply)
{
    m_tasks.run(reply, [=, this] { return m_locks.receiveFromSession(source, sessionId, count, wait); });
}

void AzureNamespace::complete(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply)
{
    settle(source, lockTokens, {Settlement::Complete}, reply);
}

void AzureNamespace::release(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply)
{
    m_tasks.run(reply, [=, this] { return m_locks.settle(source, lockTokens, {Settlement::Release}); });
}

void AzureNamespace::renewLock(const Address& source, const QUuid& lockToken, Reply<Time> reply)
{
    change({}, reply, [=, this] { return m_locks.renew(source, lockToken); });
}

void AzureNamespace::abandon(const Address& source, const QUuid& lockToken, Reply<> reply)
{
    settle(source, {lockToken}, {Settlement::Abandon}, reply);
}

void AzureNamespace::deadLetter(const Address& source, const QUuid& lockToken, const QString& reason,
                                const QString& description, Reply<> reply)
{
    settle(source, {lockToken}, {Settlement::DeadLetter, reason, description}, reply);
}

/// Tries both protocols, since a firewall may let only one through.
Task<NamespaceInfo> AzureNamespace::readInfo()
{
    NamespaceInfo info;
    info.version = co_await m_entities.probe();
    co_await m_messaging.connect();
    co_return info;
}

Task<std::vector<EntityInfo>> AzureNamespace::readEntities()
{
    const std::vector<EntityInfo> entities = co_await m_entities.all();
    m_watcher.startFrom(entities);
    co_return entities;
}

/// Azure's answer to an edit only mirrors the request, so the entity is read afresh.
Task<EntityInfo> AzureNamespace::edited(Address address, Task<> editing)
{
    co_await editing;
    co_return co_await m_entities.one(address);
}

Task<SendReport> AzureNamespace::sendAll(const Address& target, const std::vector<Message>& messages)
{
    std::size_t accepted = 0;
    try {
        co_await m_messaging.send(target, messages, accepted);
    } catch (const Error& error) {
        const QString soFar = QString(" The first %1 of these %2 had been sent.").arg(accepted).arg(messages.size());
        throw accepted == 0 ? error : Error(error.kind(), error.message() + soFar);
    }
    co_return SendReport();
}

void AzureNamespace::settle(const Address& source, const std::vector<QUuid>& lockTokens, const Settlement& settlement,
                            Reply<> reply)
{
    change({source}, reply, [=, this] { return m_locks.settle(source, lockTokens, settlement); });
}

} // namespace busbar::client::azure
