#include "flow_rig.h"
#include "support/registry.h"

#include <QSignalSpy>

using namespace busbar;
using namespace std::chrono_literals;
using test::FlowRig;
using test::messageWith;
using test::textOf;
using test::WebService;

class FlowConsumerTest : public QObject {
    Q_OBJECT

private slots:
    void aDelayInsideTheLockCompletesAndNotifies()
    {
        FlowRig rig;
        QSignalSpy changes(&rig.flows(), &client::Flows::changed);
        QSignalSpy notices(&rig.flows(), &client::Flows::notified);
        rig.flows().watch();
        test::waitUntil([&] { return !changes.isEmpty(); });

        Flow flow = flowTemplates().at(0).flow;
        flow.name = "f";
        flow.trigger.entity = "in";
        test::ask<FlowInfo>(rig.flows(), &client::Flows::create, flow);
        Message message = messageWith("one\ntwo");
        message.messageId = "m1";
        rig.send(message);
        rig.waitForWaiting();
        rig.advance(19s);
        QCOMPARE(rig.counts().active, 1);

        QTest::ignoreMessage(QtInfoMsg, "Flow 'f': Completed m1: one two");
        rig.advance(1s);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.status, RunStatus::Succeeded);
        QCOMPARE(run.settlement, RunSettlement::Completed);
        QCOMPARE(run.message->messageId, "m1");
        QCOMPARE(run.steps.at(3).output, "Completed m1: one\ntwo");
        QCOMPARE(rig.counts().active, 0);
        test::waitUntil([&] { return !notices.isEmpty(); });
        QCOMPARE(notices[0][0].value<FlowNotification>().runId, run.id);
    }

    void aDelayBeyondTheLockLosesItAndTheMessageComesAgain()
    {
        FlowRig rig;
        rig.define("{'type':'delay','duration':'70 s'}, {'type':'complete'}, {'type':'notify','text':'done'}");
        rig.send(messageWith("x"));
        rig.waitForWaiting();
        rig.advance(70s);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.status, RunStatus::Failed);
        QCOMPARE(run.settlement, RunSettlement::LockLost);
        QVERIFY(run.error.startsWith("MessageLockLost"));
        QCOMPARE(run.steps.at(2).status, RunStatus::Failed);
        QCOMPARE(run.steps.at(3).status, RunStatus::Skipped);
        QCOMPARE(rig.waitForWaiting(2).message->sequenceNumber, run.message->sequenceNumber);
    }

    void aValidEndpointGetsTheMessageWhichIsCompleted()
    {
        FlowRig rig;
        rig.define("{'type':'http','url':'SITE/orders?a=1','headers':['X-Env: test']}");
        Message message = messageWith("{\"id\":7}");
        message.contentType = "application/json\r\nX-Smuggled: yes";
        rig.send(message);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.settlement, RunSettlement::Completed);
        const WebService::Request request = rig.service.waitForRequest(1);
        QCOMPARE(request.method + ' ' + request.target, "POST /orders?a=1");
        QCOMPARE(request.body, "{\"id\":7}");
        QVERIFY(request.headers["content-type"].startsWith("application/json"));
        QVERIFY(!request.headers.contains("x-smuggled"));
        QCOMPARE(request.headers["x-env"], "test");
        QCOMPARE(request.headers["x-ms-workflow-run-id"], run.id.toUtf8());
        QCOMPARE(request.headers["x-ms-client-tracking-id"], run.id.toUtf8());
    }

    void theBodyMayBeTheOutputOfALogicAppsTrigger()
    {
        FlowRig rig;
        rig.define("{'type':'http','url':'SITE/','body':'TriggerJson'}");
        rig.send(messageWith("{\"id\":7}", {{"total", qint64(250)}}));
        const Json json = rig.service.waitForRequest(1).json();
        QCOMPARE(json["ContentData"], "eyJpZCI6N30=");
        QCOMPARE(json["SequenceNumber"], 1);
        QCOMPARE(json["Properties"]["DeliveryCount"], "1");
        QCOMPARE(json["Properties"]["total"], "250");
        QCOMPARE(json["ScheduledEnqueueTimeUtc"], "0001-01-01T00:00:00Z");
    }

    void anInvalidEndpointDeadLettersAtOnce_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("description");
        QTest::newRow("not found") << 404 << "HTTP 404. Attempts: 1.";
        QTest::newRow("unauthorized") << 401 << "HTTP 401. Attempts: 1.";
        QTest::newRow("redirect") << 307 << "HTTP 307. Attempts: 1.";
        QTest::newRow("nobody listens") << 0 << "Connection refused. Attempts: 1.";
    }

    void anInvalidEndpointDeadLettersAtOnce()
    {
        QFETCH(int, status);
        QFETCH(QString, description);
        FlowRig rig;
        rig.service.answer = [&](const auto&) { return WebService::Answer{status, "no", "Location: /other\r\n"}; };
        rig.define("{'type':'http','url':'SITE/'}");
        if (status == 0) {
            rig.service.stop();
        }
        rig.send(messageWith("x"));
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.status, RunStatus::Succeeded);
        QCOMPARE(run.steps.at(1).status, RunStatus::Failed);
        QCOMPARE(run.settlement, RunSettlement::DeadLettered);
        const Message dead = rig.peek("in/$deadletterqueue").at(0).message;
        QCOMPARE(textOf(dead, deadLetterReasonProperty), "HttpActionFailed");
        QCOMPARE(textOf(dead, deadLetterDescriptionProperty), description);
        QCOMPARE(rig.service.requests.size(), status == 0 ? 0U : 1U);
    }

    void retriesOutlastTheLockWhichIsRenewed()
    {
        FlowRig rig;
        rig.service.answer = [](const auto&) { return WebService::Answer{503}; };
        rig.define("{'type':'http','url':'SITE/'}");
        rig.send(messageWith("x"));
        std::size_t attempts = 0;
        for (const Duration pause : {7500ms, 15'000ms, 30'000ms, 45'000ms}) {
            rig.waitForAttempts(1, ++attempts);
            rig.advance(pause);
        }
        QCOMPARE(rig.waitForEnd().error, "HttpActionFailed: HTTP 503. Attempts: 5.");
        QCOMPARE(rig.counts().deadLetters, 1);
        QCOMPARE(rig.runs().size(), 1U);
    }

    void aSilentEndpointTimesOut()
    {
        FlowRig rig;
        rig.service.answer = [](const auto&) { return WebService::Answer{0}; };
        rig.define("{'type':'http','url':'SITE/','retry':'None'}");
        rig.send(messageWith("x"));
        rig.service.waitForRequest(1);
        rig.advance(2min);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.steps.at(1).status, RunStatus::TimedOut);
        QCOMPARE(run.settlement, RunSettlement::DeadLettered);
    }

    void anAcceptedAnswerWithALocationIsPolled()
    {
        FlowRig rig;
        rig.service.answer = [](const WebService::Request& request) {
            return request.target == "/job" ? WebService::Answer{200, "result"}
                                            : WebService::Answer{202, {}, "Location: /job\r\nRetry-After: 5\r\n"};
        };
        rig.define("{'type':'http','url':'SITE/','useResponse':true}, {'type':'send','entity':'out'}");
        rig.send(messageWith("x"));
        rig.waitForAttempts(1, 1);
        rig.advance(5s);
        rig.waitForEnd();
        QCOMPARE(rig.service.requests.at(1).method, "GET");
        QCOMPARE(rig.peek("out").at(0).message.body.content(), "result");
    }

    void aFailureMayAbandonLaterInstead()
    {
        FlowRig rig;
        rig.service.answer = [&](const auto&) {
            return WebService::Answer{rig.service.requests.size() == 1 ? 400 : 200};
        };
        rig.define("{'type':'http','url':'SITE/'}", "'onFailure':'AbandonLater','retryInterval':'10 min'");
        rig.send(messageWith("x"));
        rig.waitForAttempts(1, 1);
        rig.advance(9min);
        QVERIFY(rig.runs().at(0).isActive());
        rig.advance(1min);
        QCOMPARE(rig.waitForEnd(1).settlement, RunSettlement::Abandoned);
        QCOMPARE(rig.waitForEnd(2).settlement, RunSettlement::Completed);
    }

    void concurrencyBoundsTheRunsAndDisablingAbandonsTheirMessages()
    {
        FlowRig rig;
        for (int index = 0; index < 5; ++index) {
            rig.send(messageWith("x"));
        }
        rig.define("{'type':'delay'}", "'concurrency':3");
        rig.waitForWaiting(3);
        QCOMPARE(rig.counts().locked, 3);
        test::ask<FlowInfo>(rig.flows(), &client::Flows::setEnabled, QString("f"), false);
        QCOMPARE(rig.runs().size(), 3U);
        QCOMPARE(rig.runs().at(2).status, RunStatus::Cancelled);
        QCOMPARE(rig.runs().at(2).settlement, RunSettlement::Abandoned);
        QCOMPARE(rig.counts().locked, 0);
        QCOMPARE(rig.counts().active, 5);
    }

    void aPollingTriggerRestsUntilItsIntervalOrACommand()
    {
        FlowRig rig;
        rig.send(messageWith("1"));
        rig.define({}, "'pollInterval':'3 min'");
        rig.waitForEnd(1);
        rig.send(messageWith("2"));
        rig.advance(179s);
        QCOMPARE(rig.runs().size(), 1U);
        rig.advance(1s);
        rig.waitForEnd(2);
        rig.send(messageWith("3"));
        test::ask<FlowInfo>(rig.flows(), &client::Flows::pollNow, QString("f"));
        QCOMPARE(rig.waitForEnd(3).settlement, RunSettlement::Completed);
    }

    void aMissingSourceIsReportedAndTriedAgain()
    {
        FlowRig rig;
        rig.define({}, "'entity':'later'");
        test::waitUntil([&] { return rig.info().problem.contains("later"); });
        rig.broker().create({EntityKind::Queue, {"later"}});
        rig.send(messageWith("x"), "later");
        rig.advance(1min);
        rig.waitForEnd();
        QCOMPARE(rig.info().problem, "");
    }

    void aMessageInTheCatchAllGoesBackToItsSenderIfThatHostIsListed()
    {
        FlowRig rig;
        WebService stranger;
        EntityDescription topic{EntityKind::Topic, {"orders"}};
        topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
        topic.settings.catchAllSubscription = "unrouted";
        test::ask<ApplyReport>(rig.space(), &client::Namespace::apply,
                               Topology{{topic, {EntityKind::Subscription, {"orders", "unrouted"}}}});
        Flow flow = flowTemplates().back().flow;
        flow.name = "f";
        flow.trigger.entity = "orders/subscriptions/unrouted";
        flow.steps[0].allowedHosts = QStringList{rig.service.host()};
        test::ask<FlowInfo>(rig.flows(), &client::Flows::save, flow);

        for (const QString& replyTo : {rig.service.url("/nack"), stranger.url("/nack"), QString("a-queue")}) {
            Message order = messageWith("order 99");
            order.replyTo = replyTo;
            rig.send(order, "orders");
        }
        QCOMPARE(rig.waitForEnd(1).settlement, RunSettlement::Completed);
        QCOMPARE(rig.service.requests.at(0).body, "order 99");
        QVERIFY(rig.waitForEnd(2).error.contains("not among the step's allowed hosts"));
        QVERIFY(rig.waitForEnd(3).error.contains("ReplyTo: It is not an absolute"));
        QVERIFY(stranger.requests.empty());
        QCOMPARE(rig.counts(flow.trigger.entity).deadLetters, 2);
    }
};

BUSBAR_TEST(FlowConsumerTest);
#include "flow_consumer_test.moc"
