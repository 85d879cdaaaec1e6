#include "ui/rules/workbench.h"

#include "ui/rules/peeked_traffic.h"

namespace busbar::ui {

TestMessage testMessageOf(const RuleTest& test)
{
    return {test.message, Workbench::tr("saved test")};
}

TestMessage testMessageOf(const TrafficRecord& record, const rules::TopicRules& topic)
{
    return {record.message, QString("#%1").arg(record.sequenceNumber), topic.arrivalOf(record)};
}

Workbench::Workbench(client::Namespace& broker, Catalog& catalog, QObject* parent)
    : QObject(parent), m_broker(broker), m_catalog(catalog), m_traffic(std::make_shared<std::vector<TrafficRecord>>())
{
    m_rest.setSingleShot(true);
    m_rest.setInterval(std::chrono::seconds(peeks() ? 30 : 1));
    connect(&m_rest, &QTimer::timeout, this, [this] {
        if (m_fetchWanted) {
            refreshTraffic();
        }
    });
}

void Workbench::open(const Address& topic)
{
    if (topic != m_topic.address) {
        leaveFor(topic);
    }
    const EntityInfo* info = m_catalog.find(topic);
    m_topic = info ? info->description : EntityDescription{EntityKind::Topic, topic};
    std::vector<const EntityDescription*> subscriptions;
    for (const EntityInfo* subscription : m_catalog.subscriptionsOf(topic)) {
        subscriptions.push_back(&subscription->description);
    }
    m_rules = rules::TopicRules(m_topic, subscriptions);
}

void Workbench::leaveFor(const Address& topic)
{
    if (m_hasTestMessage) {
        m_parked.insert(m_topic.address.key(), m_testMessage);
    }
    m_topic.address = topic;
    m_hasTestMessage = m_parked.contains(topic.key());
    m_testMessage = m_parked.take(topic.key());
    m_traffic = std::make_shared<std::vector<TrafficRecord>>();
    m_vocabulary = {};
    m_fetchedAtCount.reset();
    m_fetching = false;
    m_rest.stop();
    m_indexing.cancel();
    emit testMessageChanged();
}

void Workbench::refreshTraffic()
{
    const EntityInfo* info = m_catalog.find(topic());
    if (!info) {
        return;
    }
    const qint64 count = peeks() ? peekableMessages(m_catalog, topic()) : info->counts.arrived + info->counts.unmatched;
    m_fetchWanted = count != m_fetchedAtCount;
    if (!m_fetchWanted || m_fetching || m_rest.isActive()) {
        return;
    }
    m_fetchWanted = false;
    m_fetching = true;
    m_fetchedAtCount = count;
    const auto take = [this, asked = topic()](const Result<std::vector<TrafficRecord>>& result) {
        if (asked == topic()) {
            takeTraffic(result);
        }
    };
    if (peeks()) {
        peekTraffic(m_broker, m_catalog, topic(), {this, take});
    } else {
        m_broker.traffic(topic(), {this, take});
    }
}

void Workbench::takeTraffic(const Result<std::vector<TrafficRecord>>& result)
{
    m_fetching = false;
    m_rest.start();
    if (!result.ok()) { // The window reports a lost broker; the next change or visit asks again.
        m_fetchedAtCount.reset();
        return;
    }
    const Traffic traffic = std::make_shared<std::vector<TrafficRecord>>(result.value());
    m_indexing.start([traffic] { return rules::Vocabulary(*traffic); },
                     [this, traffic](rules::Vocabulary vocabulary) {
                         m_traffic = traffic;
                         m_vocabulary = std::move(vocabulary);
                         if (!m_hasTestMessage && !traffic->empty()) {
                             setTestMessage(testMessageOf(traffic->back(), m_rules));
                         }
                         emit trafficChanged();
                     });
}

rules::Arrival Workbench::testArrival() const
{
    return m_testMessage.arrival ? *m_testMessage.arrival : m_rules.arrivalOf(m_testMessage.message);
}

void Workbench::setTestMessage(TestMessage message)
{
    m_testMessage = std::move(message);
    m_hasTestMessage = true;
    emit testMessageChanged();
}

rules::TopicExplanation Workbench::outcomeIn(const rules::TopicRules& topic) const
{
    if (m_hasTestMessage) {
        return rules::explain(topic, m_testMessage.message, testArrival());
    }
    rules::TopicExplanation untried;
    for (const rules::SubscriptionRules& subscription : topic.subscriptions()) {
        untried.subscriptions.push_back({std::vector(subscription.rules.size(), rules::Verdict::Skipped)});
    }
    return untried;
}

void Workbench::saveTests(const std::vector<RuleTest>& tests, Reply<> reply)
{
    m_broker.setRuleTests(topic(), tests, {this, [this, reply](const Result<EntityInfo>& result) {
                                               if (result.ok()) {
                                                   m_catalog.record(result.value());
                                               }
                                               reply(result.ok() ? Result<>(Done()) : Result<>(result.error()));
                                           }});
}

} // namespace busbar::ui
