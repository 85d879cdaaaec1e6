#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;

class EntitiesTest : public QObject {
    Q_OBJECT

private slots:
    void badDescriptionsChangeNothing()
    {
        Rig rig;
        rig.queue("q");
        rig.topic("t");
        BUSBAR_REFUSED(EntityExists, rig.topic("Q"));
        BUSBAR_REFUSED(InvalidArgument, rig.queue("a b"));
        BUSBAR_REFUSED(InvalidArgument, rig.queue("a/../b"));
        BUSBAR_REFUSED(InvalidArgument, rig.queue("x", {.lockDuration = 6min}));
        BUSBAR_REFUSED(InvalidArgument, rig.queue("x", {.forwardTo = "missing"}));
        BUSBAR_REFUSED(InvalidArgument,
                       rig.change("q", [](EntitySettings& settings) { settings.requiresSession = true; }));
        BUSBAR_REFUSED(InvalidArgument, rig.subscription("t/subscriptions/s", {{"r", SqlExpression{"a =="}}}));
        BUSBAR_REFUSED(EntityNotFound, rig.subscription("missing/subscriptions/s"));
        BUSBAR_REFUSED(NotAllowed, rig.subscription("q/subscriptions/s"));
        QCOMPARE(rig->entities().size(), 2U);
    }

    void aTildeIsASlash()
    {
        Rig rig;
        rig.queue("shop.contracts~orderplaced");
        rig.send("amqps://localhost:5671/Shop.Contracts/OrderPlaced", note("m"));
        QCOMPARE(rig.counts("shop.contracts~orderplaced").active, 1);
    }

