#include "client/flows/flows.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/shop.h"
#include "tests/topology/mentions.h"
#include "tests/ui/steps.h"
#include "topology/files.h"
#include "ui/shell/desk.h"
#include "ui/topology/caveat_list.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>

using namespace busbar;
using namespace busbar::test;

namespace {

const char* const editedShop = R"json({"busbarTopology": 1,
    "queues": [{"name": "invoices", "lockDuration": "30 s", "forwardDeadLetteredMessagesTo": "poison"}],
    "topics": [{"name": "orders", "subscriptions": [
        {"name": "eu", "rules": [{"name": "eu", "filter": "region IN ('EU', '<b>UK</b>')"}]},
        {"name": "large", "rules": [{"name": "large", "filter": "total > 100"}]}, {"name": "audit"}]}]})json";

const char* const regionalTemplate = R"json({"parameters": {"region": {"type": "string"}}, "resources": [
    {"type": "Microsoft.ServiceBus/namespaces/queues", "name": "other/a"},
    {"type": "Microsoft.ServiceBus/namespaces/topics/subscriptions/rules", "name": "shop/orders/eu/near",
     "properties": {"filterType": "SqlFilter",
                    "sqlFilter": {"sqlExpression": "[format('region = ''{0}''', parameters('region'))]"}}}]})json";

const char* const regionParameters = R"({"parameters": {"region": {"value": "CH"}}})";

const char* const fileWithFlow = R"({"busbarTopology": 1, "flows": [{"name": "call",
    "trigger": {"type": "message", "entity": "invoices"},
    "steps": [{"type": "http", "url": "http://127.0.0.1:9/orders"}]}]})";

const char* const faultyFile =
    R"({"busbarTopology": 1, "queues": [{"name": "good"}, {"name": "bad", "lockDuration": "soon"}]})";

const char* const sessionlessFile = R"({"busbarTopology": 1, "queues": [{"name": "new"}, {"name": "chats"}]})";

