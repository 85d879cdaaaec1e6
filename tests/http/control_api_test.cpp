#include "model/json.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/shop.h"

#include <QTest>

using namespace busbar;

namespace {

/// The data of the next event with that name.
Json nextControlEvent(test::HttpClient& stream, const QByteArray& name)
{
    stream.readUntil("event: " + name + "\ndata: ");
    return parseJson(stream.readUntil("\n\n"));
}

void openControlEvents(test::HttpClient& stream)
{
    QCOMPARE(stream.get("/_busbar/events").header("Content-Type"), "text/event-stream");
    nextControlEvent(stream, "ready");
}

} // namespace

class ControlApiTest : public QObject {
    Q_OBJECT

private slots:
    void aScriptNeedsOnlyTheKey()
    {
        test::RunningBroker broker(test::shopTopology());
        test::HttpClient http(broker.port());
        http.defaultHeaders["Authorization"] = "Bearer SAS_KEY_VALUE";
        QCOMPARE(http.request("POST", "/_busbar/send/orders",
                              R"({"messages": [{"body": "hi", "properties": {"total": 250}}]})")
                     .status,
                 200);
        const Json received = parseJson(http.request("POST", "/_busbar/receive/orders/subscriptions/large").body);
        QVERIFY(received["messages"][0]["body"] == "hi");
        QVERIFY(parseJson(http.request("POST", "/_busbar/clock/advance", R"({"by": "90 d"})").body)["offset"] ==
                "P90D");
        QCOMPARE(http.get("/_busbar/info", {{"Authorization", ""}}).status, 401);
    }

