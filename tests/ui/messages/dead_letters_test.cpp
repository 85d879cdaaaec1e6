#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"

#include <QtWidgets>

namespace busbar::test {

class DeadLettersTest : public QObject {
    Q_OBJECT

private slots:
    void groupsByReasonAndResubmitsASelectionAGroupAndAll()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work", ui::Tab::DeadLetters);
        storeDeadLetters(explorer, "work", numberedMessages(1, 5), "Timeout");
        storeDeadLetters(explorer, "work", numberedMessages(6, 7), "<b>R&D</b>");
        UI_COMPARE(facetTitles(explorer), QStringList({"All 7", "Timeout 5", "<b>R&&D</b> 2"}));
        UI_COMPARE(listedIds(explorer).size(), 7);
        QCOMPARE(bannerText(explorer, "messageNotice"), "Timeout: The receiver gave up.");

        clickRow(messageTable(explorer), 1);
        clickRow(messageTable(explorer), 3, Qt::ControlModifier);
        explorer.click("resubmit");
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Resubmitted 2 messages.");
        QCOMPARE(idsIn(explorer, "work"), QStringList({"m2", "m4"}));
        UI_COMPARE(bodyText(explorer), "5");

        clickFacet(explorer, 2);
        UI_COMPARE(labelText(explorer, "summary"), "2 matches");
        explorer.click("resubmitAll");
        QCOMPARE(labelText(explorer, "question"), "Resubmit 2 dead letters to work?");
        explorer.click("accept");
        UI_COMPARE(idsIn(explorer, "work"), QStringList({"m2", "m4", "m6", "m7"}));

        clickFacet(explorer, 0);
        explorer.click("resubmitAll");
        explorer.click("accept");
        UI_COMPARE(treeRows(explorer), QStringList("work: 7 messages"));
    }

    void clearsThousandsAfterFixingOneProperty()
    {
        const Explorer explorer(ordersTopic({.requiresDuplicateDetection = true}));
        std::vector<Message> messages = numberedMessages(1, 5000);
        for (Message& message : messages) {
            message.subject = "PurchaseOrder";
            message.properties = {{"region", QString("Europe")}, {"audited", true}};
            message.body = Body::fromData(printJson(
                {{"order", toJson(*message.messageId)}, {"lines", Json::array({{{"sku", "flour"}, {"kg", 25}}})}}));
        }
        storeDeadLetters(explorer, billing, messages, "UnknownRegion");
        storeDeadLetters(explorer, billing, numberedMessages(5001, 5003), "MaxDeliveryCountExceeded");
        explorer.goTo(billing, ui::Tab::DeadLetters);
        UI_COMPARE(facetTitles(explorer).value(1), "UnknownRegion 5,000");
        UI_VERIFY(bodyText(explorer).contains("flour"));
        explorer.screenshot("dead-letters");
        clickFacet(explorer, 1);
        UI_COMPARE(labelText(explorer, "summary"), "5,000 matches");

        explorer.click("repair");
        retype(explorer.find("repairAction"), "SET region = ");
        UI_VERIFY(!bannerText(explorer, "forecast").contains("will go") &&
                  !bannerText(explorer, "forecast").startsWith("Trying"));
        QVERIFY(!explorer.find("accept")->isEnabled());
        retype(explorer.find("repairAction"), "SET region = 'EU'");
        UI_COMPARE(bannerText(explorer, "forecast"), "5,000 messages will go to orders › billing.");
        QCOMPARE(rowsOf(explorer.find<QTableView>("repairPreview")).front(),
                 "1 m1 region: the text 'Europe' → the text 'EU' orders › billing");
        explorer.screenshot("repair");
        QCOMPARE(explorer.entity(billing).counts.deadLetters, 5003);

        explorer.click("accept");
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Resubmitted 5,000 messages.");
        UI_COMPARE(facetTitles(explorer).front(), "All 3");
        UI_COMPARE(labelsIn(explorer, "noMessages"), "Nothing matches");
        explorer.screenshot("nothing-matches");
        explorer.screenshot("repaired");
        QCOMPARE(explorer.entity(billing).counts.active, 5000);
        QCOMPARE(explorer.entity("orders/subscriptions/audit").counts.active, 0);
        QVERIFY((explorer.peek(billing).front().message.properties ==
                 Properties{{"region", QString("EU")}, {"audited", true}}));
    }

    void aCancelLosesAndDoublesNothing()
    {
        const Explorer explorer(oneQueue());
        storeDeadLetters(explorer, "work", numberedMessages(1, 3000), "Timeout");
        explorer.goTo("work", ui::Tab::DeadLetters);
        UI_COMPARE(facetTitles(explorer).front(), "All 3,000");
        explorer.click("repair");
        retype(explorer.find("repairAction"), "SET mended = TRUE");
        explorer.click("accept");
        explorer.find<ui::Page>()->findChild<QPushButton*>("cancelWork")->click();
        QVERIFY(bannerText(explorer, "messagesBanner").startsWith("Cancelled. Resubmitted "));
        const EntityCounts counts = explorer.entity("work").counts;
        QVERIFY(counts.deadLetters > 0);
        QCOMPARE(counts.active + counts.deadLetters, 3000);
    }

