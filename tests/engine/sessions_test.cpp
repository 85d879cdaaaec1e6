#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

class SessionsTest : public QObject {
    Q_OBJECT

private slots:
    void sessionEntitiesAndPlainOnesRefuseEachOthersClients()
    {
        Rig rig;
        rig.queue("s", {.requiresSession = true});
        rig.queue("plain");
        BUSBAR_REFUSED(NotAllowed, rig.send("s", note("a")));
        BUSBAR_REFUSED(NotAllowed, rig.open("s"));
        BUSBAR_REFUSED(NotAllowed, rig.openSession("plain", "x"));
        QVERIFY(rig.open("s/$deadletterqueue")->take().empty());
    }

    void theNextSessionIsTheOneWithTheOldestMessage()
    {
        Rig rig;
        rig.queue("s", {.requiresSession = true});
        rig.send("s", inSession("z1", "z"));
        rig.send("s", inSession("a1", "a"));
        rig.send("s", inSession("z2", "z"));
        rig.restart();
        const auto first = rig.openSession("s", {});
        const auto second = rig.openSession("s", {});
        QCOMPARE(idsOf(first->take()), QStringList({"z1", "z2"}));
        QCOMPARE(second->session.value(), "a");
        BUSBAR_REFUSED(SessionCannotBeLocked, rig.openSession("s", "z"));
        rig.send("s", inSession("z3", "z"));
        QCOMPARE(idsOf(first->take()), QStringList{"z3"});
    }

    void aReceiverWaitsForASessionAndThenTimesOut()
    {
        Rig rig;
        rig.queue("s", {.lockDuration = 5min, .requiresSession = true});
        const auto lucky = rig.openSession("s", {});
        const auto unlucky = rig.openSession("s", {});
        rig.send("s", inSession("m", "x"));
        rig.settleDown();
        rig.advance(65s);
        QCOMPARE(lucky->session.value(), "x");
        QVERIFY(!lucky->closedBy);
        QVERIFY(unlucky->closedBy.value().kind() == ErrorKind::Timeout);
    }

    void closingCountsNoDeliveryButLosingTheLockDoes()
    {
        Rig rig;
        rig.queue("s", {.requiresSession = true});
        rig.send("s", inSession("m", "x"));
        rig.openSession("s", "x")->take();

        const auto holder = rig.openSession("s", "x");
        const ReceivedMessage message = holder->take().at(0);
        QCOMPARE(message.stamp.deliveryCount, 0);
        rig.advance(50s);
        rig->renewSessionLock({"s"}, "x");
        rig.advance(50s);
        QVERIFY(!holder->closedBy);
        rig.advance(10s);
        QVERIFY(holder->closedBy.value().kind() == ErrorKind::SessionLockLost);
        BUSBAR_REFUSED(SessionLockLost, rig.settle("s", message, Outcome::Complete));
        QCOMPARE(rig.openSession("s", {})->take().at(0).stamp.deliveryCount, 1);
    }

    void stateOutlivesMessagesAndRestarts()
    {
        Rig rig;
        rig.queue("s", {.requiresSession = true});
        BUSBAR_REFUSED(SessionLockLost, rig->setSessionState({"s"}, "x", "no lock"));
        for (const auto& [id, state] : {std::pair{"x", "kept"}, std::pair{"", ""}}) {
            const auto holder = rig.openSession("s", id);
            QVERIFY(!rig->sessionState({"s"}, id));
            rig->setSessionState({"s"}, id, state);
        }
        rig.send("s", inSession("m", "y"));
        rig.restart();
        QCOMPARE(rig->sessionIds({"s"}, {}, 0, 10), QStringList({"", "x", "y"}));
        QCOMPARE(rig->sessionIds({"s"}, rig.now() - 1s, 1, 10), QStringList{"x"});
        for (const auto& [id, state] : {std::pair{"x", "kept"}, std::pair{"", ""}}) {
            const auto holder = rig.openSession("s", id);
            QCOMPARE(rig->sessionState({"s"}, id).value(), state);
            rig->setSessionState({"s"}, id, {});
        }
        rig.restart();
        QCOMPARE(rig->sessionIds({"s"}, {}, 0, 10), QStringList{"y"});
    }

    void aSessionSubscriptionDeadLettersWhatHasNoSession()
    {
        Rig rig;
        rig.topic("t");
        rig.subscription("t/subscriptions/strict", {Rule::matchAll()}, {.requiresSession = true});
        rig.subscription("t/subscriptions/given",
                         {{"r", SqlExpression{"1=1"}, SqlExpression{"SET sys.SessionId = 'x'"}}},
                         {.requiresSession = true});
        rig.send("t", note("m"));
        QCOMPARE(propertyOf(rig.peek("t/subscriptions/strict/$deadletterqueue").at(0), deadLetterReasonProperty),
                 "Session id is null.");
        BUSBAR_REFUSED(NotAllowed, rig->resubmit(Address::parse("t/subscriptions/strict"), {1}));
        QCOMPARE(idsOf(rig.openSession("t/subscriptions/given", "x")->take()), QStringList{"m"});
    }
};

BUSBAR_TEST(SessionsTest);

} // namespace busbar::test

#include "sessions_test.moc"
