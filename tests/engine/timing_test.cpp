#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

class TimingTest : public QObject {
    Q_OBJECT

private slots:
    void theShortestTimeToLiveWins()
    {
        Rig rig;
        rig.topic("t", {.defaultMessageTimeToLive = 1h});
        rig.subscription("t/subscriptions/drops");
        rig.subscription("t/subscriptions/keeps", {Rule::matchAll()},
                         {.defaultMessageTimeToLive = 10min, .deadLetteringOnMessageExpiration = true});
        Message brief = note("brief");
        brief.timeToLive = 1min;
        rig.send("t", brief);
        rig.send("t", note("plain"));
        rig.advance(1min);
        QCOMPARE(idsOf(rig.peek("t/subscriptions/drops")), QStringList{"plain"});
        rig.restart();
        rig.advance(9min);
        const auto dead = rig.peek("t/subscriptions/keeps/$deadletterqueue");
        QCOMPARE(idsOf(dead), QStringList({"brief", "plain"}));
        QCOMPARE(propertyOf(dead[0], deadLetterReasonProperty), "TTLExpiredException");
        rig.advance(50min);
        QCOMPARE(rig.counts("t/subscriptions/drops").active + rig.counts("t/subscriptions/drops").deadLetters, 0);
        QCOMPARE(rig.counts("t/subscriptions/keeps").deadLetters, 2);
    }

    void aLockedMessageExpiresOnlyWhenItReturns()
    {
        Rig rig;
        rig.queue("q", {.defaultMessageTimeToLive = 10s});
        rig.send("q", note("completed"));
        rig.send("q", note("abandoned"));
        const auto received = rig.open("q")->take();
        rig.advance(30s);
        rig.settle("q", received.at(0), Outcome::Complete);
        QCOMPARE(rig.counts("q").active, 1);
        rig.settle("q", received.at(1), Outcome::Abandon);
        QCOMPARE(rig.counts("q").active, 0);
    }

    void aScheduledMessageJoinsTheBackUnderANewNumber()
    {
        Rig rig;
        rig.queue("q", {.defaultMessageTimeToLive = 30min});
        Message later = note("later");
        later.scheduledEnqueueTime = rig.now() + 1h;
        const qint64 kept = rig.send("q", later);
        rig->cancelScheduled({"q"}, {rig.send("q", later)});
        QCOMPARE(rig.counts("q").scheduled, 1);
        QVERIFY(rig.open("q")->take().empty());
        rig.advance(59min);
        rig.send("q", note("sooner"));
        rig.restart();
        rig.advance(1min);
        const auto received = rig.open("q")->take();
        QCOMPARE(idsOf(received), QStringList({"sooner", "later"}));
        QCOMPARE(received[1].stamp.sequenceNumber, 4);
        BUSBAR_REFUSED(MessageNotFound, rig->cancelScheduled({"q"}, {kept}));
    }

    void aTopicRoutesAScheduledMessageWhenItIsDue()
    {
        Rig rig;
        rig.topic("t");
        Message later = note("later");
        later.scheduledEnqueueTime = rig.now() + 1h;
        rig.send("t", later);
        rig.restart();
        rig.subscription("t/subscriptions/s");
        QCOMPARE(rig.counts("t").scheduled, 1);
        rig.advance(1h);
        QCOMPARE(idsOf(rig.peek("t/subscriptions/s")), QStringList{"later"});
        QCOMPARE(rig.counts("t").scheduled + rig.counts("t").active, 0);
    }

    void duplicatesAreDroppedForTheWindowAcrossARestart()
    {
        Rig rig;
        rig.queue("q", {.requiresDuplicateDetection = true, .duplicateDetectionHistoryTimeWindow = 10min});
        rig.send("q", note("a"));
        rig.settle("q", rig.receiveOne("q"), Outcome::Complete);
        rig.advance(9min);
        rig.restart();
        rig.send("q", note("a"));
        rig.send("q", note("A"));
        QCOMPARE(idsOf(rig.peek("q")), QStringList{"A"});
        rig.advance(1min);
        rig.send("q", note("a"));
        rig.send("q", note("A"));
        QCOMPARE(idsOf(rig.peek("q")), QStringList({"A", "a"}));
    }

    void anIdleEntityIsDeleted()
    {
        Rig rig;
        const EntitySettings temporary{.autoDeleteOnIdle = 5min};
        for (const char* name : {"idle", "used", "listened", "target"}) {
            rig.queue(name, temporary);
        }
        rig.queue("source", {.forwardTo = "target", .autoDeleteOnIdle = 5min});
        rig.topic("t");
        rig.subscription("t/subscriptions/s", {Rule::matchAll()}, temporary);
        const auto listener = rig.open("listened");
        rig.advance(4min);
        rig.send("used", note("a"));
        rig.send("t", note("arriving messages do not count"));
        rig.advance(1min);

        QStringList left;
        for (const EntityInfo& info : rig->entities()) {
            left << info.description.address.path();
        }
        QCOMPARE(left, QStringList({"listened", "source", "t", "target", "used"}));
    }
};

BUSBAR_TEST(TimingTest);

} // namespace busbar::test

#include "timing_test.moc"
