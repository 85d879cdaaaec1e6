#include "model/settings.h"
#include "support/registry.h"
#include "tests/ui/steps.h"

#include <QtWidgets>

namespace busbar::test {

using namespace std::chrono_literals;

class EntitiesTest : public QObject {
    Q_OBJECT

private slots:
    void createsEachKind()
    {
        const Explorer explorer;
        press(Qt::Key_N, Qt::ControlModifier);
        retype(explorer.find("name"), "team/work");
        retype(explorer.find("lockDuration"), "30 s");
        explorer.click("requiresSession");
        explorer.screenshot("new-queue");
        explorer.click("create");
        UI_COMPARE(labelText(explorer, "entityTitle"), "team/work");
        QVERIFY((explorer.entity("team/work").description.settings ==
                 EntitySettings{.lockDuration = 30s, .requiresSession = true}));

        explorer.trigger("newTopic");
        retype(explorer.find("name"), "events");
        press(Qt::Key_Return);
        UI_COMPARE(labelText(explorer, "entityTitle"), "events");

        explorer.click("subscribeToTopic");
        retype(explorer.find("name"), "audit");
        explorer.click("create");
        UI_COMPARE(treeRows(explorer), QStringList({"team/work: 0 messages, sessions", "events: 1 subscription",
                                                    "events › audit: 0 messages"}));
        QVERIFY(explorer.entity("events/subscriptions/audit").description.rules == std::vector{Rule::matchAll()});
    }

    void refusesABadNameAsItIsTyped()
    {
        const Explorer explorer(oneQueue());
        explorer.trigger("newTopic");
        for (const QString name : {"WORK", "what?"}) {
            retype(explorer.find("name"), name);
            QVERIFY(labelText(explorer, "nameProblem").contains(name, Qt::CaseInsensitive));
            QVERIFY(!explorer.find("create")->isEnabled());
        }
    }

    void namesWhatADeleteRemoves()
    {
        const Explorer explorer(sampleTopology());
        explorer.send("purchase-orders", {textMessage("a", "", {{"supplierCode", qint64(1)}})});
        UI_VERIFY(treeRows(explorer).contains("purchase-orders › north-mill: 1 message"));
        clickInTree(explorer, "purchase-orders");
        press(Qt::Key_Delete);
        QCOMPARE(questionText(explorer),
                 "Delete the topic purchase-orders? This also deletes 3 subscriptions, 4 rules, "
                 "and 1 message, and cannot be undone.");
        explorer.screenshot("delete");
        explorer.click("confirm");
        UI_COMPARE(treeRows(explorer), QStringList("invoices: 0 messages"));
        QVERIFY(explorer.find("connectionString"));
    }

    void followsANameThatBecomesAnotherKind()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work");
        explorer.ask([&](const auto& reply) { explorer.broker().remove({"work"}, reply); });
        explorer.ask<EntityInfo>(
            [&](const auto& reply) { explorer.broker().create({EntityKind::Topic, {"work"}}, reply); });
        UI_COMPARE(treeRows(explorer), QStringList("work: 0 subscriptions"));
        clickInTree(explorer, "work");
        QCOMPARE(explorer.find<QTreeView>("entityTree")->currentIndex().parent().data(), "Topics");
        QCOMPARE(explorer.find<QTabBar>("entityTabs")->tabText(0), "Routing");
    }

    void offersEverySetting()
    {
        const Explorer explorer(sampleTopology());
        for (const auto& [path, kind] : {std::pair{"invoices", EntityKind::Queue},
                                         {"purchase-orders", EntityKind::Topic},
                                         {"purchase-orders/subscriptions/unrouted", EntityKind::Subscription}}) {
            explorer.goTo(path, ui::Tab::Properties);
            for (const Setting& setting : settingsOf(kind)) {
                const bool fixed = setting.trait == Setting::FixedAtCreation;
                QCOMPARE(explorer.find(setting.key)->isEnabled(), !fixed);
                QCOMPARE(labelText(explorer, QString(setting.key) + "Note").contains("Fixed at creation"), fixed);
            }
            explorer.screenshot("properties-" + kindName(kind));
        }
    }

    void savesSettingsAndExplainsAWrongOne()
    {
        const Explorer explorer(sampleTopology());
        explorer.goTo("purchase-orders/subscriptions/unrouted", ui::Tab::Properties);
        retype(explorer.find("lockDuration"), "1 h");
        retype(explorer.find<QComboBox>("forwardTo")->lineEdit(), "invoices");
        explorer.find<QComboBox>("status")->setCurrentText("Receive disabled");
        QCOMPARE(labelText(explorer, "lockDurationNote"), "Lock duration must be from 5 s to 5 min, not 1 h.");
        explorer.click("saveProperties");
        QCOMPARE(bannerText(explorer, "propertiesBanner"), labelText(explorer, "lockDurationNote"));
        explorer.screenshot("properties-error");

        retype(explorer.find("lockDuration"), "90 s");
        press(Qt::Key_S, Qt::ControlModifier);
        UI_COMPARE(bannerText(explorer, "propertiesBanner"), "Saved.");
        const EntitySettings saved = explorer.entity("purchase-orders/subscriptions/unrouted").description.settings;
        QCOMPARE(saved.lockDuration, 90s);
        QCOMPARE(saved.forwardTo, "invoices");
        QCOMPARE(saved.status, EntityStatus::ReceiveDisabled);
        QCOMPARE(explorer.find<QLineEdit>("lockDuration")->text(), "1 min 30 s");
        QVERIFY(!explorer.find("saveProperties")->isEnabled());
    }

