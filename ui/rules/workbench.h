#pragma once

#include "rules/explain.h"
#include "rules/vocabulary.h"
#include "ui/entities/catalog.h"
#include "ui/widgets/latest_job.h"

#include <QTimer>

namespace busbar::ui {

/// The message that rules are tried on.
struct TestMessage {
    Message message;
    QString origin;                        ///< A word or two, such as `#12` for traffic; empty if it was typed.
    std::optional<rules::Arrival> arrival; ///< How it really arrived, if it is from traffic.
};

TestMessage testMessageOf(const RuleTest& test);
TestMessage testMessageOf(const TrafficRecord& record, const rules::TopicRules& topic);

/// Oldest first. Immutable, so other threads may read it.
using Traffic = std::shared_ptr<const std::vector<TrafficRecord>>;

/// The topic under study: its saved rules, recent traffic and test message. The Routing tab and the Rules tabs share
/// one, so the test message stays as the user moves between a topic and its subscriptions.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench(client::Namespace& broker, Catalog& catalog, QObject* parent = nullptr);

    /// Reads the topic's rules from the catalog; call it again when they change.
    void open(const Address& topic);

    /// Fetches the traffic if more has arrived, but not more than once a second, or twice a minute if it peeks.
    void refreshTraffic();

    const Address& topic() const { return m_topic.address; }
    const rules::TopicRules& savedRules() const { return m_rules; }
    const std::vector<RuleTest>& tests() const { return m_topic.ruleTests; }
    const Traffic& traffic() const { return m_traffic; }
    QString whyNot(client::Capability capability) const { return m_broker.whyNot(capability); }

    /// The broker records no traffic, so messages that wait in the subscriptions stand in for it.
    bool peeks() const { return !whyNot(client::Capability::Traffic).isEmpty(); }

    /// The reference stays valid, and follows the traffic.
    const rules::Vocabulary& vocabulary() const { return m_vocabulary; }

    /// Until the user types or picks one, the newest message of the first traffic seen.
    const TestMessage& testMessage() const { return m_testMessage; }
    bool hasTestMessage() const { return m_hasTestMessage; }
    rules::Arrival testArrival() const;
    void setTestMessage(TestMessage message);

    /// What the rules do with the test message. While there is none, every rule is skipped.
    rules::TopicExplanation outcomeIn(const rules::TopicRules& topic) const;

    void saveTests(const std::vector<RuleTest>& tests, Reply<> reply);

signals:
    void trafficChanged();
    void testMessageChanged();

private:
    void leaveFor(const Address& topic);
    void takeTraffic(const Result<std::vector<TrafficRecord>>& result);

    client::Namespace& m_broker;
    Catalog& m_catalog;
    EntityDescription m_topic;
    rules::TopicRules m_rules;
    Traffic m_traffic;
    rules::Vocabulary m_vocabulary;
    TestMessage m_testMessage;
    bool m_hasTestMessage = false;
    QHash<QString, TestMessage> m_parked;   ///< Other topics' test messages.
    std::optional<qint64> m_fetchedAtCount; ///< The topic's count of messages when its traffic was last asked for.
    bool m_fetching = false;
    bool m_fetchWanted = false;
    QTimer m_rest;
    LatestJob m_indexing;
};

} // namespace busbar::ui
