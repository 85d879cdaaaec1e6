#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

class ForwardingTest : public QObject {
    Q_OBJECT

private slots:
    void aForwardCarriesTheActionsChangesAndTheBacklog()
    {
        Rig rig;
        rig.queue("target");
        rig.topic("t");
        rig.subscription("t/subscriptions/s", {{"r", SqlExpression{"1=1"}, SqlExpression{"SET tier = 'gold'"}}});
        rig.send("t", note("before"));
        rig.restart();
        rig.change("t/subscriptions/s", [](EntitySettings& settings) { settings.forwardTo = "sb://localhost/Target"; });
        rig.send("t", note("after"));
        rig.settleDown();
        rig.restart();
        const auto arrived = rig.peek("target");
        QCOMPARE(idsOf(arrived), QStringList({"before", "after"}));
        QCOMPARE(propertyOf(arrived[0], u"tier"), "gold");
        QCOMPARE(arrived[0].message.body.content(), "before");
        QCOMPARE(rig.counts("t/subscriptions/s").active, 0);
        BUSBAR_REFUSED(NotAllowed, rig.open("t/subscriptions/s"));
    }

    void aMessageStopsInTheFifthEntitysDeadLetters()
    {
        Rig rig;
        rig.queue("q6");
        for (int index = 5; index >= 1; --index) {
            rig.queue(QString("q%1").arg(index), {.forwardTo = QString("q%1").arg(index + 1)});
        }
        rig.send("q1", note("too far"));
        rig.send("q2", note("four moves"));
        QCOMPARE(idsOf(rig.peek("q6")), QStringList{"four moves"});
        QCOMPARE(propertyOf(rig.peek("q5/$deadletterqueue").at(0), deadLetterReasonProperty),
                 "Maximum transfer hop count is exceeded.");
    }

    void oneSubscriptionsFailureCostsNoOtherItsCopy()
    {
        Rig rig;
        rig.queue("gone");
        rig.queue("off", {.status = EntityStatus::SendDisabled});
        rig.topic("t");
        rig.subscription("t/subscriptions/a", {Rule::matchAll()}, {.forwardTo = "gone"});
        rig.subscription("t/subscriptions/b", {Rule::matchAll()}, {.forwardTo = "off"});
        rig.subscription("t/subscriptions/c", {{"r", SqlExpression{"1/0 = 1"}}});
        rig.subscription("t/subscriptions/d");
        rig->remove({"gone"});
        rig.send("t", note("m"));
        for (const auto& [name, reason] :
             {std::pair{"a", "EntityNotFound"}, {"b", "EntityDisabled"}, {"c", "FilterException"}}) {
            const auto dead = rig.peek(QString("t/subscriptions/%1/$deadletterqueue").arg(name));
            QCOMPARE(propertyOf(dead.at(0), deadLetterReasonProperty), reason);
        }
        QCOMPARE(idsOf(rig.peek("t/subscriptions/d")), QStringList{"m"});
    }

    void forwardedDeadLettersNameTheirSource()
    {
        Rig rig;
        rig.queue("errors");
        rig.queue("q", {.forwardDeadLetteredMessagesTo = "errors"});
        rig.send("q", note("m"));
        rig.settle("q", rig.receiveOne("q"), Outcome::DeadLetter, {{"DeadLetterReason", QString("bad")}});
        const ReceivedMessage moved = rig.receiveOne("errors");
        QCOMPARE(moved.stamp.deadLetterSource, "q");
        QCOMPARE(propertyOf(moved, deadLetterReasonProperty), "bad");

        rig.settle("errors", moved, Outcome::DeadLetter);
        rig->resubmit({"errors"}, {1});
        QVERIFY(rig.receiveOne("errors").message == note("m"));
    }

    void aCircleOfDeadLetterForwardsEnds()
    {
        Rig rig;
        rig.queue("a");
        rig.queue("b", {.forwardTo = "a", .forwardDeadLetteredMessagesTo = "a"});
        rig.change("a",
                   [](EntitySettings& settings) { settings.forwardTo = settings.forwardDeadLetteredMessagesTo = "b"; });
        rig.send("a", note("m"));
        QCOMPARE(rig.counts("a").transferDeadLetters + rig.counts("b").transferDeadLetters, 1);
    }
};

BUSBAR_TEST(ForwardingTest);

} // namespace busbar::test

#include "forwarding_test.moc"
