#include "flow_rig.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using test::FlowRig;
using test::messageWith;
using test::WebService;

namespace {

QString webhookStep(const QString& more = {})
{
    return "{'type':'webhook','subscribeUrl':'SITE/subscribe','unsubscribeUrl':'SITE/unsubscribe',"
           "'subscribeBody':'{\\'callbackUrl\\':\\'@{listCallbackUrl()}\\',\\'product\\':\\'@{content}\\'}'" +
           more + "}, {'type':'send','entity':'out'}";
}

QString callbackUrlIn(const WebService::Request& subscribe)
{
    return fromJson<QString>(subscribe.json()["callbackUrl"]);
}

/// Starts a run with a message, and returns its callback URL once it waits.
QString startWaiting(FlowRig& rig, const QString& more = {})
{
    rig.define(webhookStep(more));
    rig.send(messageWith("a \"7\""));
    rig.waitForWaiting();
    return callbackUrlIn(rig.service.requests.at(0));
}

/// The endpoint's requests, once any call that the flow had begun has had its turn.
QByteArrayList settledTargets(FlowRig& rig)
{
    rig.advance(1h);
    rig.define("{'type':'http','url':'SITE/last'}");
    rig.send(messageWith("x"));
    test::waitUntil([&] { return rig.service.requests.back().target == "/last"; });
    QByteArrayList targets;
    for (const WebService::Request& request : rig.service.requests) {
        if (request.target != "/last") {
            targets.append(request.target);
        }
    }
    return targets;
}

} // namespace

class FlowWebhookTest : public QObject {
    Q_OBJECT

private slots:
    void theCallbackContinuesTheRunAndNobodyUnsubscribes()
    {
        FlowRig rig;
        const QString url = startWaiting(rig);
        const QString runId = rig.runs().at(0).id;
        const QString action = "%2Fruns%2F" + runId + "%2Factions%2Fwebhook%2F";
        const QRegularExpression form("/workflows/[0-9a-f]{32}/runs/" + runId +
                                      "/actions/webhook/run[?]api-version=2016-06-01&sp=" + action + "run%2C" + action +
                                      "read&sv=1.0&sig=[A-Za-z0-9_-]{43}$");
        QVERIFY2(url.contains(form), qPrintable(url));
        QCOMPARE(rig.service.requests.at(0).json()["product"], "a \"7\"");

        const test::HttpResponse accepted = rig.call(url, "first");
        QCOMPARE(accepted.status, 202);
        QCOMPARE(accepted.body, "");
        QCOMPARE(test::errorCodeOf(rig.call(url, "second")), "409 ActionNotWaiting");
        QCOMPARE(rig.waitForEnd().settlement, RunSettlement::Completed);
        QCOMPARE(rig.peek("out").at(0).message.body.content(), "first");
        QCOMPARE(settledTargets(rig), QByteArrayList{"/subscribe"});
    }

    void anEarlyCallbackWinsOverTheSubscribeReply()
    {
        FlowRig rig;
        int callbackStatus = 0;
        rig.service.answer = [&](const WebService::Request& request) {
            callbackStatus =
                rig.call(callbackUrlIn(request), "{\"objectId\":7}", {{"Content-Type", "text/plain"}}).status;
            return WebService::Answer{200, request.body};
        };
        const FlowInfo flow = rig.define(webhookStep(), "'type':'request'");
        QCOMPARE(rig.call(flow.triggerUrl, "7").status, 202);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(callbackStatus, 202);
        QCOMPARE(run.status, RunStatus::Succeeded);
        const Json output = parseJson(run.steps.at(1).output.toUtf8());
        QCOMPARE(output["statusCode"], 200);
        QCOMPARE(output["body"]["objectId"], 7);
        QCOMPARE(output["headers"]["Content-Type"], "text/plain");
    }

    void aRefusedCallbackLeavesTheRunWaiting()
    {
        FlowRig rig;
        const QString url = startWaiting(rig);
        const auto refusal = [&](const QString& changed) { return test::errorCodeOf(rig.call(changed)); };
        const QString flowId = url.section('/', 4, 4);
        QCOMPARE(test::errorCodeOf(rig.call(url, {}, {{"Authorization", "Bearer x"}})),
                 "401 DirectApiAuthorizationRequired");
        QCOMPARE(refusal(url.section('?', 0, 0)), "401 DirectApiAuthorizationRequired");
        QCOMPARE(refusal(QString(url).replace(flowId, QString(32, '0'))), "404 WorkflowNotFound");
        QCOMPARE(refusal(url.chopped(1)), "401 AuthorizationFailed");
        QCOMPARE(refusal(QString(url).replace("/actions/webhook/", "/actions/send/")), "401 AuthorizationFailed");
        const test::HttpResponse wrongMethod = rig.call(url, {}, {}, "GET");
        QCOMPARE(test::errorCodeOf(wrongMethod), "405 MethodNotAllowed");
        QCOMPARE(wrongMethod.header("Allow"), "POST");
        QCOMPARE(rig.runs().at(0).status, RunStatus::Waiting);

        QCOMPARE(rig.call(QString(url).replace("/workflows/", "/Workflows/")).status, 202);
        rig.waitForEnd();
        test::ask(rig.flows(), &client::Flows::clearHistory, QString("f"));
        QCOMPARE(refusal(url), "404 WorkflowRunNotFound");
        test::ask<FlowInfo>(rig.flows(), &client::Flows::regenerateKey, QString("f"));
        QCOMPARE(refusal(url), "401 AuthorizationFailed");
    }

