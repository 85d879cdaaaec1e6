#include "http/message.h"
#include "model/json.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::http {

using namespace std::chrono_literals;
using test::HttpClient;
using test::HttpResponse;

class RestTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<HttpClient> m_client;

    HttpResponse send(const QByteArray& body, const HttpClient::Headers& headers = {})
    {
        return m_client->request("POST", "/orders/messages", body, headers);
    }

    HttpResponse sendBatch(const QByteArray& json)
    {
        return send(json, {{"Content-Type", "application/vnd.microsoft.servicebus.json; charset=utf-8"}});
    }

    HttpResponse take(const QByteArray& source = "orders")
    {
        return m_client->request("DELETE", '/' + source + "/messages/head?timeout=0");
    }

    HttpResponse lock() { return m_client->request("POST", "/orders/Messages/Head?timeout=0"); }

    int settle(const QByteArray& method, const HttpResponse& locked)
    {
        return m_client->request(method, QUrl(locked.header("Location")).path().toUtf8()).status;
    }

    static Json stampOf(const HttpResponse& response) { return parseJson(response.header("BrokerProperties")); }

    Message stored()
    {
        std::promise<Message> peeked;
        m_broker->withEngine([&](engine::Engine& engine) {
            engine.peek({"orders"}, 1, 1, {}, {&engine, [&](const Result<std::vector<engine::Delivery>>& result) {
                                                   peeked.set_value(result.value().at(0).decoded().message);
                                               }});
        });
        return peeked.get_future().get();
    }

    void store(const Message& message)
    {
        m_broker->withEngine([&](engine::Engine& engine) { engine.send({"orders"}, {encode(message)}); });
    }

