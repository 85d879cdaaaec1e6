#include "model/blob.h"
#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::http {

using namespace std::chrono_literals;
using test::contentOf;
using test::errorCodeOf;
using test::HttpResponse;

class PubSubV1Test : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<test::PubSubClient> m_client;

    EntityInfo billing() { return m_broker->info("PubSubRouter/subscriptions/Billing"); }
    QString filterText() { return std::get<SqlExpression>(billing().description.rules.at(0).filter).text; }

    Json lockOne()
    {
        m_client->subscribe("Billing");
        m_client->publish("work");
        return m_client->receive("Billing").at(0);
    }

    HttpResponse acknowledge(const Json& message, const Json& members = Json::object())
    {
        Json body{{"Subscription", message.at("Subscription")}, {"LockToken", message.at("LockToken")}};
        body.update(members);
        return m_client->post("Acknowledge", body);
    }

    /// Returns once the broker has the poll, which creates its subscription.
    void startWaiting(test::PubSubClient& client, const QByteArray& query = {})
    {
        client.write(client.format("GET", "/api/Subscribe?subscription=Billing" + query));
        const auto exists = [](engine::Engine& engine) { return engine.find({"PubSubRouter", "Billing"}) != nullptr; };
        QTRY_VERIFY_WITH_TIMEOUT(m_broker->withEngine(exists), 60'000);
    }

private slots:
    void init()
    {
        m_broker.emplace();
        m_client.emplace(m_broker->ownerConnectionString());
    }

    void aPublishBeforeAnySubscribeFailsAndLeavesNothing()
    {
        QCOMPARE(errorCodeOf(m_client->publish("early")), "404 TopicNotFound");
        QVERIFY(m_client->receive("Billing").empty());
    }

    void anEmptyPollSaysWhenAndWhereToPollNext()
    {
        const HttpResponse empty = m_client->subscribe("Billing", "&filter=a+%3D+1&triggerState=old");
        QCOMPARE(empty.status, 202);
        QCOMPARE(empty.body, "");
        QCOMPARE(empty.header("Retry-After"), "1");
        const QByteArray next = empty.header("Location");
        QVERIFY2(
            next.startsWith("http://localhost:" + QByteArray::number(m_broker->port()) +
                            "/api/Subscribe?timeoutMilliseconds=0&subscription=Billing&filter=a+%3D+1&triggerState=2"),
            next);
        QCOMPARE(filterText(), "a = 1");

        m_client->publish("", {{"Context", {{"a", 1}}}});
        const HttpResponse full = m_client->get(next.mid(next.indexOf("/api")));
        QCOMPARE(full.status, 200);
        QCOMPARE(full.header("Retry-After"), "0");
        QCOMPARE(full.header("Pragma"), "no-cache");
        QCOMPARE(full.header("Location").count("triggerState"), 1);
    }

    void takesEitherKeyAndNothingElse()
    {
        const HttpResponse keys = m_client->get(
            "/_busbar/pubsub",
            {{"Authorization", test::sasToken(ConnectionString::parse(m_broker->ownerConnectionString()).key)}});
        const QString secondary = fromJson<QString>(parseJson(keys.body).at("secondaryKey"));
        m_client->defaultHeaders["Authorization"] = test::basicAuthorization(secondary);
        QCOMPARE(m_client->subscribe("Billing").status, 202);

        for (const QByteArray& wrong :
             {QByteArray(), test::basicAuthorization("wrong"), test::basicAuthorization(emulatorKey.toString()),
              test::basicAuthorization(secondary, "Other"), "Bearer " + secondary.toUtf8()}) {
            const HttpResponse refused = m_client->request("DELETE", "/api/Publish", "{", {{"Authorization", wrong}});
            QCOMPARE(errorCodeOf(refused), "401 Unauthorized");
            QCOMPARE(refused.header("WWW-Authenticate"), "Basic realm=\"PubSub\"");
        }
    }

    void refusesOtherMethodsAndPathsButLeavesEntitiesTheirs()
    {
        const HttpResponse wrongMethod = m_client->get("/API/publish");
        QCOMPARE(errorCodeOf(wrongMethod), "405 MethodNotAllowed");
        QCOMPARE(wrongMethod.header("Allow"), "POST");
        QCOMPARE(errorCodeOf(m_client->get("/api/Unsubscribe")), "404 NotFound");

        m_broker->create({EntityKind::Queue, {"api/orders"}});
        test::HttpClient sdk(m_broker->port());
        QCOMPARE(sdk.request("POST", "/api/orders/messages", "hello").status, 201);
        QVERIFY(sdk.get("/api/orders").body.contains("QueueDescription"));
    }

    void carriesContextAndIdsThrough()
    {
        m_client->subscribe("Billing");
        const Json context{{"x-conversationId", "c-1"},      {"n", 7}, {"f", 2.5}, {"b", true}, {"z", nullptr},
                           {"X-MS-Workflow-Run-Id", "stale"}};
        const Json body{{"content", "eyJpZCI6N30="},
                        {"CONTEXT", context},
                        {"ConversationId", "ignored"},
                        {"BatchId", "b-1"},
                        {"Unknown", {1, 2}}};
        QCOMPARE(
            m_client->post("Publish", body, {{"x-ms-workflow-run-id", "run-1"}, {"X-MS-Client-Tracking-Id", "t-1"}})
                .status,
            202);

        Json message = m_client->receive("Billing").at(0);
        QCOMPARE(contentOf(message), "{\"id\":7}");
        QCOMPARE(printJson(message["Context"]), printJson({{"x-conversationId", "c-1"},
                                                           {"n", 7},
                                                           {"f", 2.5},
                                                           {"b", true},
                                                           {"z", nullptr},
                                                           {"x-batchId", "b-1"},
                                                           {"x-ms-workflow-run-id", "run-1"},
                                                           {"x-ms-client-tracking-id", "t-1"}}));
        QVERIFY(message["Subscription"] == "Billing" && message["ConversationId"] == "c-1" &&
                message["BatchId"] == "b-1");
        QVERIFY(message.at("CorrelationId").is_null() && message.at("ApplicationName").is_null());
    }

    void deliversAMessageIdOnceAnHour()
    {
        m_client->subscribe("Billing");
        for (const char* id : {"inv-7", "inv-7", "", ""}) {
            QCOMPARE(m_client->publish("x", {{"MessageId", id}}).status, 202);
        }
        QCOMPARE(billing().counts.active, 3);
        m_broker->advanceClock(61min);
        m_client->publish("x", {{"MessageId", "inv-7"}});
        QCOMPARE(billing().counts.active, 4);
    }

    void keepsAMessageForNinetyDays()
    {
        m_client->subscribe("Billing");
        m_client->publish("x");
        m_broker->advanceClock(89 * 24h);
        QCOMPARE(billing().counts.active, 1);
        m_broker->advanceClock(24h);
        QCOMPARE(billing().counts.active, 0);
    }

    void putsOnlyContentOverTheThresholdInABlob()
    {
        m_client->subscribe("Billing");
        const Json context{{"padding", std::string(30'000, 'p')}};
        for (const qsizetype size : {262'144, 262'145}) {
            const QByteArray content = test::variedBytes(size);
            QCOMPARE(m_client->publish(content, {{"Context", context}}).status, 202);
            QCOMPARE(billing().counts.bytes < size, size > 262'144);

            const Json message = m_client->receive("Billing", "&deleteOnReceive=True").at(0);
            QVERIFY(contentOf(message) == content);
            QVERIFY(message.at("Context") == context && message.at("LockToken").is_null());
            QCOMPARE(billing().counts.active, 0);
        }
    }

    void deadLettersAClaimCheckWhoseBlobIsGone()
    {
        m_client->subscribe("Billing");
        const Properties claim{{claimContainerProperty.toString(), QString("invictuspubsubrouter")},
                               {claimBlobProperty.toString(), QString("gone")}};
        m_broker->withEngine(
            [&](engine::Engine& engine) { engine.send({"PubSubRouter"}, {encode({.properties = claim})}); });
        m_client->publish("next");

        QCOMPARE(contentOf(m_client->receive("Billing", "&batchSize=1").at(0)), "next");
        const HttpResponse dead =
            test::HttpClient(m_broker->port())
                .request("DELETE", "/PubSubRouter/subscriptions/Billing/$deadletterqueue/messages/head");
        QCOMPARE(dead.header("DeadLetterReason"), "\"ClaimCheckNotFound\"");
    }

    void readsContentAsEncodersWriteIt_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("escapes") << QByteArray("{\"Content\" :\n \"\\u002B\\/+/\\r\\nQQ==\"}");
        QTest::newRow("byte-order mark") << QByteArray("\xEF\xBB\xBF{\"Content\":\"+/+/QQ==\"}");
        QTest::newRow("a namesake in the context")
            << QByteArray("{\"Context\":{\"Content\":\"\\\\\",\"a\":\"\\\"{\"},\"Content\":\"+/+/QQ==\"}");
        QTest::newRow("an escaped name") << QByteArray("{\"\\u0043ontent\":\"+/+/QQ==\"}");
    }

    void readsContentAsEncodersWriteIt()
    {
        QFETCH(const QByteArray, body);
        m_client->subscribe("Billing");
        QCOMPARE(m_client->request("POST", "/api/Publish", body).status, 202);
        QCOMPARE(contentOf(m_client->receive("Billing").at(0)).toBase64(), "+/+/QQ==");
    }

    void namesWhatIsWrongWithAPublish()
    {
        m_client->subscribe("Billing");
        const std::map<QByteArray, QByteArray> causes{
            {"{\"Content\":\"QQ==\"", "not valid JSON"},
            {"", "not valid JSON"},
            {"[]", "JSON object"},
            {"{}", "Content is required"},
            {"{\"Content\":{\"id\":7}}", "Base64 string"},
            {"{\"Content\":\"not base64!\"}", "not valid Base64"},
            {"{\"Content\":\"QUJDR\"}", "not valid Base64"},
            {"{\"Content\":\"\",\"content\":\"QQ==\"}", "twice"},
            {"{\"Content\":\"\",\"Context\":{\"a\":[1]}}", "Context.a"},
            {"{\"Content\":\"\",\"Context\":{\"x-claimcheck-blob\":\"b\"}}", "reserved"},
            {"{\"Content\":\"\",\"MessageId\":\"" + QByteArray(129, 'i') + "\"}", "MessageId"},
        };
        for (const auto& [body, cause] : causes) {
            const HttpResponse refused = m_client->request("POST", "/api/Publish", body);
            QCOMPARE(errorCodeOf(refused), "400 InvalidRequest");
            QVERIFY2(refused.body.contains(cause), refused.body);
        }
        QCOMPARE(m_client->request("POST", "/api/Publish", "", {{"Content-Length", "104857601"}}).status, 413);
        QCOMPARE(billing().counts.active, 0);
    }

    void aBadSubscribeChangesNothing()
    {
        QCOMPARE(errorCodeOf(m_client->subscribe("Billing", "&filter=a+%3D")), "400 InvalidFilter");
        for (const QByteArray& query :
             QByteArrayList{"", "Billing&batchSize=0", "Billing&batchSize=1001", "a/b", "Billing&timeout=120001",
                            "Billing&deleteOnReceive=yes", QByteArray(51, 'n')}) {
            QCOMPARE(errorCodeOf(m_client->subscribe(query)), "400 InvalidRequest");
        }
        QCOMPARE(errorCodeOf(m_client->publish("x")), "404 TopicNotFound");
        QCOMPARE(m_client->subscribe(QByteArray(50, 'n')).status, 202);
    }

    void keepsOneRuleNamedForItsCreation()
    {
        const QByteArray filter = "&filter=" + QUrl::toPercentEncoding("x-applicationName = 'a-b' AND n - 1 > [c-d]");
        m_client->subscribe("Billing", filter);
        QCOMPARE(filterText(), "[x-applicationName] = 'a-b' AND n - 1 > [c-d]");
        const QString name = billing().description.rules.at(0).name;
        QVERIFY(qAbs(QDateTime::fromString(name, "'Billing-'yyyyMMddHHmm").secsTo(QDateTime::currentDateTime())) < 600);

        m_broker->advanceClock(1h);
        m_client->subscribe("Billing", filter);
        QCOMPARE(billing().description.rules.at(0).name, name);
        m_client->publish("match", {{"Context", {{"x-applicationName", "a-b"}, {"n", 3}, {"c-d", 1}}}});
        m_client->publish("no match");

        QCOMPARE(m_client->receive("Billing").size(), 1U);
        QCOMPARE(filterText(), "1=1");
        QCOMPARE(billing().description.rules.size(), 1U);
        QVERIFY(billing().description.rules.at(0).name != name);
    }

    void answersInBatches()
    {
        m_client->subscribe("Billing");
        for (int number = 0; number < 13; ++number) {
            m_client->publish(QByteArray::number(number));
        }
        QCOMPARE(m_client->receive("Billing").size(), 10U);
        QCOMPARE(contentOf(m_client->receive("Billing", "&BATCHSIZE=2").back()), "11");
        QCOMPARE(m_client->receive("Billing").size(), 1U);
    }

    void aWaitingPollTakesTheFirstMessage()
    {
        test::PubSubClient waiting(m_broker->ownerConnectionString());
        startWaiting(waiting);
        m_client->publish("at last");
        QCOMPARE(contentOf(parseJson(waiting.readResponse().body).at(0)), "at last");
    }

    void aPollEndsOnTheBrokersClock()
    {
        startWaiting(*m_client, "&receiveTimeout=120000");
        m_broker->advanceClock(120s);
        QCOMPARE(m_client->readResponse().status, 202);
    }

    void aClientThatLeftTakesNoMessage()
    {
        test::PubSubClient leaving(m_broker->ownerConnectionString());
        startWaiting(leaving, "&deleteOnReceive=true");
        leaving.hangUp();
        m_client->publish("kept");
        QCOMPARE(m_client->receive("Billing").size(), 1U);
    }

    void acknowledgesByTheTableOfLocks()
    {
        const Json message = lockOne();
        const Json readTime = toJson(isoTime(wallTime()).chopped(1) + "4567Z");
        QCOMPARE(acknowledge(message, {{"MessageReadTime", "2020-01-01T00:00:00Z"}}).status, 200);
        QCOMPARE(billing().counts.active, 0);

        QCOMPARE(errorCodeOf(acknowledge(message)), "410 MessageLockLost");
        QCOMPARE(acknowledge(message, {{"IgnoreLockLost", "true"}}).status, 200);
        const Json timed{{"IgnoreLockLostException", true}, {"MessageReadTime", readTime}};
        QCOMPARE(acknowledge(message, timed).status, 200);
        m_broker->advanceClock(61s);
        QCOMPARE(errorCodeOf(acknowledge(message, timed)), "410 MessageLockLost");

        // What the clock skipped before the message was read does not count.
        const Json later{{"IgnoreLockLostException", true}, {"MessageReadTime", toJson(wallTime() + 1ms)}};
        QCOMPARE(acknowledge(message, later).status, 200);
    }

    void deliversAgainWhatIsNotAcknowledged()
    {
        const Json first = lockOne();
        QVERIFY(m_client->receive("Billing").empty());
        m_broker->advanceClock(61s);
        QCOMPARE(contentOf(m_client->receive("Billing").at(0)), "work");
        QCOMPARE(acknowledge(first).status, 410);
    }

    void abandonsDefersAndDeadLetters()
    {
        QCOMPARE(acknowledge(lockOne(), {{"AcknowledgeType", "abandon"}}).status, 200);
        QCOMPARE(acknowledge(m_client->receive("Billing").at(0), {{"AcknowledgementType", "Defer"}}).status, 200);
        QCOMPARE(acknowledge(lockOne(), {{"AcknowledgementType", "DeadLetter"}}).status, 200);
        QCOMPARE(billing().counts.deferred, 1);
        QCOMPARE(billing().counts.deadLetters, 1);
    }

    void aBadAcknowledgeLeavesTheLock()
    {
        const Json message = lockOne();
        for (const Json& wrong : {Json{{"LockToken", "7"}}, Json{{"LockToken", nullptr}}, Json{{"Subscription", ""}},
                                  Json{{"AcknowledgementType", "Done"}}, Json{{"MessageReadTime", "noon"}}}) {
            QCOMPARE(errorCodeOf(acknowledge(message, wrong)), "400 InvalidRequest");
        }
        QCOMPARE(errorCodeOf(acknowledge(message, {{"Subscription", "Other"}})), "404 SubscriptionNotFound");
        QCOMPARE(acknowledge(message).status, 200);
    }
};

BUSBAR_TEST(PubSubV1Test);

} // namespace busbar::http

#include "pubsub_v1_test.moc"
