#include "client/diagnostics.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"

#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class TestMenuTest : public QObject {
    Q_OBJECT

private slots:
    void saysWhatWouldExpireBeforeAdvancing()
    {
        const Explorer explorer(oneQueue());
        Message brief = textMessage("brief");
        brief.timeToLive = 1h;
        Message late = textMessage("late");
        late.scheduledEnqueueTime = wallTime() + 48h;
        explorer.send("work", {textMessage("locked"), brief, late});
        QCOMPARE(HttpClient(explorer.host().port()).request("POST", "/work/messages/head").status, 201);

        explorer.trigger("advanceClock");
        auto* effects = explorer.find<QTableView>("expiries");
        retype(explorer.find("advanceBy"), "soon");
        QVERIFY(effects->accessibleDescription().contains("soon"));
        QVERIFY(!explorer.find("accept")->isEnabled());
        retype(explorer.find("advanceBy"), "90 d");
        QVERIFY(!explorer.find("accept")->isEnabled());
        UI_VERIFY(rowsOf(effects).value(0).startsWith("work 1 message dropped, 1 scheduled message due"));
        QCOMPARE(explorer.peek("work").size(), 3);
        explorer.screenshot("advance");

        explorer.click("accept");
        QCOMPARE(labelText(explorer, "clockOffset"), "clock +90 d");
        QCOMPARE(explorer.entity("work").counts.active, 2);
        QCOMPARE(explorer.entity("work").counts.scheduled, 0);
        explorer.screenshot("clock-shifted");
    }

    void pausesTheClockAndShowsWhenAScriptDoes()
    {
        const Explorer explorer(oneQueue());
        const auto isPaused = [&] {
            return ask<ClockState>(*explorer.broker().diagnostics(), &client::Diagnostics::clock).paused;
        };
        const auto* pause = explorer.window().findChild<QAction*>("pauseClock");
        explorer.trigger("pauseClock");
        QCOMPARE(labelText(explorer, "clockOffset"), "clock paused");
        QVERIFY(isPaused() && pause->isChecked());

        ask<ClockState>(*explorer.broker().diagnostics(), &client::Diagnostics::setClockPaused, false);
        UI_VERIFY(!pause->isChecked());
        ask<ClockState>(*explorer.broker().diagnostics(), &client::Diagnostics::setClockPaused, true);
        UI_VERIFY(pause->isChecked());
        explorer.trigger("pauseClock");
        UI_VERIFY(!isPaused());
    }

    void injectsAFaultForACountOfCalls()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        explorer.trigger("injectFault");
        QCOMPARE(explorer.find<QLineEdit>("faultEntity")->text(), "work");
        explorer.click("faultReceive");
        explorer.click("faultSettle");
        explorer.find<QSpinBox>("faultCount")->setValue(2);
        explorer.screenshot("fault-dialog");
        explorer.click("accept");
        auto* faults = explorer.find<QTableView>("faults");
        UI_COMPARE(rowsOf(faults), QStringList("Server busy work Send 100 % 0 of 2"));
        QCOMPARE(labelText(explorer, "activeFaults"), "1 active");
        explorer.screenshot("faults");

        HttpClient program(explorer.host().port());
        for (const int status : {503, 503, 201}) {
            QCOMPARE(program.request("POST", "/work/messages", "hello").status, status);
        }
        UI_COMPARE(columnOf(faults, 4), QStringList("2 of 2, spent"));
        clickRow(faults, 0);
        explorer.click("removeFault");
        UI_COMPARE(faults->model()->rowCount(), 0);
    }

    void injectsLatencyForAShareAndNamesAMistake()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("injectFault");
        explorer.find<QComboBox>("faultKind")->setCurrentText("Latency");
        explorer.find<QSpinBox>("faultShare")->setValue(25);
        explorer.find<QSpinBox>("faultCount")->setValue(0);
        explorer.find<QLineEdit>("faultEntity")->setText("missing");
        explorer.click("accept");
        QVERIFY(bannerText(explorer, "faultBanner").contains("missing"));
        explorer.find<QLineEdit>("faultEntity")->clear();
        explorer.click("accept");
        auto* faults = explorer.find<QTableView>("faults");
        UI_COMPARE(rowsOf(faults), QStringList("Latency of 2 s Every entity Send, Receive, Settle 25 % 0"));
        explorer.click("clearFaults");
        UI_COMPARE(faults->model()->rowCount(), 0);
    }

    void resetNamesWhatGoesAndKeepsTheTopology()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        UI_VERIFY(treeRows(explorer).contains("purchase-orders › north-mill: 4 messages, 2 dead letters"));
        explorer.trigger("reset");
        QVERIFY(questionText(explorer).contains("8 messages and 4 dead letters"));
        explorer.click("confirm");
        UI_VERIFY(treeRows(explorer).contains("purchase-orders › north-mill: 0 messages"));
        QVERIFY(explorer.catalog().topology() == sampleTopology());
    }
};

BUSBAR_TEST(TestMenuTest);

} // namespace busbar::test

#include "test_menu_test.moc"
