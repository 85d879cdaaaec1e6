#pragma once

#include "client/azure/held_locks.h"
#include "client/azure/tools/remote_tools.h"

namespace busbar::client::azure {

/// Turns each call into a coroutine of the part that does the work. connectRemote() makes one.
class AzureNamespace : public RemoteNamespace {
    Q_OBJECT

public:
    AzureNamespace(const RemoteTarget& target, const RemoteTiming& timing);

    const RemoteTarget& target() const override { return m_route.target(); }
    bool isReadOnly() const override { return m_route.isReadOnly(); }
    void setReadOnly(bool readOnly) override;
    QString whyNot(Capability capability) const override;
    MessageTools& messageTools() override { return m_tools; }

    void info(Reply<NamespaceInfo> reply) override;
    void keys(Reply<Keys> reply) override;
    void advanceClock(Duration amount, Reply<Duration> reply) override;
    void traffic(const Address& topic, Reply<std::vector<TrafficRecord>> reply) override;

    void entities(Reply<std::vector<EntityInfo>> reply) override;
    void entity(const Address& address, Reply<EntityInfo> reply) override;
    void create(const EntityDescription& entity, Reply<EntityInfo> reply) override;
    void updateSettings(const Address& entity, EntityKind kind, const EntitySettings& settings,
                        Reply<EntityInfo> reply) override;
    void setRules(const Address& subscription, const std::vector<Rule>& rules, Reply<EntityInfo> reply) override;
    void setRuleTests(const Address& topic, const std::vector<RuleTest>& tests, Reply<EntityInfo> reply) override;
    void accessPolicies(const Address& entity, Reply<std::vector<AccessPolicy>> reply) override;
    void setAccessPolicies(const Address& entity, const std::vector<AccessPolicy>& policies,
                           Reply<EntityInfo> reply) override;
    void remove(const Address& entity, Reply<> reply) override;
    void applyAndRemove(const Topology& topology, const Removals& unwanted, Reply<ApplyReport> reply) override;

    void sendAndReport(const Address& target, const std::vector<Message>& messages, Reply<SendReport> reply) override;
    void peek(const Address& source, qint64 fromSequenceNumber, int count,
              Reply<std::vector<ReceivedMessage>> reply) override;
    void receive(const Address& source, int count, Duration wait, Reply<std::vector<ReceivedMessage>> reply) override;
    void receiveFromSession(const Address& source, const std::optional<QString>& sessionId, int count, Duration wait,
                            Reply<std::vector<ReceivedMessage>> reply) override;
    void complete(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply) override;
    void release(const Address& source, const std::vector<QUuid>& lockTokens, Reply<> reply) override;
    void renewLock(const Address& source, const QUuid& lockToken, Reply<Time> reply) override;
    void abandon(const Address& source, const QUuid& lockToken, Reply<> reply) override;
    void deadLetter(const Address& source, const QUuid& lockToken, const QString& reason, const QString& description,
                    Reply<> reply) override;

    void watch() override { m_watcher.start(); }

private:
    Task<NamespaceInfo> readInfo();
    Task<std::vector<EntityInfo>> readEntities();
    Task<EntityInfo> edited(Address address, Task<> editing);
    Task<SendReport> sendAll(const Address& target, const std::vector<Message>& messages);
    void settle(const Address& source, const std::vector<QUuid>& lockTokens, const Settlement& settlement,
                Reply<> reply);

    /// Runs work that may change these entities, unless the connection is read-only, and has the watcher look at them.
    template <typename T, typename Work>
    void change(const std::vector<Address>& addresses, Reply<T> reply, const Work& work);

    Route m_route;
    Entities m_entities{m_route};
    Messaging m_messaging{m_route};
    HeldLocks m_locks{m_route, m_messaging};
    Watcher m_watcher{m_route, m_entities};
    Tasks m_tasks; ///< After all that its coroutines use, so that they end first.
    RemoteTools m_tools{{m_route, m_entities, m_messaging, m_watcher}, m_tasks};
};

} // namespace busbar::client::azure
