#include "engine/documents.h"
#include "engine/faults.h"
#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;

class TestControlsTest : public QObject {
    Q_OBJECT

private slots:
    void aPauseStopsDeadlinesButNotTimeouts()
    {
        Time wall = parseTime("2030-01-01T00:00:00Z");
        engine::Clock clock([&wall] { return wall; });
        QStringList rung;
        engine::Alarm deadline(clock, [&] { rung << "deadline"; });
        deadline.set(clock.now() + 1min);
        clock.setPaused(true);
        clock.after(1min, this, [&] { rung << "timeout"; });
        wall += 1h;
        clock.advance(59s);
        QCOMPARE(rung, QStringList{"timeout"});
        QVERIFY(clock.toWall(clock.now() + 1s) == wall + 1s);

        clock.setPaused(false);
        QVERIFY(clock.offset() == 59s - 1h);
        wall += 1s;
        clock.advance(0s);
        QCOMPARE(rung, QStringList({"timeout", "deadline"}));
    }

    void whatWouldExpireIsWhatThenDoes()
    {
        Rig rig;
        rig.queue("q", {.defaultMessageTimeToLive = 1h, .deadLetteringOnMessageExpiration = true});
        rig.queue("idle", {.autoDeleteOnIdle = 1h});
        rig.queue("untouched");
        rig.send("q", note("locked"));
        rig.send("q", note("waiting"));
        rig.send("q", {.scheduledEnqueueTime = rig.now() + 30min});
        rig.receiveOne("q");
        QVERIFY(rig->expiriesWithin(59s).empty());
        QVERIFY(rig->expiriesWithin(1h) ==
                (std::vector<Expiries>{{.entity = {"idle"}, .deletedAsIdle = true}, {{"q"}, 1, 0, 1, 0, 2}}));
        rig.advance(1h);
        QVERIFY(!rig->find({"idle"}) && rig.counts("q").deadLetters == 2 && rig.counts("q").active == 1);
    }

    void aForwardedMessageIsNotScheduledAgainAfterAnAdvance()
    {
        Rig rig;
        rig.queue("target");
        rig.queue("q", {.forwardTo = "target"});
        rig.send("q", {.scheduledEnqueueTime = rig.now() + 1h});
        rig.advance(1h);
        QCOMPARE(rig.counts("target").active, 1);
    }

    void aResetLeavesOnlyTheTopology()
    {
        Rig rig;
        rig.queue("q", {.requiresSession = true, .requiresDuplicateDetection = true});
        rig.topic("t");
        rig.send("q", inSession("m", "x"));
        rig.send("t", {.scheduledEnqueueTime = rig.now() + 1h});
        auto holder = rig.openSession("q", "x");
        holder->take();
        rig->setSessionState({"q"}, "x", "state");
        rig.settleDown();

        QCOMPARE(rig->reset(), 2);
        QCOMPARE(rig.counts("q").bytes + rig.counts("t").scheduled, 0);
        QVERIFY(holder->closedBy.value().kind() == ErrorKind::SessionLockLost);
        holder.reset();
        rig.restart();
        QVERIFY(rig->sessionIds({"q"}, {}, 0, 10).isEmpty());
        QCOMPARE(rig.send("q", inSession("m", "x")), 2);
    }

    void faultsStrikeTheirShareUntilTheyAreSpent()
    {
        Rig rig;
        rig.topic("t");
        rig.subscription("t/subscriptions/s");
        rig->faults().add({.entity = Address{"T"},
                           .kind = FaultKind::Latency,
                           .calls = {FaultCall::Receive},
                           .count = 2,
                           .share = 0.25,
                           .delay = 1s});
        QString struck;
        for (int call = 0; call < 12; ++call) {
            QVERIFY(rig->faults().meet({"t"}, FaultCall::Send).delay == 0s);
            struck += rig->faults().meet({"t", "s"}, FaultCall::Receive).delay == 1s ? 'x' : '.';
        }
        QCOMPARE(struck, "...x...x....");
        BUSBAR_REFUSED(InvalidArgument, rig->faults().add({.share = 0}));
        BUSBAR_REFUSED(EntityNotFound, rig->faults().add({.entity = Address{"missing"}}));
    }

    void aLostLockIsReallyLost()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("m"));
        rig->faults().add({.kind = FaultKind::LockLost, .count = 1});
        const QUuid token = rig.receiveOne("q").stamp.lock->token;
        BUSBAR_REFUSED(MessageLockLost, rig->faults().meet({"q"}, FaultCall::Settle, token));
        QCOMPARE(rig.receiveOne("q").stamp.deliveryCount, 1);
    }

    void documentsSurviveARestart()
    {
        Rig rig;
        rig->documents().put("runs", "", QByteArray("a\0b", 3));
        rig->documents().put("runs", "gone", "x");
        rig.settleDown();
        rig->documents().remove("runs", "gone");
        rig.restart();
        QVERIFY(rig->documents().takeLoaded("runs") == (engine::Documents::Collection{{"", QByteArray("a\0b", 3)}}));
    }
};

BUSBAR_TEST(TestControlsTest);

} // namespace busbar::test

#include "test_controls_test.moc"