private slots:
    void init()
    {
        m_broker.emplace(Topology{{
            {.address = {"orders"}, .settings = {.maxDeliveryCount = 2}},
            {.address = {"visits"}, .settings = {.requiresSession = true}},
            {.address = {"closed"}, .settings = {.status = EntityStatus::Disabled}},
            {.kind = EntityKind::Topic, .address = {"shop/news"}},
            {.kind = EntityKind::Subscription,
             .address = {"shop/news", "large"},
             .rules = {{"r", SqlExpression{"total > 100"}}}},
        }});
        m_client.emplace(m_broker->port());
    }

    void theBodyAndItsTypePassUntouched()
    {
        const QByteArray body = QByteArray::fromHex("00ff0d0a80");
        QCOMPARE(send(body, {{"Content-Type", "image/x-odd; a=B"}}).status, 201);
        QCOMPARE(send({}).status, 201);

        const HttpResponse first = take();
        QCOMPARE(first.status, 200);
        QCOMPARE(first.body, body);
        QCOMPARE(first.header("Content-Type"), "image/x-odd; a=B");
        QVERIFY(first.header("Location").isNull());
        QVERIFY(take().header("Content-Type").isNull());
        QCOMPARE(take().status, 204);
    }

    void brokerPropertiesComeBackSortedWithTheStamp()
    {
        const QByteArray sent = R"({"MessageId":"m","Label":"Zürich","CorrelationId":"c","To":"t","ReplyTo":"r",)"
                                R"("SessionId":"s","TimeToLive":90.5,"SequenceNumber":77,"Unknown":[]})";
        QCOMPARE(send("x", {{"BrokerProperties", sent}}).status, 201);

        Json stamp = stampOf(take());
        QVERIFY(parseHttpDate(fromJson<QString>(stamp["EnqueuedTimeUtc"])));
        stamp.erase("EnqueuedTimeUtc");
        stamp.erase("EnqueuedSequenceNumber");
        QCOMPARE(printJson(stamp),
                 R"({"CorrelationId":"c","DeliveryCount":1,"Label":"Zürich","MessageId":"m","PartitionKey":"s",)"
                 R"("ReplyTo":"r","SequenceNumber":1,"SessionId":"s","State":"Active","TimeToLive":90.5,"To":"t"})");
    }

    void aBareMessageGetsAnIdAndLivesForEver()
    {
        send("x", {{"BrokerProperties", R"({"TimeToLive":922337203685.47754})"}});
        const Json stamp = stampOf(take());
        QCOMPARE(fromJson<QString>(stamp["MessageId"]).size(), 32);
        QCOMPARE(stamp["TimeToLive"].get<double>(), 922337203685.47754);
    }

    void aHeadersTextDecidesItsType_data()
    {
        QTest::addColumn<QByteArray>("sent");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QByteArray>("received");
        const auto row = [](const QByteArray& sent, const QString& typed, const QByteArray& received = {}) {
            QTest::newRow(sent.constData()) << sent << typed << (received.isNull() ? sent : received);
        };
        row(R"("High")", "string High");
        row(R"("12")", "string 12");
        row(R"("")", "string ");
        // NOLINTBEGIN(modernize-raw-string-literal): moc misreads a raw string that holds a backslash.
        row("\"say \\\"hi\\\"\\r\\n\"", "string say \"hi\"\r\n");
        row("\"C:\\Users\"", "string C:\\Users", "\"C:\\\\Users\"");
        row(R"("Zürich")", "string Zürich", "\"Z\\u00fcrich\"");
        // NOLINTEND(modernize-raw-string-literal)
        row("bare text", "string bare text", R"("bare text")");
        row("True", "string True", R"("True")");
        row("nan", "string nan", R"("nan")");
        row("false", "bool false");
        row("-9007199254740993", "int64 -9007199254740993");
        row("2.5", "double 2.5");
        row("1e2", "double 100", "100.0");
        row(R"("Sun, 27 Mar 2022 02:30:00 GMT")", "datetime 2022-03-27T02:30:00Z");
    }

    void aHeadersTextDecidesItsType()
    {
        QFETCH(QByteArray, sent);
        QCOMPARE(send("x", {{"MyValue", sent}, {"User-Agent", "curl"}, {"Accept", "*/*"}}).status, 201);
        const Properties properties = stored().properties;
        QCOMPARE(properties.size(), 1U);
        QCOMPARE(properties[0].name, "MyValue");
        QTEST(typeName(properties[0].value) + ' ' + toText(properties[0].value), "typed");
        QTEST(take().header("MyValue"), "received");
    }

    void otherTypesArriveAsFarAsAHeaderCanSayThem()
    {
        const QString guid = "0f8fad5b-d9cb-469f-a165-70867728950e";
        store({.properties = {{"small", qint8{-5}},
                              {"huge", std::numeric_limits<quint64>::max()},
                              {"single", 0.1F},
                              {"money", Decimal::fromText("12.50")},
                              {"letter", U'x'},
                              {"id", QUuid(guid)},
                              {"span", Ticks(90s)},
                              {"link", Uri{"https://example.org"}},
                              {"nothing", Null()},
                              {"not a name", true},
                              {"Content-Length", qint64{1}},
                              {"Location", QString("Leeds")}},
               .body = Body::fromData("whole")});
        const HttpResponse response = lock();
        QCOMPARE(response.body, "whole");
        QByteArrayList properties;
        for (const auto& [name, value] : response.headers) {
            if (name == name.toLower()) {
                properties.append(name + '=' + value);
            }
        }
        const QByteArrayList expected{"small=-5",      "huge=18446744073709551615",     "single=0.1", "money=12.50",
                                      R"(letter="x")", "id=\"" + guid.toLatin1() + '"', "span=90"};
        QCOMPARE(properties, expected);
        QVERIFY(response.header("Location").startsWith("http://localhost:"));
    }

    void aLockCanBeRenewedReleasedAndCompleted()
    {
        send("x");
        const HttpResponse first = lock();
        QCOMPARE(first.status, 201);
        QCOMPARE(first.header("Location"), "http://" + m_client->defaultHeaders["Host"] + "/orders/messages/1/" +
                                               fromJson<QString>(stampOf(first)["LockToken"]).toLatin1());
        QVERIFY(stampOf(first).contains("LockedUntilUtc"));

        m_broker->advanceClock(30s);
        QCOMPARE(settle("POST", first), 200);
        m_broker->advanceClock(31s);
        QCOMPARE(lock().status, 204);
        QCOMPARE(settle("PUT", first), 200);

        const HttpResponse second = lock();
        QCOMPARE(stampOf(second)["DeliveryCount"].get<int>(), 2);
        QCOMPARE(settle("DELETE", first), 404);
        QCOMPARE(settle("DELETE", second), 200);
        QCOMPARE(m_broker->info("orders").counts.active, 0);
    }

    void deadLettersCanBeRead()
    {
        send("x");
        settle("PUT", lock());
        settle("PUT", lock());
        const HttpResponse dead = m_client->request("POST", "/orders/%24DeadLetterQueue/messages/head");
        QCOMPARE(dead.header("DeadLetterReason"), R"("MaxDeliveryCountExceeded")");
        QCOMPARE(settle("DELETE", dead), 200);
        QCOMPARE(m_broker->info("orders").counts.deadLetters, 0);
    }

    void aTopicRoutesByHeaders()
    {
        QCOMPARE(m_client->request("POST", "/shop~news/messages", "small", {{"total", "5"}}).status, 201);
        QCOMPARE(m_client->request("POST", "/shop/news/messages", "large", {{"total", "500"}}).status, 201);
        QCOMPARE(take("shop/news/subscriptions/large").body, "large");
        QCOMPARE(take("shop/news/subscriptions/large").status, 204);
    }

    void aScheduledMessageEndsALongPollWhenItIsDue()
    {
        const Json schedule{{"ScheduledEnqueueTimeUtc", httpDate(wallTime() + 1h).toStdString()}};
        send("later", {{"BrokerProperties", printJson(schedule)}});
        QCOMPARE(take().status, 204);
        m_client->write(m_client->format("DELETE", "/orders/messages/head"));
        m_broker->advanceClock(1h);
        QCOMPARE(m_client->readResponse().body, "later");
    }

    void aPollTakesOneMessageAndOneThatEndedTakesNone()
    {
        QCOMPARE(take().status, 204);
        sendBatch(R"([{"Body":"a"},{"Body":"b"}])");
        QCOMPARE(take().body, "a");
        QCOMPARE(m_broker->info("orders").counts.active, 1);
    }

    void aPollEndsWhenItsEntityIsDeleted()
    {
        m_client->write(m_client->format("DELETE", "/orders/messages/head"));
        QCOMPARE(HttpClient(m_broker->port()).request("DELETE", "/orders").status, 200);
        QCOMPARE(m_client->readResponse().status, 410);
    }

    void aBatchCarriesPropertiesOfBothKinds()
    {
        const QByteArray batch = R"([{"Body":"one","BrokerProperties":{"Label":"L","TimeToLiveTimeSpan":"0.00:00:40"},)"
                                 R"("UserProperties":{"Priority":"Low","Count":3}}, {"Body":"two"}])";
        QCOMPARE(sendBatch(batch).status, 201);
        const HttpResponse first = take();
        QCOMPARE(first.body, "one");
        QCOMPARE(stampOf(first)["TimeToLive"].get<int>(), 40);
        QCOMPARE(first.header("Priority") + first.header("Count"), R"("Low"3)");
        QVERIFY(first.header("Content-Type").isNull());
        QCOMPARE(take().body, "two");
    }

    void aBadBatchSendsNothing()
    {
        for (const char* json : {"", "{}", "[]", "[1]", R"([{"Body":"a"},{"Body":5}])", R"([{"Boddy":"a"}])"}) {
            QCOMPARE(sendBatch(json).status, 400);
        }
        QVERIFY(sendBatch(R"([{"Body":"a"},{"Body":5}])").body.contains("Message 2 of the batch: Body"));
        QCOMPARE(m_broker->info("orders").counts.active, 0);
    }

    void badBrokerPropertiesSendNothing()
    {
        for (const char* json : {"{", "[]", R"({"Label":5})", R"({"TimeToLive":0})", R"({"TimeToLive":"long"})",
                                 R"({"ScheduledEnqueueTimeUtc":"soon"})"}) {
            const HttpResponse response = send("x", {{"BrokerProperties", json}});
            QCOMPARE(response.status, 400);
            QVERIFY(response.body.contains("of the HTTP header 'BrokerProperties' is invalid."));
        }
        QCOMPARE(send("x", {{"BrokerProperties", R"({"SessionId":"a","PartitionKey":"b"})"}}).status, 400);
        QCOMPARE(m_broker->info("orders").counts.active, 0);
    }

    void failuresHaveAzuresStatuses()
    {
        QCOMPARE(m_client->request("POST", "/nowhere/messages", "x").status, 410);
        QCOMPARE(take("nowhere").status, 410);
        QCOMPARE(send(QByteArray(257 * 1024, 'x')).status, 403);
        QCOMPARE(m_client->request("POST", "/closed/messages", "x").status, 403);
        QCOMPARE(m_client->request("POST", "/visits/messages", "no session").status, 400);
        QCOMPARE(take("visits").status, 400);
        QCOMPARE(m_client->request("DELETE", "/orders/messages/head?timeout=soon").status, 400);
    }

    void eachOperationNeedsItsRight()
    {
        m_broker->create(
            {.address = {"guarded"}, .accessPolicies = {{"in", Right::Send, "k1"}, {"out", Right::Listen, "k2"}}});
        const HttpClient::Headers sender{{"Authorization", test::sasToken("k1", "guarded/messages", "in")}};
        const HttpClient::Headers listener{{"Authorization", test::sasToken("k2", "", "out")}};

        QCOMPARE(m_client->request("POST", "/guarded/messages", "x", listener).status, 401);
        QCOMPARE(m_client->request("POST", "/guarded/messages", "x", sender).status, 201);
        QCOMPARE(m_client->request("POST", "/guarded/messages/head", {}, sender).status, 401);
        const HttpResponse locked = m_client->request("POST", "/guarded/messages/head", {}, listener);
        const QByteArray path = QUrl(locked.header("Location")).path().toUtf8();
        for (const char* method : {"POST", "PUT", "DELETE"}) {
            QCOMPARE(m_client->request(method, path, {}, sender).status, 401);
        }
        QCOMPARE(m_client->request("DELETE", path, {}, listener).status, 200);

        QCOMPARE(send("x", sender).status, 401);
        QCOMPARE(send("x", {{"Authorization", test::sasToken("SAS_KEY_VALUE", "guarded")}}).status, 401);
        QCOMPARE(send("x", {{"Authorization", ""}}).status, 401);
    }
};

BUSBAR_TEST(RestTest);

} // namespace busbar::http

#include "rest_test.moc"
