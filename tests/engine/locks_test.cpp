#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

class LocksTest : public QObject {
    Q_OBJECT

private slots:
    void settlementsAddOnlySoManyProperties()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("m"));
        const QString large(40'000, 'x');
        rig.settle("q", rig.receiveOne("q"), Outcome::Abandon, {{"a", large}});
        const ReceivedMessage held = rig.receiveOne("q");
        BUSBAR_REFUSED(MessageTooLarge, rig.settle("q", held, Outcome::Abandon, {{"b", large}}));
        BUSBAR_REFUSED(MessageTooLarge, rig.settle("q", held, Outcome::Abandon, Properties(1001, {"b", true})));
        rig.settle("q", held, Outcome::Abandon, {{"a", large}});
        QCOMPARE(rig.receiveOne("q").message.properties.size(), 1U);
    }

    void messagesGoOutInOrderAndCompleteRemovesThem()
    {
        Rig rig;
        rig.queue("q");
        QCOMPARE(rig.send("q", note("a")), 1);
        QCOMPARE(rig.send("Q", note("b")), 2);
        const auto received = rig.open("q")->take();
        QCOMPARE(idsOf(received), QStringList({"a", "b"}));
        QCOMPARE(received[0].message.body.content(), "a");
        QVERIFY(received[0].stamp.lock->until == rig.now() + 1min);
        QVERIFY(rig.open("q")->take().empty());

        rig.settle("q", received[0], Outcome::Complete);
        BUSBAR_REFUSED(MessageLockLost, rig.settle("q", received[0], Outcome::Complete));
        QCOMPARE(idsOf(rig.peek("q")), QStringList{"b"});
    }

    void receiveAndDeleteRemovesOnSending()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("a"));
        const auto received = rig.open("q", {engine::ReceiveMode::ReceiveAndDelete})->take();
        QVERIFY(!received.at(0).stamp.lock);
        QCOMPARE(rig.counts("q").active, 0);
        QCOMPARE(rig.counts("q").bytes, 0);
    }

    void anAbandonedMessageReturnsToTheFrontWithItsChanges()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("a", {{"try", qint32(1)}}));
        rig.send("q", note("b"));
        rig.settle("q", rig.receiveOne("q"), Outcome::Abandon, {{"try", qint32(2)}, {"by", QString("me")}});
        rig.settle("q", rig.receiveOne("q"), Outcome::Release);
        const ReceivedMessage again = rig.receiveOne("q");
        QVERIFY(again.message == note("a", {{"try", qint32(2)}, {"by", QString("me")}}));
        QCOMPARE(again.stamp.deliveryCount, 1);
    }

    void aLockExpiresUnlessRenewed()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("a"));
        const ReceivedMessage first = rig.receiveOne("q");
        rig.advance(59s);
        QVERIFY(rig->renewLock({"q"}, first.stamp.lock->token) == rig.now() + 1min);
        rig.advance(59s);
        QVERIFY(rig.open("q")->take().empty());
        rig.advance(1s);
        BUSBAR_REFUSED(MessageLockLost, rig->renewLock({"q"}, first.stamp.lock->token));
        QCOMPARE(rig.receiveOne("q").stamp.deliveryCount, 1);
    }

    void aMessageIsDeliveredExactlyItsMaximumNumberOfTimes()
    {
        Rig rig;
        rig.queue("q", {.maxDeliveryCount = 2});
        rig.send("q", note("a"));
        rig.settle("q", rig.receiveOne("q"), Outcome::Abandon);
        rig.receiveOne("q");
        rig.advance(1min);
        QCOMPARE(rig.counts("q").active, 0);

        rig.settle("q/$deadletterqueue", rig.receiveOne("q/$deadletterqueue"), Outcome::Abandon);
        const ReceivedMessage dead = rig.receiveOne("q/$DeadLetterQueue");
        QCOMPARE(dead.stamp.deliveryCount, 2);
        QCOMPARE(dead.stamp.sequenceNumber, 1);
        QCOMPARE(propertyOf(dead, deadLetterReasonProperty), "MaxDeliveryCountExceeded");
        BUSBAR_REFUSED(NotAllowed, rig.settle("q/$deadletterqueue", dead, Outcome::DeadLetter));
    }

    void waitingReceiversTakeTurns()
    {
        Rig rig;
        rig.queue("q");
        const auto first = rig.open("q");
        const auto second = rig.open("q");
        const auto paused = rig.open("q");
        paused->receiver->setPaused(true);
        for (Inbox* inbox : {paused.get(), first.get(), second.get()}) {
            inbox->receiver->setCredit(2);
        }
        for (const char* id : {"a", "b", "c", "d", "e"}) {
            rig.send("q", note(id));
        }
        rig.settleDown();
        QCOMPARE(idsOf(first->messages), QStringList({"a", "c"}));
        QCOMPARE(idsOf(second->messages), QStringList({"b", "d"}));
        paused->receiver->setPaused(false);
        rig.settleDown();
        QCOMPARE(idsOf(paused->messages), QStringList{"e"});
    }

    void newCreditCallsOffADrain()
    {
        Rig rig;
        rig.queue("q");
        const auto draining = rig.open("q");
        const auto waiting = rig.open("q");
        draining->receiver->drain();
        waiting->receiver->drain();
        waiting->receiver->setCredit(1);
        rig.settleDown();
        rig.send("q", note("a"));
        rig.settleDown();
        QCOMPARE(draining->drains, 1);
        QCOMPARE(waiting->drains, 0);
        QCOMPARE(idsOf(waiting->messages), QStringList{"a"});
    }

    void aDeferredMessageIsReceivedOnlyByNumber()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("a"));
        const auto byNumber = [&](qint64 number) {
            Answer<std::vector<engine::Delivery>> answer;
            rig->receiveDeferred({"q"}, {number}, engine::ReceiveMode::PeekLock, {}, answer.reply());
            return answer.value().at(0).decoded();
        };
        BUSBAR_REFUSED(MessageNotFound, byNumber(1));
        rig.settle("q", rig.receiveOne("q"), Outcome::Defer);
        rig.restart();
        QVERIFY(rig.open("q")->take().empty());
        QCOMPARE(byNumber(1).stamp.deliveryCount, 1);
        BUSBAR_REFUSED(MessageNotFound, byNumber(1));
        rig.advance(1min);
        QVERIFY(rig.peek("q").at(0).stamp.state == MessageState::Deferred);
        rig.settle("q", byNumber(1), Outcome::Complete);
        QCOMPARE(rig.counts("q").active, 0);
    }

    void batchDeleteSkipsLockedAndNewerMessages()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("locked"));
        rig.send("q", note("old"));
        rig.receiveOne("q");
        rig.advance(10s);
        rig.send("q", note("new"));
        QCOMPARE(rig->deleteMessages({"q"}, 10, rig.now() - 5s, {}), 1);
        QCOMPARE(idsOf(rig.peek("q")), QStringList({"locked", "new"}));
    }

    void resubmitRestoresTheMessageToItsOwnSubscriptionOnly()
    {
        Rig rig;
        rig.topic("t", {.requiresDuplicateDetection = true});
        rig.subscription("t/subscriptions/a", {{"add", SqlExpression{"1=1"}, SqlExpression{"SET n = n + 1"}}});
        rig.subscription("t/subscriptions/b");
        rig.send("t", note("m", {{"n", qint32(1)}, {"id", QUuid::createUuid()}, {"none", Null{}}}));
        const ReceivedMessage first = rig.receiveOne("t/subscriptions/a");
        rig.settle("t/subscriptions/a", first, Outcome::DeadLetter, {{"DeadLetterReason", QString("bad")}});

        const Address address = Address::parse("t/subscriptions/a");
        BUSBAR_REFUSED(MessageNotFound, rig->resubmit(address, {1, 2}));
        QCOMPARE(rig.counts("t/subscriptions/a").deadLetters, 1);
        rig->resubmit(address, {1});
        rig.restart();
        const ReceivedMessage again = rig.receiveOne("t/subscriptions/a");
        QVERIFY(again.message == first.message);
        QCOMPARE(again.stamp.sequenceNumber, 2);
        QCOMPARE(again.stamp.deliveryCount, 0);
        QCOMPARE(rig.counts("t/subscriptions/a").deadLetters, 0);
        QCOMPARE(rig.counts("t/subscriptions/b").active, 1);
    }
};

BUSBAR_TEST(LocksTest);

} // namespace busbar::test

#include "locks_test.moc"
