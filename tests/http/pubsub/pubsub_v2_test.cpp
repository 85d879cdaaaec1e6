#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTemporaryDir>
#include <QTest>

namespace busbar::http {

using namespace std::chrono_literals;
using test::contentOf;
using test::HttpResponse;

class PubSubV2Test : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<test::PubSubClient> m_client;

    void start(const std::optional<QString>& dataFolder)
    {
        host::Options options = test::RunningBroker::defaults();
        options.dataFolder = dataFolder;
        m_broker.reset();
        m_broker.emplace(options);
        m_client.emplace(m_broker->ownerConnectionString(), test::PubSubClient::Version::V2);
    }

    EntityInfo billing() { return m_broker->info("pubsubv2router/subscriptions/Billing"); }

    Json deferOne()
    {
        m_client->subscribe("Billing");
        m_client->publish("work");
        return m_client->receive("Billing").at(0).at("sequenceNumber");
    }

    HttpResponse acknowledge(const Json& sequenceNumber, const Json& members = Json::object())
    {
        Json body{{"Subscription", "Billing"}, {"SequenceNumber", sequenceNumber}};
        body.update(members);
        return m_client->post("Acknowledge", body);
    }

    int configure(const Json& settings)
    {
        return m_client->request("PUT", "/_busbar/pubsub/settings", printJson(settings)).status;
    }

private slots:
    void init() { start({}); }

    void defersWhatItHandsOutUntilItIsAcknowledged()
    {
        QCOMPARE(m_client->subscribe("Billing").body, "[]");
        QCOMPARE(billing().description.rules.at(0).name, "Billing");
        const HttpResponse published = m_client->publish("{}", {{"Context", {{"x-batchId", "b-1"}}}});
        QCOMPARE(published.status, 200);
        QCOMPARE(published.body, "Message published successfully.");

        QCOMPARE(m_client->subscribe("Billing").body,
                 "[{\"subscription\":\"Billing\",\"context\":{\"x-batchId\":\"b-1\"},\"sequenceNumber\":1,"
                 "\"content\":\"e30=\"}]");
        m_broker->advanceClock(2h);
        QCOMPARE(billing().counts.deferred, 1);
        QCOMPARE(acknowledge("1").body, "Message acknowledged successfully.");
        QCOMPARE(billing().counts.active, 0);

        const HttpResponse again = acknowledge(1);
        QCOMPARE(again.status, 400);
        QVERIFY(again.body.startsWith("Failed to acknowledge message"));
        QCOMPARE(acknowledge(1, {{"IgnoreNotFoundException", true}}).status, 202);
    }

    void settlesInFourWays()
    {
        const Json number = deferOne();
        QCOMPARE(acknowledge(number, {{"AcknowledgementType", "Defer"}}).status, 200);
        QVERIFY(m_client->receive("Billing").empty());
        QCOMPARE(acknowledge(number, {{"AcknowledgementType", "Abandon"}}).status, 200);
        QCOMPARE(contentOf(m_client->receive("Billing").at(0)), "work");
        QCOMPARE(acknowledge(number, {{"AcknowledgementType", "DeadLetter"}}).status, 200);
        QCOMPARE(billing().counts.deadLetters, 1);
    }

    void bodyValuesBeatTheQuery()
    {
        m_client->subscribe("Billing");
        m_client->publish("1");
        m_client->publish("2");
        const HttpResponse answer =
            m_client->post("Subscribe?Subscription=Other&batchSize=5&ShouldDeleteOnReceive=false",
                           {{"subscription", "Billing"}, {"BatchSize", "1"}, {"deleteOnReceive", true}});
        QCOMPARE(parseJson(answer.body).size(), 1U);
        QCOMPARE(billing().counts.active, 1);
    }

    void skipsTheUpsertWhenAsked()
    {
        const HttpResponse missing = m_client->subscribe("Billing", "&SkipSubscriptionUpsert=true");
        QCOMPARE(missing.status, 400);
        QVERIFY(missing.body.startsWith("Failed to subscribe for messages"));
        m_client->subscribe("Billing", "&filter=a%3D1");
        m_client->subscribe("Billing", "&SkipSubscriptionUpsert=true");
        QCOMPARE(std::get<SqlExpression>(billing().description.rules.at(0).filter).text, "a=1");
    }

    void refusesInPlainText()
    {
        const HttpResponse refused = m_client->post("Publish", {{"Content", ""}});
        QCOMPARE(refused.status, 400);
        QCOMPARE(refused.body, "Failed to publish message: Context is required.");
        QVERIFY(refused.header("Content-Type").startsWith("text/plain"));
        QCOMPARE(m_client->get("/v2/api/Subscribe").status, 405);
        QCOMPARE(m_client->post("Other", {}).status, 404);
        for (const QByteArray& wrong :
             {QByteArray(), QByteArray("Bearer SAS_KEY_VALUE"), "Bearer " + test::entraToken(wallTime() + 1h)}) {
            QCOMPARE(m_client->post("Publish", {}, {{"Authorization", wrong}}).status, 401);
        }
    }

    void usesABlobAboveItsOwnThreshold()
    {
        m_client->subscribe("Billing");
        for (const qsizetype size : {200'000, 200'001}) {
            m_client->publish(test::variedBytes(size));
            QCOMPARE(billing().counts.bytes < size, size > 200'000);
            QVERIFY(contentOf(m_client->receive("Billing", "&deleteOnReceive=true").at(0)) == test::variedBytes(size));
        }
    }

    void keepsItsSettingsAndRecoversDeferralsAcrossARestart()
    {
        const QTemporaryDir folder;
        start(folder.path());
        QCOMPARE(configure({{"v2RecoverDeferred", true}, {"v2RecoverAfter", "10 min"}, {"v2ClaimCheckBytes", 1}}), 200);
        QCOMPARE(configure({{"v2Topic", "PubSubRouter"}}), 400);
        deferOne();

        start(folder.path());
        m_broker->advanceClock(5min);
        QVERIFY(m_client->receive("Billing").empty());
        m_broker->advanceClock(5min);
        QCOMPARE(contentOf(m_client->receive("Billing").at(0)), "work");
        m_broker.reset();
    }

    void thePublicKeyOpensNeitherKeysNorSettings()
    {
        test::HttpClient anyone(m_broker->port());
        QCOMPARE(anyone.get("/_busbar/pubsub").status, 401);
        QCOMPARE(anyone.request("PUT", "/_busbar/pubsub/settings", "{}").status, 401);
    }
};

BUSBAR_TEST(PubSubV2Test);

} // namespace busbar::http

#include "pubsub_v2_test.moc"