    void sendsThatAzureRefusesAreRefusedWhole()
    {
        Rig rig;
        rig.queue("q", {.maxSizeInMegabytes = 1});
        const Message large{.body = Body::fromData(QByteArray(250'000, 'x'))};
        const auto sendAfterAGoodOne = [&](const Message& message) {
            rig->send({"q"}, {encode(note("good")), encode(message)});
        };
        BUSBAR_REFUSED(MessageTooLarge, sendAfterAGoodOne({.body = Body::fromData(QByteArray(256 * 1024, 'x'))}));
        BUSBAR_REFUSED(MessageTooLarge, sendAfterAGoodOne(note("m", {{"p", QString(33'000, 'x')}})));
        BUSBAR_REFUSED(InvalidArgument, sendAfterAGoodOne(note(QString(129, 'x'))));
        BUSBAR_REFUSED(InvalidArgument, sendAfterAGoodOne({.timeToLive = 0s}));
        BUSBAR_REFUSED(InvalidArgument, sendAfterAGoodOne({.sessionId = "a", .partitionKey = "b"}));
        BUSBAR_REFUSED(QuotaExceeded, rig->send({"q"}, std::vector(5, encode(large))));
        BUSBAR_REFUSED(NotAllowed, rig.send("q/$deadletterqueue", note("m")));
        QCOMPARE(rig.counts("q").active, 0);

        rig.send("q", large);
        QCOMPARE(rig.peek("q").at(0).message.messageId.value().size(), 32);
    }

    void disablingOrDeletingClosesReceivers()
    {
        Rig rig;
        rig.topic("t");
        rig.subscription("t/subscriptions/s");
        const auto first = rig.open("t/subscriptions/s");
        rig.change("t/subscriptions/s",
                   [](EntitySettings& settings) { settings.status = EntityStatus::ReceiveDisabled; });
        rig.send("t", note("kept"));
        QCOMPARE(rig.counts("t/subscriptions/s").active, 1);
        QVERIFY(first->closedBy.value().kind() == ErrorKind::EntityDisabled);

        rig.change("t/subscriptions/s", [](EntitySettings& settings) { settings.status = EntityStatus::Active; });
        const auto second = rig.open("t/subscriptions/s");
        QCOMPARE(second->take().size(), 1U);
        rig->remove({"t"});
        QCOMPARE(rig->takeChanges().removed.size(), 2U);
        rig.settleDown();
        QVERIFY(second->closedBy.value().kind() == ErrorKind::EntityNotFound);
    }

    void plainRulesShareACopyAndEachActionMakesOne()
    {
        Rig rig;
        rig.topic("t");
        const SqlExpression always{"1=1"};
        rig.subscription("t/subscriptions/s", {{"a", always},
                                               {"b", always},
                                               {"c", always, SqlExpression{"SET x = 1"}},
                                               {"d", always, SqlExpression{"SET x = 2"}}});
        rig.send("t", note("m"));
        QStringList ruleNames;
        for (const ReceivedMessage& copy : rig.peek("t/subscriptions/s")) {
            ruleNames << propertyOf(copy, u"RuleName");
            QCOMPARE(copy.stamp.enqueuedSequenceNumber, 1);
        }
        QCOMPARE(ruleNames, QStringList({"absent", "c", "d"}));
        QCOMPARE(rig.counts("t/subscriptions/s").ruleMatches.size(), 4U);
    }

    void unmatchedMessagesAreCountedRejectedOrCaught()
    {
        Rig rig;
        rig.topic("t");
        rig.subscription("t/subscriptions/eu", {{"r", SqlExpression{"region = 'EU'"}}});
        rig.subscription("t/subscriptions/rest", {});
        rig.send("t", note("dropped"));
        QCOMPARE(rig.counts("t").unmatched, 1);

        rig.change("t", [](EntitySettings& settings) { settings.unmatchedMessages = UnmatchedPolicy::Reject; });
        BUSBAR_REFUSED(NoMatchingSubscription, rig.send("t", note("rejected")));

        rig.change("t", [](EntitySettings& settings) {
            settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
            settings.catchAllSubscription = "rest";
        });
        rig.send("t", note("caught"));
        rig.send("t", note("matched", {{"region", QString("EU")}}));
        QCOMPARE(idsOf(rig.peek("t/subscriptions/rest")), QStringList{"caught"});
        QCOMPARE(rig->traffic({"t"}).size(), 4U);

        rig->remove(Address::parse("t/subscriptions/rest"));
        BUSBAR_REFUSED(NoMatchingSubscription, rig.send("t", note("would be lost")));
    }

    void aTopologyIsAppliedWholeAndKeepsTheRest()
    {
        Rig rig;
        rig.queue("other");
        rig.queue("q");
        rig.send("q", note("kept"));
        Topology topology{{{EntityKind::Queue, {"q"}, {.maxDeliveryCount = 3}},
                           {EntityKind::Queue, {"new"}, {.forwardTo = "nowhere"}},
                           {EntityKind::Topic, {"other"}}}};
        BUSBAR_REFUSED(EntityExists, rig->apply(topology));
        QVERIFY(!rig->find({"new"}));

        topology.entities.pop_back();
        const ApplyReport report = rig->apply(topology);
        QVERIFY(report.created == std::vector<Address>{{"new"}} && report.updated == std::vector<Address>{{"q"}});
        QVERIFY(report.warnings.join("").contains("'nowhere'"));
        QCOMPARE(rig->apply(topology).unchanged, 2);
        QCOMPARE(rig.counts("q").active, 1);
        QVERIFY(rig->find({"other"}));
    }

    void aTopicTakesAzuresNumberOfSubscriptions()
    {
        Rig rig;
        Topology topology{{{EntityKind::Topic, {"t"}}}};
        for (int index = 0; index < 2000; ++index) {
            topology.entities.push_back(
                {EntityKind::Subscription, {"t", QString::number(index)}, {}, {Rule::matchAll()}});
        }
        rig->apply(topology);
        BUSBAR_REFUSED(QuotaExceeded, rig.subscription("t/subscriptions/extra", {}));
        BUSBAR_REFUSED(QuotaExceeded, rig->addRule({"t", "7"}, {"extra", SqlExpression{"a = 1"}}));
    }
};

BUSBAR_TEST(EntitiesTest);

} // namespace busbar::test

#include "entities_test.moc"
