#include "engine/message_tools.h"
#include "support/registry.h"
#include "support/rig.h"

namespace busbar::test {

using namespace std::chrono_literals;
using engine::MessageTools;
using Outcome = engine::Settlement::Outcome;

namespace {

BrowsePage browse(Rig& rig, const QString& source, const BrowseRequest& request = {})
{
    return ask<BrowsePage>(rig->messageTools(), &MessageTools::browse, Address::parse(source), request);
}

QStringList search(Rig& rig, const QString& source, const MessageSelection& selection, qint64 count = 100)
{
    QStringList ids;
    SearchRequest request{selection, {}, count};
    do {
        const auto slice =
            ask<SearchSlice>(rig->messageTools(), &MessageTools::search, Address::parse(source), request);
        for (const BrowsedMessage& found : slice.messages) {
            ids << *found.received.message.messageId;
        }
        request.rest = slice.progress.rest;
    } while (request.rest);
    return ids;
}

ActionReport actOnSlice(Rig& rig, const QString& source, const ActionRequest& request)
{
    return ask<ActionReport>(rig->messageTools(), &MessageTools::act, Address::parse(source), request);
}

ActionReport act(Rig& rig, const QString& source, ActionRequest request)
{
    ActionReport whole;
    do {
        whole.add(actOnSlice(rig, source, request));
        request.rest = whole.progress.rest;
    } while (request.rest);
    return whole;
}

void sendNumbered(Rig& rig, const QString& target, int count)
{
    for (int index = 1; index <= count; ++index) {
        rig.send(target, note(QString::number(index), {{"n", qint32(index)}}));
    }
}

/// Locked, deferred, active and scheduled, in this order and with these ids.
void fillInEachState(Rig& rig)
{
    rig.queue("q");
    rig.send("q", note("locked"));
    rig.send("q", note("deferred"));
    rig.receiveOne("q");
    rig.settle("q", rig.receiveOne("q"), Outcome::Defer);
    rig.send("q", note("active"));
    Message later = note("scheduled");
    later.scheduledEnqueueTime = rig.now() + 1h;
    rig.send("q", later);
}

} // namespace

class MessageToolsTest : public QObject {
    Q_OBJECT

private slots:
    void positionsSkipTheGaps()
    {
        Rig rig;
        rig.queue("q");
        sendNumbered(rig, "q", 3000);
        act(rig, "q", {{{{{10, 2100}, {2, 2}}}}, {ActionKind::Delete}});
        for (const auto& [position, number] : {std::pair{0, 1}, {1, 3}, {7, 9}, {8, 2101}, {907, 3000}}) {
            const BrowsePage page = browse(rig, "q", {.position = position, .count = 1});
            QCOMPARE(page.messages.at(0).received.stamp.sequenceNumber, number);
            QCOMPARE(browse(rig, "q", {.fromSequenceNumber = number}).position, position);
        }
        QVERIFY(browse(rig, "q", {.position = 908}).messages.empty());
    }

    void browsingShowsStatesAndChangesNothing()
    {
        Rig rig;
        fillInEachState(rig);
        for (int round = 0; round < 2; ++round) {
            const BrowsePage page = browse(rig, "q", {.bodyLimit = 7});
            QVERIFY(page.counts == (StateCounts{1, 1, 1, 1}));
            QVERIFY(page.messages[0].lockedUntil == rig.now() + 1min && !page.messages[0].received.stamp.lock);
            QVERIFY(page.messages[1].state() == ShownState::Deferred &&
                    page.messages[3].state() == ShownState::Scheduled);
            QCOMPARE(page.messages[2].received.stamp.deliveryCount, 0);
            QVERIFY(!page.messages[2].bodyCut && page.messages[3].bodyCut);
            QCOMPARE(page.messages[3].received.message.body.content(), "schedul");
            QCOMPARE(page.messages[3].bodySize, 9);
        }
    }

