#include "client/message_tools.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "ui/widgets/note_list.h"

#include <QtWidgets>

namespace busbar::test {
namespace {

using namespace std::chrono_literals;

void traceId(const QString& id)
{
    press(Qt::Key_T, Qt::ControlModifier);
    QTest::keyClicks(QApplication::focusWidget(), id);
    press(Qt::Key_Return);
}

/// The first word or two of each line, and a rule's verdict.
QStringList timelineOf(const Explorer& explorer)
{
    QStringList lines;
    for (const ui::Note& note : explorer.find<ui::NoteList>("timeline")->notes()) {
        lines.append(note.depth > 0 ? note.title + ' ' + note.mark.word
                                    : note.title.section(QRegularExpression("[:,]| by | to | from "), 0, 0));
    }
    return lines;
}

} // namespace

class TracePageTest : public QObject {
    Q_OBJECT

private slots:
    void showsWhyAnOrderNeverArrived()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        explorer.trigger("trace");
        UI_VERIFY(columnOf(explorer.find<QTableView>("problems"), 1).contains("PO-1050"));
        explorer.screenshot("trace-start");
        traceId("PO-1050");
        QCOMPARE(labelText(explorer, "fate"), "Dropped by purchase-orders: no subscription's rules matched it.");
        const int row = static_cast<int>(timelineOf(explorer).indexOf("unrouted › everyone-else unknown"));
        QVERIFY2(row > 0, qPrintable(timelineOf(explorer).join('\n')));
        auto* timeline = explorer.find<ui::NoteList>("timeline");
        QVERIFY(timeline->notes().at(row).detail.contains("supplierCode"));
        clickRow(timeline, row);
        explorer.screenshot("trace-unmatched");

        explorer.click("openStep");
        QCOMPARE(labelText(explorer, "entityTitle"), "purchase-orders › unrouted");
        QCOMPARE(explorer.find<QLineEdit>("messageId")->text(), "PO-1050");
        explorer.screenshot("trace-to-rule");
    }

    void followsAMessageToItsDeadLetterAndBack()
    {
        const Explorer explorer(oneQueue({.maxDeliveryCount = 2}));
        explorer.send("work", {textMessage("<b>m1</b>")});
        traceId("<b>m1</b>");
        QCOMPARE(labelText(explorer, "fate"), "Waiting in work.");
        QCOMPARE(explorer.find<QLabel>("journeyName")->textFormat(), Qt::PlainText);

        HttpClient program(explorer.host().port());
        const HttpResponse locked = program.request("POST", "/work/messages/head");
        UI_COMPARE(labelText(explorer, "fate"), "Locked by a receiver of work.");
        QCOMPARE(program.request("PUT", QUrl(locked.header("Location")).path().toUtf8()).status, 200);
        QCOMPARE(program.request("POST", "/work/messages/head").status, 201);
        explorer.host().advanceClock(2min);
        UI_COMPARE(labelText(explorer, "fate"), "Dead-lettered in work.");
        QCOMPARE(timelineOf(explorer),
                 QStringList({"Sent", "Delivered", "Abandoned", "Delivered", "Lock expired", "Dead-lettered"}));
        explorer.screenshot("trace-dead-letter");

        clickRow(explorer.find<ui::NoteList>("timeline"), 5);
        explorer.click("openStep");
        auto* tabs = explorer.find<QTabBar>("entityTabs");
        QVERIFY(tabs->tabText(tabs->currentIndex()).startsWith("Dead letters"));
        ask<ActionReport>(explorer.broker().messageTools(), &client::MessageTools::act, Address{"work"},
                          ActionRequest{{}, {ActionKind::Resubmit}});
        QCOMPARE(program.request("DELETE", "/work/messages/head").status, 200);
        clickInTree(explorer, "Trace");
        UI_COMPARE(labelText(explorer, "fate"), "Completed in work.");
    }

    void saysHowEachKindOfJourneyEnded()
    {
        const Explorer explorer(Topology{{{EntityKind::Queue, {"end"}, {.requiresDuplicateDetection = true}},
                                          {EntityKind::Queue, {"hop"}, {.forwardTo = "end"}}}});
        Message late = textMessage("late");
        late.scheduledEnqueueTime = wallTime() + 1h;
        Message brief = textMessage("brief");
        brief.timeToLive = 30min;
        explorer.send("hop", {textMessage("twice")});
        explorer.send("end", {late, brief});
        const auto fateOf = [&](const QString& id) {
            explorer.goTo(ui::Destination::trace(id));
            return labelText(explorer, "fate");
        };
        QCOMPARE(fateOf("twice"), "Waiting in end.");
        QCOMPARE(fateOf("late"), "Scheduled in end.");
        explorer.send("end", {textMessage("twice")});
        fateOf("twice");
        auto* related = explorer.find<QTreeWidget>("related");
        QCOMPARE(related->findItems("Duplicate", Qt::MatchExactly | Qt::MatchRecursive, 1).size(), 1);
        explorer.host().advanceClock(2h);
        QCOMPARE(fateOf("late"), "Waiting in end.");
        QCOMPARE(fateOf("brief"), "Expired in end.");
    }

    void relatedMessagesFormATree()
    {
        const Explorer explorer(oneQueue());
        Message invoice = textMessage("invoice-3");
        invoice.correlationId = "order-7";
        Message receipt = textMessage("receipt-9", "paid", {{"InterchangeId", QString("ic-1")}});
        receipt.correlationId = "invoice-3";
        explorer.send("work", {textMessage("order-7"), invoice, receipt, textMessage("stranger")});
        traceId("ic-1");
        QCOMPARE(labelText(explorer, "journeyName"), "receipt-9");
        QCOMPARE(labelText(explorer, "traceCount"), "3 messages");
        auto* related = explorer.find<QTreeWidget>("related");
        QCOMPARE(related->currentItem()->parent()->text(0), "invoice-3");
        QCOMPARE(related->currentItem()->parent()->parent()->text(0), "order-7");
        explorer.screenshot("trace-related");
        clickRow(related, 0);
        UI_COMPARE(labelText(explorer, "journeyName"), "order-7");
    }

    void narrowsALongTimelineToOneSubscription()
    {
        Topology wide{{{EntityKind::Topic, {"wide"}}}};
        for (int number = 100; number < 400; ++number) {
            wide.entities.push_back({EntityKind::Subscription,
                                     {"wide", QString("s%1").arg(number)},
                                     {},
                                     {{"only", SqlExpression{QString("n = %1").arg(number)}}}});
        }
        const Explorer explorer(wide);
        explorer.send("wide", {textMessage("m", "", {{"n", qint64(250)}})});
        traceId("m");
        QCOMPARE(labelText(explorer, "fate"), "Waiting in wide › s250.");
        QVERIFY(timelineOf(explorer).size() < 40);
        retype(explorer.find("timelineFilter"), "s399");
        QCOMPARE(timelineOf(explorer), QStringList({"Routed", "s399 › only false"}));
    }

    void saysWhenAnIdIsUnknownAndFindsItOnceItComes()
    {
        const Explorer explorer(oneQueue());
        traceId("later");
        UI_COMPARE(labelText(explorer, "traceCount"), "0 messages");
        QVERIFY(explorer.find("notTraced"));
        explorer.screenshot("trace-nothing");
        explorer.send("work", {textMessage("later")});
        QCOMPARE(labelText(explorer, "fate"), "Waiting in work.");
    }
};

BUSBAR_TEST(TracePageTest);

} // namespace busbar::test

#include "trace_page_test.moc"