    void badRequestsNameTheCauseAndChangeNothing_data()
    {
        QTest::addColumn<QByteArray>("request");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* request, const char* body, int status, const char* cause) {
            QTest::addRow("%s %s", request, body) << QByteArray(request) << QByteArray(body) << status << cause;
        };
        row("GET nothing", "", 404, "no route GET /_busbar/nothing");
        row("GET entities/absent", "", 404, "absent");
        row("POST send/invoices", "{", 400, "line 1");
        row("POST send/invoices", R"({"messages": [{}, {"bdy": "x"}]})", 400, "bdy");
        row("POST send/invoices", "[]", 400, "object");
        row("GET peek/invoices?count=many", "", 400, "count");
        row("POST receive/invoices", R"({"count": 0})", 400, "count");
        row("POST receive/invoices", R"({"wait": "never"})", 400, "wait");
        row("POST complete/invoices", R"({"lockTokens": ["x"]})", 400, "'x'");
        row("POST resubmit/invoices", "{}", 400, "sequenceNumbers");
        row("PUT rules/orders/subscriptions/eu", "", 400, "rules");
        row("PUT rules/orders/subscriptions/eu", R"({"rule": []})", 400, "rule");
        row("PUT settings/invoices", R"({"maxDeliveryCount": 0})", 400, "1");
        row("PUT settings/invoices/$deadletterqueue", R"({"maxDeliveryCount": 2})", 400, "dead");
        row("DELETE entities/invoices/$deadletterqueue", "", 400, "dead");
        row("POST purge/orders", "", 400, "topic");
        row("POST clock/advance", R"({"by": "soon"})", 400, "soon");
        row("POST purge/invoices", R"({"states": ["deferred"]})", 400, "states");
        row("POST reset", R"({"entity": "invoices"})", 400, "entity");
        row("POST search/invoices", R"({"selection": {"filter": "total >"}})", 400, "filter");
        row("POST act/invoices", R"({"action": {"kind": "delete"}})", 400, "selection");
        row("POST act/invoices", R"({"selection": {"txt": "a"}, "action": {"kind": "delete"}})", 400, "txt");
        row("POST act/invoices?slice=yes", R"({"selection": {}, "action": {"kind": "delete"}})", 400, "slice");
        row("POST apply", R"({"entities": [{"kind": "queue", "path": "a"}], "remove": ["absent"]})", 404, "absent");
        row("POST faults", R"({"kind": "flood"})", 400, "serverBusy");
        row("DELETE faults/first", "", 400, "first");
        row("GET trace", "", 400, "'id'");
        row("PUT session-state/chats?id=a", "{}", 400, "stateBase64");
    }

    void badRequestsNameTheCauseAndChangeNothing()
    {
        QFETCH(const QByteArray, request);
        QFETCH(const QByteArray, body);
        QFETCH(const QString, cause);
        test::RunningBroker broker(test::shopTopology());
        test::HttpClient http(broker.port());
        const auto state = [&] {
            Json entities = parseJson(http.get("/_busbar/entities").body)["entities"];
            std::ranges::for_each(entities, [](Json& entity) { entity.erase("accessedAt"); });
            return printJson(entities);
        };
        const QByteArray before = state();
        const test::HttpResponse response =
            http.request(request.split(' ').first(), "/_busbar/" + request.split(' ').last(), body);
        QTEST(response.status, "status");
        QVERIFY2(fromJson<QString>(parseJson(response.body)["error"]["message"]).contains(cause), response.body);
        QCOMPARE(state(), before);
    }

    void oneRequestDoesAWholeJobUnlessItAsksForASlice()
    {
        test::RunningBroker broker(test::shopTopology());
        broker.withEngine([](engine::Engine& engine) {
            engine.send({"invoices"}, std::vector(4500, encode({.subject = "hay"})));
            engine.send({"invoices"}, {encode({.subject = "needle"})});
        });
        test::HttpClient http(broker.port());
        const auto post = [&](const QByteArray& route, const QByteArray& body) {
            return parseJson(http.request("POST", "/_busbar/" + route, body).body);
        };
        QVERIFY(post("search/invoices", R"({"selection": {"text": "needle"}})")["messages"].size() == 1);
        QVERIFY(post("search/invoices", R"({"selection": {"text": "hay"}, "count": 0})")["matches"] == 4500);
        QVERIFY(post("search/invoices", R"({"count": 3})")["messages"].size() == 3);

        const QByteArray deadLetterHay = R"({"selection": {"text": "hay"}, "action": {"kind": "deadLetter"}})";
        QVERIFY(post("act/invoices?slice=true", deadLetterHay)["progress"].contains("rest"));
        QVERIFY(!post("act/invoices", deadLetterHay)["progress"].contains("rest"));
        QCOMPARE(broker.info("invoices").counts.deadLetters, 4500);
        QCOMPARE(http.request("POST", "/_busbar/resubmit/invoices", R"({"sequenceNumbers": [1, 9999]})").status, 404);
        QVERIFY(post("resubmit/invoices", R"({"all": true})")["count"] == 4500);
        QVERIFY(post("purge/invoices", "")["count"] == 4501);
    }

    void listsAndEventsHoldNoKeys()
    {
        test::RunningBroker broker(test::shopTopology());
        test::HttpClient stream(broker.port());
        openControlEvents(stream);
        const QByteArray key = addPolicies(broker).front().primaryKey.toUtf8();

        QByteArray event;
        while (!event.contains("listen")) {
            event = printJson(nextControlEvent(stream, "changes"));
        }
        QVERIFY(!event.contains(key));
        test::HttpClient http(broker.port());
        QVERIFY(!http.get("/_busbar/entities").body.contains(key));
        QVERIFY(!http.get("/_busbar/entities/invoices").body.contains(key));
        QVERIFY(http.get("/_busbar/access-policies/invoices").body.contains(key));
    }

    void manyChangesMakeOneEventAndIdlenessNone()
    {
        test::RunningBroker broker(test::shopTopology());
        test::HttpClient stream(broker.port());
        openControlEvents(stream);
        broker.withEngine([](engine::Engine& engine) {
            for (int index = 0; index < 100; ++index) {
                engine.send({"invoices"}, {encode(Message())});
            }
        });
        qint64 active = 0;
        while (active == 0) { // An earlier event may tell of the topology's creation.
            for (const EntityInfo& entity : listFromJson<EntityInfo>(nextControlEvent(stream, "changes")["entities"])) {
                active += entity.counts.active;
            }
        }
        QCOMPARE(active, 100);

        broker.advanceClock(std::chrono::seconds(1));
        QCOMPARE(stream.readUntil("\n"), "event: clock\n");
    }

    void aSlowReaderSkipsToTheLatestState()
    {
        constexpr int rounds = 24;
        test::RunningBroker broker;
        test::HttpClient slow(broker.port());
        test::HttpClient quick(broker.port());
        openControlEvents(slow);
        openControlEvents(quick);

        // Its events are large enough to fill the operating system's buffers.
        const RuleTest bulky{"bulky", {.body = Body::fromData(QByteArray(1'000'000, 'x'))}};
        broker.create({EntityKind::Topic, {"orders"}, {}, {}, {bulky}});
        const auto nextArrivals = [](test::HttpClient& stream) {
            stream.readUntil(R"("arrived":)");
            return stream.readUntil(",").chopped(1).toInt();
        };
        for (int round = 1; round <= rounds; ++round) {
            broker.withEngine([](engine::Engine& engine) { engine.send({"orders"}, {encode(Message())}); });
            while (nextArrivals(quick) < round) {
            }
        }

        int events = 1;
        while (nextArrivals(slow) < rounds) {
            ++events;
        }
        QVERIFY(events < rounds);
    }

private:
    static std::vector<AccessPolicy> addPolicies(test::RunningBroker& broker)
    {
        EntityDescription invoices = broker.info("invoices").description;
        invoices.accessPolicies = {{"send", Right::Send, randomKey(), randomKey()},
                                   {"listen", Right::Listen, randomKey(), randomKey()},
                                   {"manage", Right::Send | Right::Listen | Right::Manage, randomKey(), randomKey()}};
        broker.withEngine([&](engine::Engine& engine) { engine.update(invoices); });
        return invoices.accessPolicies;
    }
};

BUSBAR_TEST(ControlApiTest);

#include "control_api_test.moc"
