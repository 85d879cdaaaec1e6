#include "client/flows/flows.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"

#include <QClipboard>
#include <QtWidgets>

namespace busbar::ui {

using namespace std::chrono_literals;
using namespace test;

class FlowsPageTest : public QObject {
    Q_OBJECT

    std::optional<Explorer> m_explorer;
    std::optional<client::Flows> m_flows;

    /// The broker's own paths serve as endpoints: a POST to its Swagger document is refused with 405.
    QString urlOf(const QString& path)
    {
        return QString("http://localhost:%1/%2").arg(m_explorer->host().port()).arg(path);
    }

    Flow stored(const QString& name) { return ask<FlowInfo>(*m_flows, &client::Flows::find, name).flow; }

    Flow callingFlow()
    {
        Flow flow{.name = "caller", .steps = {FlowStep::of(StepKind::Http)}};
        flow.trigger.entity = "work";
        flow.steps[0].url = urlOf("swagger/docs/v1");
        return flow;
    }

    void open(const Flow& flow)
    {
        ask<FlowInfo>(*m_flows, &client::Flows::create, flow);
        clickInTree(*m_explorer, flow.name);
        UI_COMPARE(labelText(*m_explorer, "flowTitle"), flow.name);
    }

    void chooseTab(QTabBar* tabs, int index)
    {
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }
    void showDefinition() { chooseTab(m_explorer->find<QTabBar>("flowTabs"), 1); }
    QAbstractItemView* table(const QString& name) { return m_explorer->find<QAbstractItemView>(name); }
    QString runStatuses() { return columnOf(table("runs"), 1).join(", "); }
    QString stepStatuses() { return columnOf(table("runSteps"), 1).join(", "); }
    QString stepText(const QString& name)
    {
        return m_explorer->window().findChild<QPlainTextEdit*>(name)->toPlainText();
    }
    void screenshot(const QString& name) { m_explorer->screenshot(name); }

private slots:
    void init()
    {
        m_explorer.emplace(oneQueue());
        m_flows.emplace(*m_explorer->broker().control());
    }

    void cleanup()
    {
        m_flows.reset();
        m_explorer.reset();
    }

    void aTemplateBecomesAFlowThatRunsAndNotifies()
    {
        m_explorer->trigger("newFlow");
        screenshot("flows-templates");
        m_explorer->click("template.delay-and-complete");
        screenshot("flows-new");
        m_explorer->click("saveFlow");
        QCOMPARE(bannerText(*m_explorer, "flowBanner"), "trigger: Queue or subscription: It is required.");

        retype(m_explorer->find<QComboBox>("entity")->lineEdit(), "work");
        retype(m_explorer->find("flowName"), "patient");
        m_explorer->click("saveFlow");
        UI_COMPARE(labelText(*m_explorer, "flowTitle"), "patient");
        m_explorer->find("noRuns");

        m_explorer->send("work", {textMessage("m-1", "<b>bold</b>")});
        UI_COMPARE(stepStatuses(), "Succeeded, Waiting, Not yet, Not yet");
        m_explorer->host().advanceClock(20s);
        UI_COMPARE(stepStatuses(), "Succeeded, Succeeded, Succeeded, Succeeded");
        UI_COMPARE(runStatuses(), "Succeeded");
        UI_COMPARE(bannerText(*m_explorer, "notice"), "patient: Completed m-1: <b>bold</b>");
        screenshot("flows-succeeded");

        m_explorer->click("traceRun");
        const auto asksForIt = [](const QLineEdit* field) { return field->isVisible() && field->text() == "m-1"; };
        UI_VERIFY(std::ranges::any_of(m_explorer->window().findChildren<QLineEdit*>(), asksForIt));
    }

