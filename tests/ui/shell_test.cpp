#include "client/connect.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/steps.h"
#include "ui/shell/main_window.h"

#include <QAbstractItemModelTester>
#include <QtWidgets>

namespace busbar::test {

class ShellTest : public QObject {
    Q_OBJECT

private slots:
    void firstStartLeadsToTheRoutedSample()
    {
        const Explorer explorer;
        click(*explorer.find("connectionString"), "copy");
        QVERIFY(QApplication::clipboard()->text().contains("SharedAccessKey=SAS_KEY_VALUE"));
        explorer.screenshot("first-start");

        explorer.click("loadSampleStep");
        UI_COMPARE(labelText(explorer, "entityTitle"), "purchase-orders");
        explorer.click("bannerOffer");
        UI_COMPARE(treeRows(explorer),
                   QStringList({"invoices: 0 messages", "purchase-orders: 3 subscriptions, 1 unmatched message",
                                "purchase-orders › harbour-foods: 3 messages, 1 dead letter",
                                "purchase-orders › north-mill: 4 messages, 2 dead letters",
                                "purchase-orders › unrouted: 1 message, 1 dead letter"}));

        clickInTree(explorer, "Local broker");
        auto* trouble = explorer.find<QListWidget>("trouble");
        explorer.screenshot("overview");
        clickRow(trouble, 1);
        QCOMPARE(labelText(explorer, "entityTitle"), "purchase-orders › harbour-foods");
        UI_VERIFY(explorer.find<QToolButton>("resubmitAll")->isEnabled());
    }

    void filtersTheTree()
    {
        const Explorer explorer(sampleTopology());
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "MILL");
        QCOMPARE(treeRows(explorer),
                 QStringList({"purchase-orders: 3 subscriptions", "purchase-orders › north-mill: 0 messages"}));
        press(Qt::Key_Down);
        UI_COMPARE(labelText(explorer, "entityTitle"), "purchase-orders › north-mill");

        retype(explorer.find("treeFilter"), "nothing like it");
        QCOMPARE(labelText(explorer, "noMatches"), "No entity matches.");
        press(Qt::Key_Escape);
        QCOMPARE(treeRows(explorer).size(), 5);
        QCOMPARE(labelText(explorer, "entityTitle"), "purchase-orders › north-mill");
    }

    void goesToAnEntityByKeyboard()
    {
        const Explorer explorer(sampleTopology());
        press(Qt::Key_K, Qt::ControlModifier);
        QTest::keyClicks(explorer.find("goToQuery"), "purchase ou");
        QCOMPARE(columnOf(explorer.find<QListWidget>("goToMatches"), 0),
                 QStringList({"purchase-orders › harbour-foods", "purchase-orders › unrouted"}));
        explorer.screenshot("go-to");
        press(Qt::Key_Down);
        press(Qt::Key_Return);
        QCOMPARE(labelText(explorer, "entityTitle"), "purchase-orders › unrouted");
        press(Qt::Key_4, Qt::ControlModifier);
        QVERIFY(explorer.find("lockDuration"));
    }

    void showsTheAddressRateAndClock()
    {
        RunningBroker broker(oneQueue());
        const Explorer explorer(broker.ownerConnectionString());
        explorer.click("copyConnectionString");
        QCOMPARE(QApplication::clipboard()->text(), broker.connectionString());
        QCOMPARE(labelText(explorer, "address"), QString("localhost:%1").arg(broker.port()));

        waitUntil("a rate", [&] {
            explorer.send("work", {textMessage("a")});
            return labelText(explorer, "rate") != "0 msg/s";
        });
        broker.advanceClock(std::chrono::hours(2));
        QCOMPARE(labelText(explorer, "clockOffset"), "clock +2 h");
    }

    void tellsHowToConnectWithoutShowingAKey()
    {
        const Explorer explorer;
        const auto keys = explorer.ask<client::Keys>([&](const auto& reply) { explorer.broker().keys(reply); });
        explorer.trigger("connect");
        click(*explorer.find("primaryString"), "copy");
        QCOMPARE(QApplication::clipboard()->text(), keys.primaryConnectionString);
        for (const char* name : {"primaryString", "secondaryString", "tlsString"}) {
            const QString shown = find<QPlainTextEdit>(*explorer.find(name))->toPlainText();
            QVERIFY(shown.contains("SharedAccessKey=•") && !shown.contains(keys.primaryKey) &&
                    !shown.contains(keys.secondaryKey));
        }
    }

    void tellsEachLanguageHowToTrustTheCertificate()
    {
        const QTemporaryDir folder;
        host::Options options = RunningBroker::defaults();
        options.dataFolder = folder.path();
        RunningBroker broker(options);
        const Explorer explorer(broker.ownerConnectionString());
        explorer.trigger("connect");
        click(*explorer.find("certificate"), "copy");
        QCOMPARE(QApplication::clipboard()->text(), broker.certificatePath());
        explorer.find<QComboBox>("language")->setCurrentText("Node.js");
        click(*explorer.find("trustCommand"), "copy");
        QVERIFY(QApplication::clipboard()->text().contains("NODE_EXTRA_CA_CERTS"));
        explorer.screenshot("connect");
    }