void drop(const Explorer& explorer, const QStringList& paths)
{
    QMimeData data;
    data.setUrls(QUrl::fromStringList(QStringList(paths).replaceInStrings(QRegularExpression("^/?"), "file:///")));
    QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent dropped({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(explorer.find<ui::Desk>(), &enter);
    QCoreApplication::sendEvent(explorer.find<ui::Desk>(), &dropped);
}

QStringList planOf(const Explorer& explorer)
{
    return rowsOf(explorer.find<QTableView>("plan"));
}

QString caveatsOf(const Explorer& explorer)
{
    QString text;
    for (const ui::Note& note : explorer.find<ui::CaveatList>()->notes()) {
        text += note.title + '\n';
    }
    return text;
}

void choose(const Explorer& explorer, const QString& box, const QString& text)
{
    QTest::keyClicks(explorer.find<QComboBox>(box), text);
}

bool canApply(const Explorer& explorer)
{
    return explorer.find<QPushButton>("applyPlan")->isEnabled();
}

} // namespace

class TopologyDialogsTest : public QObject {
    Q_OBJECT

private:
    QString fileOf(const QString& name, const QByteArray& contents) const
    {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(contents) > 0 ? file.fileName() : QString();
    }

    QTemporaryDir m_folder;

private slots:
    void anImportShowsItsPlanFirstAndKeepsWhatItDoesNotList()
    {
        const Explorer explorer(shopTopology());
        explorer.trigger("import");
        chooseFile(explorer, fileOf("shop.json", editedShop));
        UI_COMPARE(labelText(explorer, "planStatus"), "1 to create, 2 to update, 2 unchanged");
        QCOMPARE(planOf(explorer),
                 QStringList({"invoices Update", "lockDuration 1 min 30 s", "forwardDeadLetteredMessagesTo poison",
                              "orders › audit Create", "rule '$Default' 1=1", "orders › eu Update",
                              "rule 'eu' region = 'EU' region IN ('EU', '<b>UK</b>')", "chats Keep not in shop.json"}));
        QCOMPARE(caveatsOf(explorer), "The queue 'invoices' forwards to 'poison', which does not exist.\n");
        QVERIFY(explorer.catalog().topology() == shopTopology());
        explorer.screenshot("topology-import");

        explorer.click("applyPlan");
        UI_COMPARE(bannerText(explorer, "notice"), "Imported shop.json: 1 created, 2 updated, 2 unchanged.");
        UI_COMPARE(explorer.catalog().topology().entities.size(), 6U);
    }

    void deletingIsAChoiceThatNamesWhatGoes()
    {
        const Explorer explorer(shopTopology());
        explorer.send("chats", {{.sessionId = "a"}});
        drop(explorer, {fileOf("shop.json", editedShop)});
        explorer.click("prune");
        UI_COMPARE(planOf(explorer).value(0), "chats Delete 1 message");
        QCOMPARE(explorer.find<QPushButton>("applyPlan")->text(), "Import and delete 1");
        explorer.screenshot("topology-prune");
        explorer.click("applyPlan");
        UI_VERIFY(!explorer.catalog().find({"chats"}));
    }

    void aTemplateAsksForItsNamespaceAndParameters()
    {
        const Explorer explorer(shopTopology());
        drop(explorer, {fileOf("main.json", regionalTemplate)});
        UI_COMPARE(bannerText(explorer, "planNotice"), "The file has several namespaces. Choose one.");
        choose(explorer, "namespaces", "shop");
        UI_COMPARE(unmentioned(bannerText(explorer, "planNotice"), {"main.json", "rule 'near'", "'region'"}), "");
        QVERIFY(!canApply(explorer));
        explorer.screenshot("topology-template-error");

        explorer.click("parameterFile");
        chooseFile(explorer, fileOf("dev.json", regionParameters));
        UI_COMPARE(labelText(explorer, "planSource"), "ARM template · namespace shop · parameters from dev.json");
        UI_VERIFY(canApply(explorer));
        explorer.screenshot("topology-template");
        explorer.click("applyPlan");
        UI_COMPARE(explorer.entity("orders/subscriptions/eu").description.rules.size(), 2U);
    }

    void aParameterFileMayBeDroppedWithItsTemplate()
    {
        const Explorer explorer;
        drop(explorer, {fileOf("dev.json", regionParameters), fileOf("main.json", regionalTemplate)});
        choose(explorer, "namespaces", "shop");
        UI_VERIFY(planOf(explorer).contains("rule 'near' region = 'CH'"));
    }

    void aFaultOrAnObstacleChangesNothing()
    {
        const Explorer explorer(shopTopology());
        drop(explorer, {fileOf("bad.json", faultyFile)});
        UI_COMPARE(unmentioned(bannerText(explorer, "planNotice"), {"bad.json", "queue 'bad'", "lockDuration"}), "");
        QVERIFY(!canApply(explorer));
        explorer.click("cancel");

        drop(explorer, {fileOf("fixed.json", sessionlessFile)});
        UI_COMPARE(planOf(explorer).value(0), "chats Blocked");
        QVERIFY(caveatsOf(explorer).contains("requiresSession is fixed"));
        QVERIFY(!canApply(explorer));
    }

    void aFlowShowsItsHostsBeforeItStarts()
    {
        const Explorer explorer(shopTopology());
        drop(explorer, {fileOf("flow.json", fileWithFlow)});
        UI_COMPARE(planOf(explorer).mid(0, 2), QStringList({"call Create", "calls 127.0.0.1:9"}));
        QVERIFY(!explorer.find<QCheckBox>("enableFlows")->isChecked());
        explorer.click("enableFlows");
        explorer.click("applyPlan");
        UI_COMPARE(bannerText(explorer, "notice"), "Imported flow.json: 1 created.");
        QVERIFY(ask<FlowInfo>(*explorer.broker().flows(), &client::Flows::find, QString("call")).flow.enabled);
    }

    void theSampleAsksBeforeItReplacesRules()
    {
        Topology edited = sampleTopology();
        edited.entities.back().rules = {Rule::matchAll()};
        const Explorer explorer(edited);
        explorer.trigger("loadSample");
        UI_COMPARE(planOf(explorer).value(0), "purchase-orders › unrouted Update");
        explorer.click("applyPlan");
        UI_VERIFY(explorer.catalog().topology() == sampleTopology());
    }

    void anExportShowsTheFileAndWhatItCannotCarry()
    {
        Topology dated = sampleTopology();
        dated.entities.back().rules.push_back({"due", SqlExpression{"at < @day", {{"@day", Time()}}}});
        const Explorer explorer(dated);
        explorer.trigger("export");
        choose(explorer, "exportFormat", "Bicep");
        UI_VERIFY(explorer.find<QPlainTextEdit>("exportText")->toPlainText().startsWith("param namespaceName"));
        QCOMPARE(unmentioned(caveatsOf(explorer), {"Rule 'due'", "$Default"}), "");
        QVERIFY(!explorer.find<QPushButton>("saveExport")->isEnabled());
        explorer.screenshot("topology-export");

        QTest::keyClick(explorer.find<QComboBox>("exportFormat"), Qt::Key_Home);
        explorer.click("saveExport");
        chooseFile(explorer, m_folder.filePath("out.json"));
        UI_VERIFY(bannerText(explorer, "notice").startsWith("Exported"));
        QVERIFY(topology::readFile(m_folder.filePath("out.json")).topology == dated);
    }

    void aRemoteTopologyIsCopiedToTheLocalBroker()
    {
        Topology remoteShop = shopTopology();
        remoteShop.entities.back().settings.forwardTo = "invoices";
        RunningBroker remote(remoteShop);
        const Explorer explorer;
        explorer.addRemote("staging", remote);
        explorer.trigger("copyToLocal");
        explorer.click("applyPlan");
        UI_COMPARE(bannerText(explorer, "notice"), "Copied to the local broker: 5 created.");
        UI_VERIFY(explorer.catalog().topology() == remoteShop);
    }

    void theDifferenceIsAppliedToAnUnlockedRemote()
    {
        Topology local = shopTopology();
        local.entities[2].settings = {.unmatchedMessages = UnmatchedPolicy::CatchAll, .catchAllSubscription = "rest"};
        local.entities.push_back({EntityKind::Subscription, {"orders", "rest"}});
        RunningBroker remote(shopTopology());
        remote.create({EntityKind::Queue, {"legacy"}});
        const Explorer explorer(local);
        explorer.addRemote("staging", remote);
        explorer.trigger("compare");
        UI_COMPARE(labelText(explorer, "planStatus"), "1 to create, 5 unchanged");
        QCOMPARE(planOf(explorer).last(), "legacy Keep not in the local broker");
        QVERIFY(!canApply(explorer) && !bannerText(explorer, "planNotice").isEmpty());
        explorer.screenshot("topology-compare");
        explorer.click("cancel");

        explorer.unlock();
        explorer.trigger("compare");
        explorer.click("applyPlan");
        UI_COMPARE(bannerText(explorer, "notice"), "Applied to staging: 1 created, 5 unchanged.");
        QCOMPARE(remote.info("orders/subscriptions/rest").description.rules.at(0).name, "catch-all");
        explorer.trigger("compare");
        UI_VERIFY(labelText(explorer, "planStatus").startsWith("Nothing to change"));
    }
};

BUSBAR_TEST(TopologyDialogsTest);

#include "topology_dialogs_test.moc"