    void aSearchFindsEachMatchOnce()
    {
        Rig rig;
        rig.queue("q");
        sendNumbered(rig, "q", 4500);
        rig.send("q", {.messageId = "text", .properties = {{"n", QString("Größe")}}, .body = Body::fromData("ÄPFEL")});
        QCOMPARE(search(rig, "q", {.filter = "n % 1500 = 0"}, 2), QStringList({"1500", "3000", "4500"}));
        QCOMPARE(search(rig, "q", {.text = "äpfel"}), QStringList{"text"});
        QCOMPARE(search(rig, "q", {.text = "GRÖ"}), QStringList{"text"});
        QCOMPARE(search(rig, "q", {.text = "449", .filter = "n > 4497"}), QStringList({"4498", "4499"}));
        BUSBAR_REFUSED(InvalidArgument, search(rig, "q", {.filter = "n >"}));

        const auto last = ask<SearchSlice>(rig->messageTools(), &MessageTools::search, Address{"q"},
                                           SearchRequest{{.filter = "n > 4499"}, NumberRange{4400, 9999}});
        QVERIFY(last.matches == 1 && last.filterFailures == 1 && !last.progress.rest);
    }

    void purgingGoesByStateAndSparesLocks()
    {
        Rig rig;
        fillInEachState(rig);
        QVERIFY(act(rig, "q", {{.states = {ShownState::Deferred}}, {}}).done == (StateCounts{.deferred = 1}));
        const ActionReport rest = act(rig, "q", {});
        QVERIFY(rest.done == (StateCounts{.active = 1, .scheduled = 1}));
        QVERIFY(rest.kept == (std::vector<KeptMessages>{{"It is locked by a receiver.", 1, {1}}}));
        QCOMPARE(act(rig, "q", {{}, {.breakLocks = true}}).done.locked, 1);
        rig.advance(2h);
        QCOMPARE(rig.counts("q").bytes, 0);
    }

    void activatingMakesWaitingMessagesAvailable()
    {
        Rig rig;
        fillInEachState(rig);
        QCOMPARE(act(rig, "q", {{}, {ActionKind::Activate}}).done.total(), 2);
        rig.restart();
        QCOMPARE(idsOf(rig.open("q")->take()), QStringList({"locked", "deferred", "active", "scheduled"}));
    }

    void aMessageThatWouldBeLostIsKept()
    {
        Rig rig;
        rig.queue("q");
        rig.topic("t", {.requiresDuplicateDetection = true});
        rig.subscription("t/subscriptions/s", {{"r", SqlExpression{"n < 3"}}});
        sendNumbered(rig, "q", 3);
        rig.send("t", note("1", {{"n", 0}}));
        const ActionReport report = act(rig, "q", {{}, {ActionKind::Move, Address{"t"}}});
        QVERIFY(report.arrivals == (std::vector<Arrivals>{{{"t", "s"}, 1}}));
        QVERIFY(report.kept.at(0).cause.contains("duplicate") && report.kept.at(1).cause.contains("reach nobody"));
        QCOMPARE(idsOf(rig.peek("q")), QStringList({"1", "3"}));
        QCOMPARE(idsOf(rig.peek("t/subscriptions/s")), QStringList({"1", "2"}));
    }

    void copyingAQueueIntoItselfEnds()
    {
        Rig rig;
        rig.queue("q");
        sendNumbered(rig, "q", 2500);
        QCOMPARE(act(rig, "q", {{}, {ActionKind::Copy, Address{"q"}}}).done.total(), 2500);
        act(rig, "q", {{{{{1, 2500}}}}, {}});
        rig.restart();
        const auto copies = rig.peek("q");
        QCOMPARE(copies.size(), 2500);
        QVERIFY(copies.back().message == note("2500", {{"n", qint32(2500)}}));
    }

