#include "engine/trace_reading.h"
#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

namespace {

QStringList stepsOf(const Journey& journey)
{
    QStringList steps;
    for (const TraceEvent& event : journey.events) {
        steps << namesOf(event.kind).at(static_cast<qsizetype>(event.kind)) + ' ' + event.entity.path();
    }
    return steps;
}

std::vector<Journey> journeysOf(Rig& rig, const QString& id)
{
    rig.settleDown();
    return findJourneys(rig->trace(), id).journeys;
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void aJourneyRunsFromSenderToDeadLetter()
    {
        Rig rig;
        rig.queue("q", {.maxDeliveryCount = 2});
        rig.topic("t");
        rig.subscription("t/subscriptions/s", {{"r", SqlExpression{"1=1"}, SqlExpression{"SET a = 1"}}},
                         {.forwardTo = "q"});
        rig->send({"t"}, {encode(note("m"))}, nullptr, {}, "shop");
        rig.settle("q", rig.receiveOne("q"), Outcome::Abandon);
        rig.receiveOne("q");
        rig.advance(1min);
        rig->resubmit({"q"}, {1});
        rig.settle("q", rig.receiveOne("q"), Outcome::Complete);

        const Journey journey = journeysOf(rig, "m").at(0);
        QCOMPARE(stepsOf(journey),
                 QStringList({"sent t", "routed t", "enqueued t/subscriptions/s", "forwarded q", "delivered q",
                              "abandoned q", "delivered q", "lockExpired q", "deadLettered q/$deadletterqueue",
                              "resubmitted q", "delivered q", "completed q"}));
        QCOMPARE(journey.events[0].summary(), "Sent by shop");
        QVERIFY(journey.events[8].detail.startsWith("MaxDeliveryCountExceeded"));
    }

    void everyWayOfBeingLostLeavesItsMark()
    {
        Rig rig;
        rig.topic("t", {.requiresDuplicateDetection = true});
        rig.queue("q", {.defaultMessageTimeToLive = 1s, .requiresSession = true});
        rig.send("t", note("m"));
        rig.send("t", note("m"));
        BUSBAR_REFUSED(NotAllowed, rig.send("q", note("m")));
        rig.send("q", inSession("m", "x"));
        rig.advance(1s);
        QStringList ends;
        for (const Journey& journey : journeysOf(rig, "m")) {
            ends << stepsOf(journey).last();
        }
        QCOMPARE(ends, QStringList({"unmatched t", "duplicate t", "refused q", "expired q"}));
        QCOMPARE(recentEvents(rig->trace(), 0, 100, Address{"t"}, true).size(), 2);
        QCOMPARE(recentEvents(rig->trace(), 0, 1).at(0).messageId, "m");
    }

    void routingIsExplainedByTheRulesOfItsTime()
    {
        Rig rig;
        rig.topic("t");
        rig.subscription("t/subscriptions/eu", {{"region", SqlExpression{"region = 'EU'"}}});
        rig.subscription("t/subscriptions/us", {{"region", SqlExpression{"region = 'US'"}}});
        rig.send("t", note("m", {{"region", QString("US")}}));
        rig->removeRule({"t", "eu"}, "region");

        const TraceEvent routed = journey(rig->trace(), journeysOf(rig, "m").at(0).id).events.at(1);
        QCOMPARE(routed.detail, "Goes to us.");
        QVERIFY(routed.rules.at(0).subscription == "us" && routed.rules.at(0).verdict == "true");
        QVERIFY(routed.rules.at(1).verdict == "false" && routed.rules.at(1).reason.contains("'US'"));
    }

    void relatedMessagesFormATree()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("request", {{"x-conversationId", QString("talk")}}));
        rig->traceRun({"q"}, 1, "run-1");
        rig.send("q", {.messageId = "reply", .correlationId = "request"});
        rig.send("q", note("published", {{"x-ms-workflow-run-id", QString("run-1")}, {"interchangeid", QString("i")}}));
        rig.send("q", note("part", {{"InterchangeId", QString("i")}}));
        rig.send("q", note("stranger"));

        for (const char* id : {"request", "talk", "run-1", "i", "reply"}) {
            const std::vector<Journey> family = journeysOf(rig, id);
            QCOMPARE(family.size(), 4);
            QVERIFY(family[0].parentId.isEmpty() && family[1].parentId == family[0].id);
            QVERIFY(family[2].parentId == family[0].id && family[3].parentId == family[2].id);
            QCOMPARE(family[1].relation, "CorrelationId 'request'");
        }
    }

    void itIsBoundedAndKnowsOldMessagesAgainWhenTheyMove()
    {
        Rig rig;
        rig.queue("q");
        rig.queue("noise");
        rig.send("q", note("old"));
        rig->send({"noise"}, std::vector(700, encode(note("big", {{"filler", QString(30'000, 'x')}}))));
        QVERIFY(journeysOf(rig, "old").empty());
        rig.receiveOne("q");
        QCOMPARE(stepsOf(journeysOf(rig, "old").at(0)), QStringList{"delivered q"});
    }
};

BUSBAR_TEST(TraceTest);

} // namespace busbar::test

#include "trace_test.moc"