    void editingChangesOnlyWhatWasEdited_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("gzip") << gzipped("an order");
        QTest::newRow("binary") << QByteArray("\0\xff\xfe", 3);
        QTest::newRow("XML declaration") << QByteArray("\xef\xbb\xbf<?xml version='1.0' encoding='utf-16'?>\r\n<a/>");
    }

    void editingChangesOnlyWhatWasEdited()
    {
        QFETCH(const QByteArray, body);
        const Explorer explorer(oneQueue());
        Message message = textMessage("a", body,
                                      {{"guid", QUuid::createUuid()},
                                       {"span", Ticks(12'345'678)},
                                       {"date", wallTime()},
                                       {"nothing", Null()},
                                       {"small", qint8(-3)},
                                       {"ratio", 0.1F}});
        storeDeadLetters(explorer, "work", {message}, "Broken");
        explorer.goTo("work", ui::Tab::DeadLetters);
        explorer.click("editAndResubmit");
        retype(explorer.find("subject"), "Mended");
        UI_COMPARE(bannerText(explorer, "forecast"), "1 message will go to work.");
        explorer.screenshot(QString("edit-") + QTest::currentDataTag());
        explorer.click("accept");
        QCOMPARE(bannerText(explorer, "messagesBanner"), "Resubmitted 1 message.");
        message.subject = "Mended";
        QVERIFY(explorer.peek("work").at(0).message == message);
    }

    void asksBeforeDroppingEdits()
    {
        const Explorer explorer(oneQueue());
        storeDeadLetters(explorer, "work", numberedMessages(1, 1), "Broken");
        explorer.goTo("work", ui::Tab::DeadLetters);
        explorer.click("editAndResubmit");
        retype(explorer.find("body"), "mended");
        press(Qt::Key_Escape);
        QVERIFY(questionText(explorer).startsWith("Drop your edits?"));
        explorer.click("cancel");
        explorer.click("accept");
        UI_COMPARE(explorer.peek("work").size(), 1U);
        QCOMPARE(explorer.peek("work").at(0).message.body.content(), "mended");
    }

    void goesThroughTheTopicOnlyIfItWouldArrive()
    {
        const Explorer explorer(ordersTopic({.requiresDuplicateDetection = true}));
        const Message routed = textMessage("routed", "", {{"region", QString("EU")}, {"audited", true}});
        explorer.send("orders", {routed});
        storeDeadLetters(explorer, billing, {routed, textMessage("unmatched")}, "Timeout");
        explorer.goTo(billing, ui::Tab::DeadLetters);
        explorer.click("repair");
        explorer.click("throughTopic");
        UI_VERIFY(bannerText(explorer, "forecast").contains("duplicate"));
        QVERIFY(bannerText(explorer, "forecast").contains("Will keep no. 3"));
        QVERIFY(!explorer.find("accept")->isEnabled());

        explorer.click("newMessageId");
        UI_VERIFY(
            bannerText(explorer, "forecast").startsWith("1 message will go to orders › audit, orders › billing."));
        explorer.screenshot("through-topic");
        explorer.click("accept");
        QVERIFY(bannerText(explorer, "messagesBanner").contains("Kept no. 3"));
        QCOMPARE(idsIn(explorer, billing + "/$deadletterqueue"), QStringList("unmatched"));
        QCOMPARE(explorer.entity("orders/subscriptions/audit").counts.active, 2);
    }

    void sendsFailedTransfersOn()
    {
        const Explorer explorer(Topology{{{EntityKind::Queue, {"archive"}},
                                          {EntityKind::Queue, {"other"}},
                                          {EntityKind::Queue, {"work"}, {.forwardTo = "other"}}}});
        storeDeadLetters(explorer, "work", numberedMessages(1, 1), "Timeout");
        store(explorer, "work/$transfer/$deadletterqueue", numberedMessages(2, 3));
        explorer.goTo("work", ui::Tab::DeadLetters);
        chooseItem(explorer, "deadLetterKind", "Failed transfers");
        UI_COMPARE(listedIds(explorer), QStringList({"m2", "m3"}));
        explorer.screenshot("failed-transfers");
        explorer.click("resubmitAll");
        UI_COMPARE(bannerText(explorer, "forecast"), "2 messages will go to other.");
        explorer.screenshot("send-on");
        explorer.click("accept");
        UI_COMPARE(idsIn(explorer, "other"), QStringList({"m2", "m3"}));
    }
};

BUSBAR_TEST(DeadLettersTest);

} // namespace busbar::test

#include "dead_letters_test.moc"