    void countsUnmatchedMessagesAndCatchesThem()
    {
        const Explorer explorer(sampleTopology());
        explorer.goTo("purchase-orders", ui::Tab::Properties);
        explorer.send("purchase-orders", {textMessage("lost")});
        UI_VERIFY(labelText(explorer, "unmatchedMessagesNote").contains("1 so far"));

        explorer.find<QComboBox>("unmatchedMessages")->setCurrentText("Catch all");
        explorer.find<QComboBox>("catchAllSubscription")->setCurrentIndex(3);
        explorer.click("saveProperties");
        UI_COMPARE(bannerText(explorer, "propertiesBanner"), "Saved.");
        explorer.send("purchase-orders", {textMessage("caught")});
        QCOMPARE(explorer.peek("purchase-orders/subscriptions/unrouted").at(0).message.messageId, "caught");
    }

    void editsAccessPolicies()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work", ui::Tab::Properties);
        explorer.click("addPolicy");
        retype(explorer.find("policyName"), "sender");
        explorer.click("saveProperties");
        UI_VERIFY(!explorer.find("policyName")->isEnabled() && explorer.find("addPolicy")->isEnabled());
        explorer.click("copyPolicy");
        UI_VERIFY(bannerText(explorer, "propertiesBanner").startsWith("Copied"));
        const auto policies = [&] {
            return explorer.ask<std::vector<AccessPolicy>>(
                [&](const auto& reply) { explorer.broker().accessPolicies({"work"}, reply); });
        };
        const AccessPolicy first = policies().at(0);
        QCOMPARE(first.rights, Rights(Right::Send));
        QVERIFY(QApplication::clipboard()->text().contains("SharedAccessKeyName=sender;SharedAccessKey=" +
                                                           first.primaryKey));

        explorer.click("rightManage");
        explorer.click("saveProperties");
        UI_COMPARE(bannerText(explorer, "propertiesBanner"), "Saved.");
        QCOMPARE(policies().at(0).rights, Right::Send | Right::Listen | Right::Manage);
        QCOMPARE(policies().at(0).primaryKey, first.primaryKey);

        explorer.click("replaceKeys");
        explorer.click("saveProperties");
        UI_VERIFY(policies().at(0).primaryKey != first.primaryKey && explorer.find("addPolicy")->isEnabled());
        explorer.click("removePolicy");
        explorer.click("saveProperties");
        UI_VERIFY(policies().empty());
    }

    void neverDropsEditsSilently()
    {
        const Explorer explorer(sampleTopology());
        explorer.goTo("invoices", ui::Tab::Properties);
        retype(explorer.find("maxDeliveryCount"), "3");
        clickInTree(explorer, "unrouted");
        QVERIFY(questionText(explorer).startsWith("Save the properties of invoices?"));
        explorer.click("cancel");
        QCOMPARE(explorer.find<QTreeView>("entityTree")->currentIndex().data(), "invoices");
        QCOMPARE(explorer.find<QLineEdit>("maxDeliveryCount")->text(), "3");

        clickInTree(explorer, "unrouted");
        explorer.click("saveEdits");
        UI_COMPARE(labelText(explorer, "entityTitle"), "purchase-orders › unrouted");
        QCOMPARE(explorer.entity("invoices").description.settings.maxDeliveryCount, 3);

        retype(explorer.find("maxDeliveryCount"), "4");
        QVERIFY(!explorer.window().close());
        explorer.click("discardEdits");
        UI_VERIFY(!explorer.window().isVisible());
        QCOMPARE(explorer.entity("purchase-orders/subscriptions/unrouted").description.settings.maxDeliveryCount, 10);
    }

    void keepsEditsWhenSomeoneElseChangesOrDeletesTheEntity()
    {
        const Explorer explorer(oneQueue());
        explorer.goTo("work", ui::Tab::Properties);
        retype(explorer.find("maxDeliveryCount"), "3");
        explorer.ask<EntityInfo>([&](const auto& reply) {
            explorer.broker().updateSettings({"work"}, EntityKind::Queue, {.lockDuration = 10s}, reply);
        });
        UI_COMPARE(explorer.find<QLineEdit>("lockDuration")->text(), "10 s");

        explorer.ask([&](const auto& reply) { explorer.broker().remove({"work"}, reply); });
        QVERIFY(bannerText(explorer, "notice").startsWith("work was deleted."));
        QCOMPARE(explorer.find<QLineEdit>("maxDeliveryCount")->text(), "3");
        explorer.click("saveProperties");
        QCOMPARE(bannerText(explorer, "propertiesBanner"), "work no longer exists.");
        explorer.click("revertProperties");
        QVERIFY(explorer.find("connectionString"));
    }
};

BUSBAR_TEST(EntitiesTest);

} // namespace busbar::test

#include "entities_test.moc"