    void remembersSchemeSizeAndPlace()
    {
        const RunningBroker broker(sampleTopology());
        const Explorer explorer(broker.ownerConnectionString());
        clickInTree(explorer, "purchase-orders");
        press(Qt::Key_Minus);
        explorer.goTo("invoices", ui::Tab::Properties);
        explorer.trigger("showClients");
        explorer.trigger("darkScheme");
        explorer.window().resize(790, 560);
        const QSize size = explorer.window().size();
        QVERIFY(explorer.window().close());

        ui::MainWindow next;
        QCOMPARE(next.size().height(), size.height());
        QVERIFY(next.palette().window().color().lightness() < 128);
        next.open(client::connectTo(broker.ownerConnectionString()), "Local broker");
        next.show();
        QCOMPARE(find<QLabel>(next, "entityTitle")->text(), "invoices");
        QCOMPARE(next.windowTitle(), "invoices – Busbar");
        QVERIFY(find(next, "lockDuration") && find(next, "clients"));
        const auto* tree = find<QTreeView>(next, "entityTree");
        const QModelIndex topic = tree->indexBelow(tree->indexBelow(tree->currentIndex()));
        QVERIFY(topic.data() == "purchase-orders" && !tree->isExpanded(topic));
    }

    void keepsTheTreeAsItWasWhenEntitiesComeAndGo()
    {
        Topology many = sampleTopology();
        for (int number = 100; number < 200; ++number) {
            many.entities.push_back({EntityKind::Queue, {QString("queue-%1").arg(number)}});
        }
        const Explorer explorer(many);
        auto* tree = explorer.find<QTreeView>("entityTree");
        const QAbstractItemModelTester tester(tree->model());
        clickInTree(explorer, "purchase-orders");
        press(Qt::Key_Minus);
        clickInTree(explorer, "queue-150");
        tree->verticalScrollBar()->setValue(10);

        explorer.host().create({EntityKind::Queue, {"zebra"}});
        UI_VERIFY(treeRows(explorer).contains("zebra: 0 messages"));
        QCOMPARE(treeRows(explorer).last(), "purchase-orders: 3 subscriptions");
        QCOMPARE(tree->currentIndex().data(), "queue-150");
        QCOMPARE(tree->verticalScrollBar()->value(), 10);
    }

    void everyLiveViewPassesTheAudit()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        explorer.goTo("purchase-orders/subscriptions/north-mill", ui::Tab::Rules);
        for (const char* view : {"showActivity", "showRequests", "showClients", "showPlots", "showFaults", "trace"}) {
            explorer.trigger(view);
            audit(explorer.window());
        }
        auto* faults = explorer.find("faults");
        explorer.click("hideView");
        QVERIFY(!faults->isVisible());
    }

    void everyTabPassesTheAudit()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        for (const QString path : {"invoices", "purchase-orders", "purchase-orders/subscriptions/north-mill"}) {
            for (const ui::Tab tab :
                 {ui::Tab::Routing, ui::Tab::Messages, ui::Tab::DeadLetters, ui::Tab::Rules, ui::Tab::Properties}) {
                explorer.goTo(path, tab);
                audit(explorer.window());
            }
        }
    }

    void tabFollowsTheLayout()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work", ui::Tab::Properties);
        explorer.find("treeFilter")->setFocus();
        QStringList visited;
        for (int step = 0; step < 5; ++step) {
            press(Qt::Key_Tab);
            visited.append(QApplication::focusWidget()->objectName());
        }
        QCOMPARE(visited, QStringList({"entityTree", "entityTabs", "removeEntity", "status", "lockDuration"}));
        explorer.screenshot("focus");
        press(Qt::Key_F6);
        QVERIFY(explorer.find("entityTree")->hasFocus());
        explorer.screenshot("focus-tree");
        press(Qt::Key_F6);
        QVERIFY(explorer.find("entityTabs")->hasFocus());
    }

    void saysWhatAGreyCommandLacks()
    {
        const Explorer explorer;
        const auto* send = explorer.window().findChild<QAction*>("send");
        QVERIFY(!send->isEnabled());
        QCOMPARE(send->toolTip(), "Create a queue or a topic first.");
        explorer.trigger("loadSample");
        UI_VERIFY(send->isEnabled());
        QCOMPARE(send->toolTip(), "Send a message (Ctrl+M)");
    }

    void listsTheShortcuts()
    {
        const Explorer explorer;
        press(Qt::Key_F1);
        QCOMPARE(explorer.find<QDialog>()->windowTitle(), "Keyboard shortcuts");
        explorer.screenshot("shortcuts");
    }
};

BUSBAR_TEST(ShellTest);

} // namespace busbar::test

#include "shell_test.moc"
