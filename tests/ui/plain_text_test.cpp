#include "support/http_client.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"

#include <QtWidgets>

namespace busbar::test {

/// Each screenshot's audit looks for `markupText` in every label, tooltip, button, tab and menu.
class PlainTextTest : public QObject {
    Q_OBJECT

private slots:
    void theAuditFindsEachKindOfFlaw()
    {
        QWidget window;
        window.resize(1400, 300);
        auto* layout = new QVBoxLayout(&window);
        auto* mouseOnly = new QPushButton("&Stop");
        mouseOnly->setFocusPolicy(Qt::NoFocus);
        mouseOnly->setToolTip(markupText);
        for (QWidget* widget : QWidgetList{new QLabel(markupText), new QCheckBox(markupText), new QPlainTextEdit,
                                           new QPushButton("&Start"), mouseOnly}) {
            layout->addWidget(widget);
        }
        (new QPushButton("Astray", &window))->setGeometry(-5, 0, 20, 10);
        window.show();

        const QString flaws = flawsOf(window).join('\n');
        for (const char* flaw : {"is too large", "has no title", "has no accessible name", "cannot be reached by Tab",
                                 "keeps the Tab key", "second meaning to Alt+S", "is cut off", "is too small",
                                 "reads text as markup", "reads a tooltip as markup", "takes & for a mnemonic"}) {
            QVERIFY2(flaws.contains(flaw), flaw);
        }
    }

    void settingsAndTheirErrors()
    {
        const Explorer explorer(oneQueue({.userMetadata = markupText}));
        explorer.goTo("work", ui::Tab::Properties);
        QCOMPARE(explorer.find<QLineEdit>("userMetadata")->text(), markupText);
        retype(explorer.find("lockDuration"), markupText);
        explorer.click("saveProperties");
        QVERIFY(labelText(explorer, "lockDurationNote").contains(markupText));
        QVERIFY(bannerText(explorer, "propertiesBanner").contains(markupText));
        explorer.screenshot("text-settings");
        explorer.click("revertProperties");

        explorer.trigger("newQueue");
        retype(explorer.find("name"), markupText);
        QVERIFY(labelText(explorer, "nameProblem").contains(markupText));
        explorer.screenshot("text-new-queue");
    }

    void idsInTheActivityAndTheTrace()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("showActivity");
        Message reply = textMessage("reply");
        reply.correlationId = markupText;
        explorer.send("work", {textMessage(markupText, "", {{markupText, QString(markupText)}}), reply});
        UI_COMPARE(columnOf(explorer.find<QTableView>("events"), 1), QStringList({"reply", markupText}));

        explorer.goTo(ui::Destination::trace(markupText));
        QCOMPARE(labelText(explorer, "journeyName"), markupText);
        QCOMPARE(explorer.find<QTreeWidget>("related")->topLevelItem(0)->text(0), markupText);
        explorer.screenshot("text-trace");
    }

    void anHttpRequest()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("showRequests");
        HttpClient(explorer.host().port()).request("POST", "/work/messages", markupText);
        auto* requests = explorer.find<QTableView>("requests");
        UI_COMPARE(requests->model()->rowCount(), 1);
        clickRow(requests, 0);
        QVERIFY(explorer.find<QPlainTextEdit>("requestDetails")->toPlainText().contains(markupText));
        explorer.screenshot("text-request");
    }

    void theNameOfARemote()
    {
        const QString name = QString(markupText) + " [*]";
        RunningBroker remote(oneQueue());
        const Explorer explorer;
        explorer.addRemote(name, remote);
        QCOMPARE(treeRows(explorer).value(0), name + ": remote, read-only");
        QCOMPARE(explorer.window().windowHandle()->title(), name + " (remote) – Busbar");
        explorer.screenshot("text-remote");

        explorer.unlock();
        explorer.goTo("work");
        explorer.trigger("deleteEntity");
        QVERIFY(questionText(explorer).startsWith("Delete the queue work from " + name + '?'));
        explorer.screenshot("text-question");
    }

    void theNameOfAFile()
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("R&D %1.json"));
        QVERIFY(file.open(QIODevice::WriteOnly) &&
                file.write("{\"busbarTopology\": 1, \"queues\": [{\"name\": \"a\"}]}") > 0);
        file.close();
        const Explorer explorer(oneQueue());
        explorer.trigger("import");
        chooseFile(explorer, file.fileName());
        QVERIFY(explorer.find<QCheckBox>("prune")->text().contains("not in R&&D %1.json (1)"));
        explorer.screenshot("text-import");
        explorer.click("applyPlan");
        QCOMPARE(bannerText(explorer, "notice"), "Imported R&D %1.json: 1 created.");
    }

    void theLongestNamesLeaveTheWindowAsItIs()
    {
        const Address subscription{QString(260, 'W'), QString(50, 'M')};
        RunningBroker remote(Topology{{{EntityKind::Topic, subscription.topic()},
                                       {EntityKind::Subscription, subscription, {}, {Rule::matchAll()}}}});
        const Explorer explorer;
        explorer.addRemote(QString(200, 'N'), remote);
        explorer.screenshot("long-overview");
        explorer.unlock();
        explorer.goTo(subscription.path(), ui::Tab::Properties);
        explorer.screenshot("long-properties");
        explorer.trigger("deleteEntity");
        explorer.screenshot("long-question");
        explorer.click("cancel");
        explorer.trigger("newSubscription");
        explorer.screenshot("long-new-subscription");
    }
};

BUSBAR_TEST(PlainTextTest);

} // namespace busbar::test

#include "plain_text_test.moc"
