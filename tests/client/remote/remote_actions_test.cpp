#include "client/azure/tools/sweep.h"
#include "engine/message_tools.h"
#include "remote_shop.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;
using test::Messages;

/// What only a remote namespace must take care over, because it acts on messages as their sender and receiver.
class RemoteActionsTest : public QObject {
    Q_OBJECT

private:
    const Address m_invoices{"invoices"};
    const Address m_orders{"orders"};
    const Address m_eu{"orders", "eu"};
    const Message m_european{.properties = {{"region", QString("EU")}}};
    const ActionRequest m_throughTopic{{}, {ActionKind::ResubmitThroughTopic}};

    static MessageSelection subject(int number) { return {.filter = QString("sys.Label = '%1'").arg(number)}; }

    static qint64 deliveriesOf(test::RemoteShop& shop, const Address& entity)
    {
        return shop.broker.info(entity.path()).counts.delivered;
    }

private slots:
    void duplicateDetectionDoesNotSwallowAResubmit()
    {
        Topology topology = test::shopTopology();
        topology.entities.at(2).settings.requiresDuplicateDetection = true;
        test::RemoteShop shop(topology);
        Message message = m_european;
        message.messageId = "order-1";
        shop.send(m_orders, {message});
        shop.kill(m_eu);

        ActionRequest preview = m_throughTopic;
        preview.dryRun = true;
        QVERIFY(shop.act(m_eu, preview).previews.at(0).after->messageId != "order-1");
        QCOMPARE(shop.act(m_eu, m_throughTopic).done.total(), 1);
        QVERIFY(shop.peek(m_eu).at(0).message.messageId != "order-1");
        QVERIFY(shop.peek(m_eu.deadLetters()).empty());
    }

    void aDeadLetterThatItsOwnRulesWouldNotTakeStaysAndReachesNobodyElse()
    {
        test::RemoteShop shop;
        shop.send(m_orders, {{.properties = {{"region", QString("EU")}, {"total", qint64(500)}}}});
        shop.kill(m_eu);
        shop.ask<EntityInfo>(&Namespace::setRules, m_eu, std::vector<Rule>{{"uk", SqlExpression{"region = 'UK'"}}});

        const ActionReport report = shop.act(m_eu, m_throughTopic);
        QCOMPARE(report.kept.at(0).cause, "The rules of 'orders/subscriptions/eu' would not take the copy.");
        QCOMPARE(shop.peek(m_eu.deadLetters()).size(), 1U);
        QCOMPARE(shop.peek({"orders", "large"}).size(), 1U);
    }

    void aDeadLetterThatWouldFailItsFilterAgainStays()
    {
        test::RemoteShop shop;
        const Address large{"orders", "large"};
        shop.send(m_orders, {{.properties = {{"total", QString("many")}}}});
        QVERIFY(shop.act(large, m_throughTopic).kept.at(0).cause.contains("dead-letter the copy at once"));
        QCOMPARE(shop.peek(large.deadLetters()).size(), 1U);
    }

    void goingThroughTheTopicIsNeverImplied()
    {
        test::RemoteShop shop;
        const Error error = test::errorThrownBy([&] { shop.act(m_eu, {{}, {ActionKind::Resubmit}}); });
        QCOMPARE(error.message(), shop.space->whyNot(client::Capability::DirectResubmit));
    }

    void theOriginalStaysWhenItsCopyIsNotAccepted_data()
    {
        QTest::addColumn<int>("kind");
        QTest::newRow("throttled for good") << static_cast<int>(FaultKind::ServerBusy);
        QTest::newRow("connection lost") << static_cast<int>(FaultKind::DropConnection);
    }

    void theOriginalStaysWhenItsCopyIsNotAccepted()
    {
        QFETCH(int, kind);
        test::RemoteShop shop;
        shop.send(m_orders, test::numbered(3, m_european));
        shop.kill(m_eu);
        shop.inject({.kind = static_cast<FaultKind>(kind), .calls = {FaultCall::Send}});
        QVERIFY(test::errorThrownBy([&] { shop.act(m_eu, m_throughTopic); }).kind() != ErrorKind::Internal);
        QVERIFY(shop.peek(m_eu).empty());
        QCOMPARE(shop.receive(m_eu.deadLetters(), 5).size(), 3U);
    }

    void aLockLostAfterTheCopyIsReportedAndTheCopyIsNotSentTwice()
    {
        test::RemoteShop shop;
        shop.send(m_orders, test::numbered(3, m_european));
        shop.kill(m_eu);
        shop.inject({.kind = FaultKind::LockLost, .count = 1});
        const ActionReport report = shop.act(m_eu, m_throughTopic);
        QCOMPARE(report.done.total(), 2);
        QVERIFY(report.kept.at(0).cause.contains("Its copy was sent"));
        QCOMPARE(shop.subjectsIn(m_eu), (QStringList{"1", "2", "3"}));
    }

