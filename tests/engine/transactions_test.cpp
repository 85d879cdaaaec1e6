#include "engine/transaction.h"
#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

class TransactionsTest : public QObject {
    Q_OBJECT

private slots:
    void nothingHappensBeforeTheCommit()
    {
        Rig rig;
        rig.queue("in");
        rig.queue("out");
        rig.send("in", note("order"));
        const QUuid token = rig.receiveOne("in").stamp.lock->token;
        const auto enlist = [&](engine::Transaction& transaction) {
            rig->settle({"in"}, token, {Outcome::Complete}, &transaction);
            rig->send({"out"}, {encode(note("invoice"))}, &transaction, Address{"in"});
        };
        {
            engine::Transaction rolledBack(rig->clock());
            enlist(rolledBack);
        }
        engine::Transaction transaction(rig->clock());
        enlist(transaction);
        QCOMPARE(rig.counts("in").active, 1);
        QCOMPARE(rig.counts("out").active, 0);
        transaction.commit();
        QCOMPARE(rig.counts("in").active, 0);
        QCOMPARE(idsOf(rig.peek("out")), QStringList{"invoice"});
    }

    void aLockLostMeanwhileFailsAllOfIt()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("order"));
        engine::Transaction transaction(rig->clock());
        rig.send("q", note("follow-up"), &transaction);
        rig->settle({"q"}, rig.receiveOne("q").stamp.lock->token, {Outcome::Complete}, &transaction);
        rig.advance(1min);
        BUSBAR_REFUSED(MessageLockLost, transaction.commit());
        QCOMPARE(idsOf(rig.peek("q")), QStringList{"order"});
    }

    void azuresLimitsHold()
    {
        Rig rig;
        rig.queue("a");
        rig.queue("b");
        engine::Transaction transaction(rig->clock());
        rig->send({"a"}, std::vector(100, encode(note("m"))), &transaction);
        BUSBAR_REFUSED(QuotaExceeded, rig.send("a", note("m"), &transaction));
        BUSBAR_REFUSED(NotAllowed, rig.send("b", note("m"), &transaction));
        rig.advance(121s);
        BUSBAR_REFUSED(Timeout, transaction.commit());
        QCOMPARE(rig.counts("a").active, 0);
    }

    void aScheduledMessageKeepsTheNumberItWasPromised()
    {
        Rig rig;
        rig.queue("q");
        engine::Transaction transaction(rig->clock());
        const qint64 promised = rig.send("q", {.scheduledEnqueueTime = rig.now() + 1h}, &transaction);
        rig.send("q", note("meanwhile"));
        transaction.commit();
        rig->cancelScheduled({"q"}, {promised});
        QCOMPARE(idsOf(rig.peek("q")), QStringList{"meanwhile"});
    }

    void whatCannotBeSentViaWaitsInTheTransferDeadLetters()
    {
        Rig rig;
        rig.queue("via");
        rig.queue("off", {.status = EntityStatus::Disabled});
        rig->send({"off"}, {encode(note("m"))}, nullptr, Address{"via"});
        QCOMPARE(idsOf(rig.peek("via/$Transfer/$DeadLetterQueue")), QStringList{"m"});
        BUSBAR_REFUSED(EntityNotFound, rig->send({"missing"}, {encode(note("m"))}, nullptr, Address{"via"}));
    }
};

BUSBAR_TEST(TransactionsTest);

} // namespace busbar::test

#include "transactions_test.moc"
