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
        explorer.goTo("invoices");
        explorer.trigger("darkScheme");
        explorer.window().resize(790, 560);
        const QSize size = explorer.window().size();
        QVERIFY(explorer.window().close());

        ui::MainWindow next;
        QCOMPARE(next.size().height(), size.height());
        QVERIFY(next.palette().window().color().lightness() < 128);
        next.open(client::connectTo(broker.ownerConnectionString()), "Again");
        next.show();
        QCOMPARE(find<QLabel>(next, "entityTitle")->text(), "invoices");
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

    void everyLiveViewFitsTheWindowAndNamesItsControls()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        explorer.goTo("purchase-orders/subscriptions/north-mill", ui::Tab::Rules);
        for (const char* view : {"showActivity", "showRequests", "showClients", "showPlots", "showFaults", "trace"}) {
            explorer.trigger(view);
            QCoreApplication::processEvents();
            QCOMPARE(explorer.window().size(), QSize(1280, 720));
            QCOMPARE(unnamedControls(explorer.window()), QStringList());
        }
    }

    void everyTabFitsTheWindowAndNamesItsControls()
    {
        const Explorer explorer(sampleTopology());
        explorer.trigger("sendSample");
        for (const QString path : {"invoices", "purchase-orders", "purchase-orders/subscriptions/north-mill"}) {
            for (const ui::Tab tab :
                 {ui::Tab::Routing, ui::Tab::Messages, ui::Tab::DeadLetters, ui::Tab::Rules, ui::Tab::Properties}) {
                explorer.goTo(path, tab);
                QCoreApplication::processEvents();
                QCOMPARE(explorer.window().size(), QSize(1280, 720));
                QCOMPARE(unnamedControls(explorer.window()), QStringList());
            }
        }
    }

private:
    static QStringList unnamedControls(const QWidget& window)
    {
        QStringList unnamed;
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            const bool isStop =
                widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy();
            if (isStop && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
                unnamed.append(widget->metaObject()->className() + (' ' + widget->objectName()));
            }
        }
        return unnamed;
    }
};

BUSBAR_TEST(ShellTest);

} // namespace busbar::test

#include "shell_test.moc"
