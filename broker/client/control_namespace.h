#pragma once

#include "client/control_message_tools.h"
#include "client/diagnostics.h"
#include "client/event_stream.h"
#include "client/flows/flows.h"
#include "client/namespace.h"

#include <deque>

namespace busbar::client {

/// A Busbar broker, reached through its control API. connectTo() makes one.
class ControlNamespace : public Namespace {
    Q_OBJECT

public:
    explicit ControlNamespace(const ConnectionString& connection);

    QString whyNot(Capability capability) const override;
    MessageTools& messageTools() override { return m_messageTools; }
    Diagnostics* diagnostics() override { return &m_diagnostics; }
    Flows* flows() override { return &m_flows; }
    ControlTransport* control() override { return &m_transport; }

    void info(Reply<NamespaceInfo> reply) override;
    void keys(Reply<Keys> reply) override;
    void regenerateKey(KeySlot slot, Reply<Keys> reply) override;
    void advanceClock(Duration amount, Reply<Duration> reply) override;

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
    void traffic(const Address& topic, Reply<std::vector<TrafficRecord>> reply) override;

    void watch() override;

private:
    void handleEvent(const QByteArray& name, const QByteArray& data);
    void announceClock(bool isFirst, const Result<ClockState>& clock);
    void announceChanges();

    ControlTransport m_transport;
    EventStream m_events;
    ControlMessageTools m_messageTools{m_transport};
    Diagnostics m_diagnostics{m_transport};
    Flows m_flows{m_transport};

    // Changes wait while a list of entities is on its way: it may be older than they are, and would undo them.
    int m_pendingLists = 0;
    std::deque<Changes> m_heldChanges;
};

} // namespace busbar::client