    void thousandsAreResubmittedInOrderThroughThrottling()
    {
        test::RemoteShop shop;
        shop.send(m_orders, test::numbered(2000, m_european));
        const QStringList subjects = shop.subjectsIn(m_eu);
        shop.kill(m_eu);
        shop.inject({.kind = FaultKind::ServerBusy, .calls = {FaultCall::Send, FaultCall::Receive}, .share = 0.2});
        QCOMPARE(shop.act(m_eu, m_throughTopic).done.total(), 2000);
        QVERIFY(shop.strikes() > 0);
        QCOMPARE(shop.subjectsIn(m_eu), subjects);
    }

    void aCancelLosesAndDoublesNothing()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(1500));
        shop.kill(m_invoices);
        client::Job job;
        connect(&job, &client::Job::progressed, &job, [&](qint64 done) {
            if (done > 0) {
                job.cancel();
            }
        });
        test::Answer<ActionReport> answer;
        shop.space->messageTools().actOnAll(m_invoices, {{}, {ActionKind::Resubmit}}, job, answer.reply());
        const ActionReport report = answer.value();
        QVERIFY(report.progress.rest);
        QCOMPARE(std::ssize(shop.peek(m_invoices)), report.done.total());

        QCOMPARE(shop.act(m_invoices, {{}, {ActionKind::Resubmit}, report.progress.rest}).done.total(),
                 1500 - report.done.total());
        QStringList subjects = shop.subjectsIn(m_invoices);
        QCOMPARE(subjects.removeDuplicates(), 0);
        QCOMPARE(subjects.size(), 1500);
    }

    void onlyAnActionThatMayLockOthersWarns()
    {
        const test::RemoteShop shop;
        const auto warns = [&](const MessageSelection& selection, ActionKind kind) {
            return !shop.space->messageTools().lockWarning(m_invoices, {selection, {kind}}).isEmpty();
        };
        QVERIFY(warns(subject(3), ActionKind::Delete));
        QVERIFY(warns(MessageSelection::of({3}), ActionKind::ResubmitThroughTopic));
        QVERIFY(!warns({}, ActionKind::Delete));
        QVERIFY(!warns(subject(3), ActionKind::Copy));
        QVERIFY(!warns({.states = {ShownState::Scheduled}, .text = "a"}, ActionKind::Delete));
    }

    void noMessageBehindTheChosenOneIsLockedAndNoneCountsADelivery()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(300));
        QCOMPARE(shop.act(m_invoices, {subject(150), {ActionKind::Delete}}).done.total(), 1);
        QCOMPARE(deliveriesOf(shop, m_invoices), 150);
        QCOMPARE(shop.broker.info("invoices").counts.locked, 0);
        QVERIFY(
            std::ranges::all_of(shop.peek(m_invoices), [](const auto& each) { return each.stamp.deliveryCount == 0; }));
    }

    void aMessageTooFarBackIsKept()
    {
        test::RemoteShop shop;
        const int last = client::azure::Sweep::mostHeld + 200;
        shop.send(m_invoices, test::numbered(last));
        QVERIFY(shop.act(m_invoices, {MessageSelection::of({last}), {ActionKind::Delete}})
                    .kept.at(0)
                    .cause.contains("5000"));
        QCOMPARE(shop.broker.info("invoices").counts.active, last);
        QCOMPARE(shop.broker.info("invoices").counts.locked, 0);
    }

    void deferredMessagesAreReachedByNumberAndHeldSessionsAreLeftAlone()
    {
        test::RemoteShop shop;
        const Address chats{"chats"};
        shop.broker.withEngine([&](engine::Engine& engine) {
            engine.messageTools().restore(
                chats, {{{.subject = "deferred", .sessionId = "a"}, {.state = MessageState::Deferred}},
                        {{.subject = "held", .sessionId = "b"}}});
        });
        QCOMPARE(shop.ask<Messages>(&Namespace::receiveFromSession, chats, std::optional<QString>("b"), 1, Duration(0))
                     .size(),
                 1U);

        const ActionReport report = shop.act(chats, {{}, {ActionKind::Move, m_invoices}});
        QCOMPARE(report.done, StateCounts{.deferred = 1});
        QCOMPARE(report.kept.at(0).cause, "A receiver has locked its session.");
        QCOMPARE(shop.subjectsIn(m_invoices), QStringList{"deferred"});
        QCOMPARE(shop.subjectsIn(chats), QStringList{"held"});
    }

    void copyingAQueueIntoItselfEnds()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(600));
        QCOMPARE(shop.act(m_invoices, {{}, {ActionKind::Copy, m_invoices}}).done.total(), 600);
        QCOMPARE(shop.broker.info("invoices").counts.active, 1200);
    }
};

BUSBAR_TEST(RemoteActionsTest);

#include "remote_actions_test.moc"
