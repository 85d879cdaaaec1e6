#include "client/flows/flows.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/web_service.h"
#include "tests/ui/messages/message_steps.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

namespace busbar::test {
namespace {

const QString markup = markupText;
const QString markupFilter = '[' + markup + "] = '" + markup + '\'';

Message markedUpMessage()
{
    Message message = textMessage(markup, markupText, {{markup, markup}});
    message.subject = message.sessionId = markup;
    return message;
}

} // namespace

/// Each screenshot fails the test if a label, tooltip, button, tab or menu would not show `markupText` as it is.
class UsersTextTest : public QObject {
    Q_OBJECT

private slots:
    void staysTextInDeadLetters()
    {
        const Explorer explorer(oneQueue());
        storeDeadLetters(explorer, "work", {markedUpMessage()}, markup);
        explorer.goTo("work", ui::Tab::DeadLetters);
        UI_COMPARE(bodyText(explorer), markup);
        UI_COMPARE(facetTitles(explorer).size(), 2);
        QVERIFY(bannerText(explorer, "messageNotice").startsWith(markup));
        chooseInMenu(explorer.find<ui::Page>()->findChild<QMenu*>("columnMenu"), QString(markup).replace('&', "&&"));
        QCOMPARE(messageTable(explorer)->model()->headerData(Column::ColumnCount, Qt::Horizontal).toString(), markup);
        explorer.screenshot("text-dead-letters");

        runCommand(explorer, "repair");
        explorer.find<QsciScintilla>("repairAction")->setText("SET note = '" + markup + '\'');
        UI_VERIFY(rowsOf(explorer.find<QTableView>("repairPreview")).join("").count(markup) == 2);
        explorer.screenshot("text-repair");
        explorer.find<QDialog>()->reject();
        runCommand(explorer, "editAndResubmit");
        QCOMPARE(explorer.find<QLineEdit>("subject")->text(), markup);
        explorer.screenshot("text-edit");
    }

    void staysTextInSessions()
    {
        const Explorer explorer(oneQueue({.requiresSession = true}));
        explorer.send("work", {markedUpMessage()});
        explorer.ask<std::vector<ReceivedMessage>>([&](const auto& reply) {
            explorer.broker().receiveFromSession({"work"}, markup, 1, std::chrono::seconds(10), reply);
        });
        explorer.goTo("work", ui::Tab::Sessions);
        explorer.click("releaseSession");
        QVERIFY(questionText(explorer).contains(markup));
        explorer.screenshot("text-release");
        explorer.click("confirm");
        UI_COMPARE(bannerText(explorer, "sessionsBanner"), "Released session " + markup + '.');
        explorer.click("openSessionMessages");
        UI_COMPARE(listedIds(explorer), QStringList{markup});
        explorer.screenshot("text-session");
    }

    void staysTextInTheWorkbench()
    {
        Topology topology = ordersTopic();
        topology.entities.front().ruleTests = {{markup, markedUpMessage()}};
        topology.entities.back().rules = {
            {"marked", SqlExpression{markupFilter}, SqlExpression{"SET " + markupFilter}}};
        topology.entities[1].rules = {{"others", SqlExpression{"NOT " + markupFilter}}};
        const Explorer explorer(topology);
        explorer.send("orders", {markedUpMessage()});
        explorer.goTo("orders");
        UI_VERIFY(columnOf(explorer.find<QAbstractItemView>("explanation"), 0).join("").contains(markupFilter));
        UI_VERIFY(labelsIn(explorer, "findings").contains(markup));
        explorer.screenshot("text-routing");
        for (const QString button : {"pickMessage", "saveTest", "generateCatchAll"}) {
            explorer.click(button);
            auto* dialog = explorer.find<QDialog>();
            UI_VERIFY(button != "pickMessage" || dialog->findChild<QPushButton*>("accept")->isEnabled());
            explorer.screenshot("text-" + button);
            dialog->reject();
        }

        explorer.goTo(billing, ui::Tab::Rules);
        QCOMPARE(explorer.find<QLineEdit>("rowValue")->text(), markup);
        retype(explorer.find("ruleName"), markup);
        explorer.screenshot("text-rules");
        explorer.click("removeRule");
        QVERIFY(bannerText(explorer, "banner").contains(markup));
        explorer.click("makeRule");
        explorer.screenshot("text-make-rule");
    }

    void staysTextInFlows()
    {
        const Explorer explorer(oneQueue());
        WebService service;
        service.answer = [](const WebService::Request&) { return WebService::Answer{400, markupText}; };
        client::Flows flows(*explorer.broker().control());
        Flow flow{.name = "caller", .steps = {FlowStep::of(StepKind::Http)}};
        flow.trigger.entity = "work";
        flow.steps[0].url = service.url("/");
        ask<FlowInfo>(flows, &client::Flows::create, flow);
        explorer.send("work", {markedUpMessage()});
        clickInTree(explorer, flow.name);
        UI_VERIFY(labelText(explorer, "flowState").endsWith("1 failed"));
        UI_COMPARE(columnOf(explorer.find<QTableView>("runs"), 3), QStringList{markup});
        UI_VERIFY(explorer.find<QPlainTextEdit>("stepOutput")->toPlainText().contains(markup));
        explorer.screenshot("text-run");
        explorer.find<QTabBar>("flowTabs")->setCurrentIndex(1);
        retype(explorer.find("concurrency"), markup);
        QVERIFY(labelText(explorer, "concurrencyNote").contains(markup));
        explorer.screenshot("text-flow");
    }

    void copiedRowsHoldNoFormulas()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work",
                      {textMessage("=1+1", "@SUM(A1)"), textMessage("-1.5", "\"=1+1\""), textMessage("+a", " -b")});
        explorer.goTo("work");
        UI_COMPARE(listedIds(explorer).size(), 3);
        messageTable(explorer)->selectAll();
        QTest::keyClick(messageTable(explorer), Qt::Key_C, Qt::ControlModifier);
        const QStringList cells = QApplication::clipboard()->text().replace('\n', '\t').split('\t');
        for (const char* cell : {"'=1+1", "'@SUM(A1)", "-1.5", "'\"=1+1\"", "'+a", "'-b"}) {
            QVERIFY2(cells.contains(cell), cell);
        }
    }
};

BUSBAR_TEST(UsersTextTest);

} // namespace busbar::test

#include "users_text_test.moc"
