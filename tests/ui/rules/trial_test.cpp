#include "support/registry.h"
#include "tests/ui/rules/workbench_user.h"
#include "ui/widgets/code_editor.h"

using namespace busbar;
using namespace busbar::test;

/// The test message and the replay, on the Rules tab.
class TrialTest : public QObject {
    Q_OBJECT

private slots:
    void marksEachClauseOnEveryKeystroke()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.retype("filterEditor", "region = 'UK' OR urgent = TRUE OR total > 25");
        QVERIFY(user.textOf("explanation").contains("region = 'UK' | false | region is the text 'EU'"));
        QVERIFY(user.textOf("explanation").contains("urgent = TRUE | unknown"));
        QVERIFY(user.textOf("explanation").contains("total > 25 | true"));
        QVERIFY(user.textOf("destinations").contains("harbour-foods"));
        user.type("0");
        QVERIFY(user.textOf("explanation").contains("total > 250 | false"));
        QVERIFY(!user.textOf("destinations").contains("harbour-foods"));

        user.clickRow("explanation", 3);
        QCOMPARE(user.find<ui::CodeEditor>("filterEditor")->selectedText(), "urgent = TRUE");
    }

    void saysWhenTheMessagesTypeWouldDeadLetterIt()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.retype("filterEditor", "region IN ('EU', 'UK') AND total > 100");
        user.clickRow("testProperties", 0);
        user.type("region\t\tEU\ttotal\t\t250\n");
        user.clickRow("testProperties", 1, 1);
        user.type("string\t");
        QVERIFY(user.textOf("explanation").contains("total > 100 | error | total is the text '250', not a number"));
        QVERIFY(user.textOf("destinations").contains("dead letters"));
        user.type("\n");
        user.screenshot("wrong-type");

        user.clickRow("testProperties", 1, 1);
        user.type("int64\t");
        QVERIFY(user.textOf("explanation").contains("total > 100 | true"));
        user.type("many");
        QVERIFY(user.textOf("destinations").contains("many"));
        QCOMPARE(user.textOf("explanation"), "");
    }

    void showsTheActionsBeforeAndAfter()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.waitForText("replaySummary", "Saved");
        user.screenshot("sample-rule");
        user.retype("actionEditor", "SET total = total * 2; REMOVE region");
        const QString explanation = user.textOf("explanation");
        QVERIFY2(explanation.contains("the number 250.0  →  the number 500.0"), qPrintable(explanation));
        QVERIFY(explanation.contains("the text 'EU'  →  absent"));
    }

    void picksTheMessageFromTheTrafficAndKeepsItWithinTheTopic()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.click("pickMessage");
        user.waitForText("pickedMessages", "#12");
        user.screenshot("picker");
        user.retype("messageSearch", "unmatched\n");
        QCOMPARE(user.textOf("testOrigin"), "#11");

        user.openRules("unrouted");
        QCOMPARE(user.textOf("testOrigin"), "#11");
        QVERIFY(user.textOf("explanation").contains("| unknown |"));
    }

    void replaysTheDraftOverRecentTraffic()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.retype("filterEditor", "supplierCode IN (2, 77) OR region = 'US'");
        user.waitForText("replaySummary", "12 recent messages: 3 lost, 2 doubled, 3 gained");
        user.click("showReplay");
        user.clickRow("replayChanges", 1);
        QCOMPARE(user.textOf("testOrigin"), "#6");
        QVERIFY(user.textOf("findings").contains("twice"));

        user.send(ordersTopic, {purchaseOrder(qint64{77})});
        user.waitForText("replaySummary", "13 recent messages: 3 lost, 2 doubled, 4 gained");
    }

    void showsWhatAnEditInTheBuilderWouldChange()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.click("addGroup");
        user.type("total\t>\t100\nregion\ti\tUK, US");
        user.waitForText("replaySummary", "12 recent messages: 1 lost");
        user.screenshot("workbench");
        user.click("showReplay");
        user.clickRow("replayChanges", 0);
        QVERIFY(user.textOf("explanation").contains("total > 100 | false"));
        user.screenshot("replay");
    }
};

BUSBAR_TEST(TrialTest);
#include "trial_test.moc"