    void everyTemplateOpensOnWhatIsMissing()
    {
        clickInTree(*m_explorer, "Flows");
        for (const FlowTemplate& choice : flowTemplates()) {
            m_explorer->click("template." + choice.key);
            QCOMPARE(table("steps")->model()->rowCount(), std::ssize(choice.flow.steps) + 1);
            if (choice.key == "webhook") {
                QCOMPARE(table("steps")->currentIndex().row(), 1);
                QVERIFY(labelText(*m_explorer, "subscribeUrlNote").startsWith("It is required."));
                screenshot("flows-webhook");
            }
            m_explorer->click("revertFlow");
        }
    }

    void aFailedRunShowsWhyAndIsResubmittedAfterAFix()
    {
        open(callingFlow());
        m_explorer->send("work", {textMessage("m-1", "the order")});
        UI_COMPARE(runStatuses(), "Dead-lettered");
        UI_COMPARE(stepStatuses(), "Succeeded, Failed");
        QVERIFY(stepText("stepInput").contains("the order"));
        QVERIFY(stepText("stepOutput").contains("MethodNotAllowed"));
        screenshot("flows-failed");
        chooseTab(m_explorer->find<QTabWidget>("stepTabs")->tabBar(), 2);
        QCOMPARE(columnOf(table("stepAttempts"), 1), QStringList{"HTTP 405."});

        showDefinition();
        clickRow(table("steps"), 1);
        m_explorer->find<QComboBox>("method")->setCurrentIndex(static_cast<int>(HttpMethod::Get));
        retype(m_explorer->find("url"), urlOf("health"));
        screenshot("flows-http-step");
        m_explorer->click("saveFlow");
        UI_COMPARE(bannerText(*m_explorer, "flowBanner"), "Saved.");

        chooseTab(m_explorer->find<QTabBar>("flowTabs"), 0);
        m_explorer->click("resubmitRun");
        UI_COMPARE(runStatuses(), "Succeeded, Dead-lettered");
        UI_VERIFY(labelText(*m_explorer, "runFacts").contains("It repeats run"));
        m_explorer->click("onlyFailedRuns");
        UI_COMPARE(runStatuses(), "Dead-lettered");
        retype(m_explorer->find("runSearch"), "m-2");
        m_explorer->find("noRuns");
    }

    void aRequestStartsARunThatCanBeCancelled()
    {
        open({.name = "slow", .trigger = FlowStep::of(StepKind::Request), .steps = {FlowStep::of(StepKind::Delay)}});
        m_explorer->host().withEngine([](engine::Engine& engine) { engine.clock().setPaused(true); });
        const auto copiedTarget = [&] {
            click(*m_explorer->find("triggerUrl"), "copy");
            const QByteArray url = QApplication::clipboard()->text().toUtf8();
            return url.mid(url.indexOf("/workflows"));
        };
        const auto post = [&](const QByteArray& target) {
            return HttpClient(m_explorer->host().port()).request("POST", target, "{}", {{"Authorization", ""}}).status;
        };
        const QByteArray target = copiedTarget();
        QCOMPARE(post(target), 202);
        UI_COMPARE(runStatuses(), "Waiting");
        m_explorer->find("runTitle");
        screenshot("flows-request");
        m_explorer->click("cancelRun");
        m_explorer->click("confirm");
        UI_COMPARE(runStatuses(), "Cancelled");

        m_explorer->click("regenerateUrl");
        m_explorer->click("confirm");
        UI_VERIFY(copiedTarget() != target);
        QCOMPARE(post(target), 401);
        m_explorer->click("clearRuns");
        m_explorer->click("confirm");
        m_explorer->find("noRuns");
    }