    void aWaitSurvivesRestartsAndKeepsItsMessage()
    {
        FlowRig rig(FlowRig::OnDisk);
        const QString url = startWaiting(rig);
        for (int restarts = 0; restarts < 12; ++restarts) { // More than the deliveries that a message may have.
            rig.advance(24h);
            rig.restart();
            test::waitUntil([&] { return rig.counts().locked == 1; });
        }
        QCOMPARE(rig.call(url, "payload").status, 202);
        QCOMPARE(rig.waitForEnd().settlement, RunSettlement::Completed);
        QCOMPARE(rig.runs().size(), 1U);
        QCOMPARE(rig.service.requests.size(), 1U);
        QCOMPARE(rig.counts().active, 0);
        QCOMPARE(rig.peek("out").at(0).message.body.content(), "payload");
    }

    void aRestartKeepsTheDeadlineAndTheStepsThatTheRunBeganWith()
    {
        FlowRig rig(FlowRig::OnDisk);
        startWaiting(rig, ",'timeout':'10 d'");
        rig.define("{'type':'delay'}");
        rig.advance(6 * 24h);
        rig.restart();
        test::waitUntil([&] { return rig.counts().locked == 1; });
        rig.advance(4 * 24h);
        QCOMPARE(rig.waitForEnd().steps.at(1).status, RunStatus::TimedOut);
        QCOMPARE(rig.service.waitForRequest(2).target, "/unsubscribe");
    }

    void cancellingUnsubscribesOnceAndAbandons()
    {
        FlowRig rig;
        const QString url = startWaiting(rig);
        test::ask<FlowInfo>(rig.flows(), &client::Flows::save, rig.flowOf("{'type':'delay','duration':'90 d'}"));
        const auto run = test::ask<FlowRun>(rig.flows(), &client::Flows::cancel, QString("f"), rig.runs().at(0).id);
        QCOMPARE(run.status, RunStatus::Cancelled);
        QCOMPARE(run.steps.at(1).status, RunStatus::Cancelled);
        QCOMPARE(run.settlement, RunSettlement::Abandoned);
        QCOMPARE(test::errorCodeOf(rig.call(url)), "409 ActionNotWaiting");

        const WebService::Request unsubscribe = rig.service.waitForRequest(2);
        for (const char* header : {"x-ms-client-tracking-id", "x-ms-workflow-operation-name", "x-ms-workflow-run-id"}) {
            QVERIFY(!unsubscribe.headers[header].isEmpty());
            QCOMPARE(unsubscribe.headers[header], rig.service.requests.at(0).headers[header]);
        }
        test::ask<FlowInfo>(rig.flows(), &client::Flows::setEnabled, QString("f"), false);
        QCOMPARE(settledTargets(rig), QByteArrayList({"/subscribe", "/unsubscribe"}));
    }

    void afterNinetyDaysItUnsubscribesOnceAndDeadLetters()
    {
        FlowRig rig;
        startWaiting(rig);
        rig.advance(90 * 24h - 1s);
        QCOMPARE(rig.runs().at(0).status, RunStatus::Waiting);
        rig.advance(1s);
        const FlowRun run = rig.waitForEnd();
        QCOMPARE(run.steps.at(1).status, RunStatus::TimedOut);
        QCOMPARE(run.settlement, RunSettlement::DeadLettered);
        rig.service.waitForRequest(2);
        QCOMPARE(settledTargets(rig), QByteArrayList({"/subscribe", "/unsubscribe"}));
    }

    void successUnsubscribesIfAskedTo()
    {
        FlowRig rig;
        QCOMPARE(rig.call(startWaiting(rig, ",'unsubscribeOnSuccess':true")).status, 202);
        QCOMPARE(rig.service.waitForRequest(2).target, "/unsubscribe");
    }

    void aFailedSubscriptionFailsTheStepAndDoesNotUnsubscribe()
    {
        FlowRig rig;
        rig.service.answer = [](const auto&) { return WebService::Answer{400}; };
        rig.define(webhookStep());
        rig.send(messageWith("x"));
        QCOMPARE(rig.waitForEnd().error, "WebhookActionFailed: Subscribing failed: HTTP 400. Attempts: 1.");
        QCOMPARE(rig.counts().deadLetters, 1);
        QCOMPARE(settledTargets(rig), QByteArrayList{"/subscribe"});
    }

    void theCallbackUrlMayNameTheBrokerAsTheServiceKnowsIt()
    {
        FlowRig rig;
        const QString url = startWaiting(rig, ",'callbackOrigin':'http://busbar:5672'");
        QCOMPARE(QUrl(url).authority(), "busbar:5672");
        QCOMPARE(rig.call(url).status, 202);
    }
};

BUSBAR_TEST(FlowWebhookTest);
#include "flow_webhook_test.moc"