    void aRepairThatIsStoppedHalfwayLosesAndDoublesNothing()
    {
        Rig rig;
        rig.queue("q", {.requiresDuplicateDetection = true});
        sendNumbered(rig, "q", 5000);
        act(rig, "q", {{}, {.kind = ActionKind::DeadLetter, .reason = "bad"}});
        const ActionRequest repair{{.deadLetterReason = "bad"},
                                   {.kind = ActionKind::Resubmit, .sqlAction = "SET n = n * 2"}};
        const qint64 first = actOnSlice(rig, "q", repair).done.total();
        QVERIFY(first > 0 && first < 5000);
        rig.restart();
        QCOMPARE(act(rig, "q", repair).done.total(), 5000 - first);
        const auto repaired = rig.peek("q");
        QCOMPARE(repaired.size(), 5000);
        for (qint32 index = 1; const ReceivedMessage& received : repaired) {
            QVERIFY(received.message == note(QString::number(index), {{"n", qint32(index * 2)}}));
            ++index;
        }
    }

    void aDryRunShowsWhatWouldChange()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("text", {{"total", QString("250")}}));
        rig.send("q", note("guid", {{"total", QUuid::createUuid()}}));
        act(rig, "q", {{}, {ActionKind::DeadLetter}});
        const ActionReport report =
            act(rig, "q", {{}, {.kind = ActionKind::Resubmit, .sqlAction = "SET total = 250"}, {}, true});
        QVERIFY(report.previews.at(0).after->properties == (Properties{{"total", qint64(250)}}));
        QVERIFY(report.previews.at(1).problem.contains("The SQL action fails"));
        QCOMPARE(rig.counts("q").deadLetters, 2);
    }

    void deadLettersAreGroupedByReason()
    {
        Rig rig;
        rig.queue("q");
        sendNumbered(rig, "q", 5);
        act(rig, "q", {{.filter = "n < 3"}, {.kind = ActionKind::DeadLetter, .reason = "few", .description = "why"}});
        act(rig, "q", {{}, {.kind = ActionKind::DeadLetter, .reason = "many"}});
        QVERIFY(ask<std::vector<DeadLetterGroup>>(rig->messageTools(), &MessageTools::deadLetterGroups, Address{"q"}) ==
                (std::vector<DeadLetterGroup>{{"many", {}, 3}, {"few", "why", 2}}));
    }

    void restoredMessagesHaveTheirStates()
    {
        Rig rig;
        fillInEachState(rig);
        rig.queue("copy", {.requiresDuplicateDetection = true});
        const auto originals = rig.peek("q");
        rig->messageTools().restore({"copy"}, originals);
        rig.restart();
        for (auto original = originals.begin(); const ReceivedMessage& copy : rig.peek("copy")) {
            QVERIFY(copy.message == original->message && copy.stamp.state == original->stamp.state);
            QCOMPARE(copy.stamp.deliveryCount, original++->stamp.deliveryCount);
        }
        rig.advance(1h);
        QCOMPARE(rig.open("copy")->take().size(), 3);
    }

    void aSessionCanBeTakenFromItsHolder()
    {
        Rig rig;
        rig.queue("q", {.requiresSession = true});
        rig.send("q", inSession("m", "x"));
        const auto holder =
            rig.open("q", {.session = engine::ReceiverOptions::Session::Named, .sessionId = "x", .name = "stuck"});
        QCOMPARE(holder->take().size(), 1);
        rig->messageTools().setSessionState({"q"}, "x", "state");
        const SessionInfo info = rig->messageTools().sessions({"q"}, {}, 10).at(0);
        QVERIFY(info == (SessionInfo{"x", 1, "stuck", rig.now() + 1min, rig.now(), 5}));

        rig->messageTools().releaseSession({"q"}, "x");
        QCOMPARE(rig.openSession("q", {})->take().at(0).stamp.deliveryCount, 0);
        QVERIFY(holder->closedBy.value().kind() == ErrorKind::SessionLockLost);
    }
};

BUSBAR_TEST(MessageToolsTest);

} // namespace busbar::test

#include "message_tools_test.moc"