    void anImportedFlowNamesItsHostsBeforeItIsEnabled()
    {
        Flow flow = callingFlow();
        flow.steps[0].allowedHosts = {"localhost:1"};
        Topology file;
        file.flows = {printJson(toJson(flow))};
        ask<ApplyReport>(m_explorer->broker(), &client::Namespace::apply, file);
        clickInTree(*m_explorer, "Flows");
        UI_COMPARE(columnOf(table("flows"), 1), QStringList{"Disabled"});
        screenshot("flows-overview");
        clickRow(table("flows"), 0);

        const QString hosts = hostsOf(flow).join(", ");
        QVERIFY(hosts.contains("localhost:1,"));
        UI_COMPARE(bannerText(*m_explorer, "flowCondition"), "This flow is disabled. It will call " + hosts + '.');
        screenshot("flows-disabled");
        m_explorer->click("toggleFlow");
        QVERIFY(questionText(*m_explorer).endsWith(hostsOf(flow).join(' ')));
        QVERIFY(!stored("caller").enabled);
        m_explorer->click("confirm");
        UI_VERIFY(labelText(*m_explorer, "flowState").startsWith("Enabled"));
        QVERIFY(stored("caller").enabled);
    }

    void theFormsEditStepsAndAllowedHosts()
    {
        open(callingFlow());
        showDefinition();
        retype(m_explorer->find("connectionString"),
               "Endpoint=sb://localhost:1;SharedAccessKeyName=a;SharedAccessKey=b;EntityPath=q");
        QVERIFY(labelText(*m_explorer, "connectionStringNote").contains("EntityPath"));
        retype(m_explorer->find("concurrency"), "many");
        m_explorer->click("revertFlow");

        m_explorer->trigger("addStep.unpack");
        m_explorer->click("fromBlob");
        retype(m_explorer->find("allowedHosts"), "localhost:1, 127.0.0.1:2");
        QVERIFY(labelText(*m_explorer, "flowHosts").contains("127.0.0.1:2"));
        m_explorer->trigger("addStep.delay");
        retype(m_explorer->find("duration"), "a while");
        m_explorer->click("moveStepDown");
        clickRow(table("steps"), 2);
        m_explorer->click("removeStep");
        clickRow(table("steps"), 0);
        m_explorer->click("saveFlow");
        QCOMPARE(m_explorer->find<QLineEdit>("duration")->text(), "a while");

        retype(m_explorer->find("duration"), "5 s");
        m_explorer->click("saveFlow");
        UI_COMPARE(bannerText(*m_explorer, "flowBanner"), "Saved.");
        const Flow flow = stored("caller");
        QCOMPARE(flow.steps.size(), 2U);
        QVERIFY(flow.steps[0].fromBlob && flow.steps[1].duration == 5s && flow.trigger.connectionString.isEmpty());
        QCOMPARE(flow.steps[0].allowedHosts.join(' '), "localhost:1 127.0.0.1:2");
    }

    void editsSurviveRunsAndAreNotDroppedSilently()
    {
        open(callingFlow());
        showDefinition();
        retype(m_explorer->find("concurrency"), "7");
        m_explorer->send("work", {textMessage("m-1")});
        UI_VERIFY(labelText(*m_explorer, "flowState").endsWith("1 failed"));
        QCOMPARE(m_explorer->find<QLineEdit>("concurrency")->text(), "7");

        clickInTree(*m_explorer, "work");
        QTest::mouseClick(m_explorer->find<QMessageBox>()->defaultButton(), Qt::LeftButton);
        UI_COMPARE(labelText(*m_explorer, "entityTitle"), "work");
        QCOMPARE(stored("caller").trigger.concurrency, 7);
    }

    void aStalledFlowSaysWhyAndCanBeDeleted()
    {
        Flow flow = callingFlow();
        flow.trigger.entity = "missing";
        open(flow);
        UI_VERIFY(bannerText(*m_explorer, "flowCondition").contains("missing"));
        QVERIFY(labelText(*m_explorer, "flowState").startsWith("Stalled"));
        m_explorer->click("deleteFlow");
        m_explorer->click("confirm");
        m_explorer->find("template.webhook");
        UI_VERIFY(treeRows(*m_explorer).filter("caller").isEmpty());
    }
};

BUSBAR_TEST(FlowsPageTest);

} // namespace busbar::ui

#include "flows_page_test.moc"
