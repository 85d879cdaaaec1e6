#include "support/registry.h"
#include "tests/ui/rules/workbench_user.h"
#include "tests/ui/steps.h"
#include "ui/rules/routing/diagram.h"
#include "ui/rules/routing/lane_painter.h"

#include <QAbstractItemModelTester>

using namespace busbar;
using namespace busbar::test;

namespace {

const ui::Lanes& lanesOf(const WorkbenchUser& user)
{
    return *qobject_cast<const ui::Lanes*>(user.find<ui::Diagram>()->model());
}

QStringList litLanes(const WorkbenchUser& user)
{
    const ui::Lanes& lanes = lanesOf(user);
    QStringList lit;
    for (int row = 0; row < lanes.rowCount(); ++row) {
        if (lanes.isLit(lanes.at(row))) {
            lit.append(lanes.index(row).data().toString());
        }
    }
    return lit;
}

Topology sampleWith(const QString& path, const std::function<void(EntityDescription&)>& change)
{
    Topology topology = sampleTopology();
    change(*std::ranges::find(topology.entities, Address::parse(path), &EntityDescription::address));
    return topology;
}

} // namespace

class RoutingPageTest : public QObject {
    Q_OBJECT

private slots:
    void lightsUpTheTestMessagesWay()
    {
        const WorkbenchUser user(sampleWith(ordersSubscription("harbour-foods"),
                                            [](EntityDescription& entity) { entity.settings.forwardTo = "invoices"; }));
        user.sendOrdersAndOpen();
        const QAbstractItemModelTester tester(user.find<ui::Diagram>()->model());
        QCOMPARE(litLanes(user), QStringList{"north-mill › north-mill"});
        user.waitForText("findings", "supplierCode");
        QVERIFY(!user.textOf("findings").contains('\n')); // The sample's one gap, said once.
        user.screenshot("routing");

        user.clickRow("testProperties", 0, 2);
        user.type("4100");
        QCOMPARE(litLanes(user), QStringList{"harbour-foods › harbour-foods"});
        QVERIFY(lanesOf(user).forwardOf(lanesOf(user).at(0)).taken);
        user.screenshot("routing-forward");

        user.clickRow("routingDiagram", 2);
        QVERIFY(user.textOf("explanation").contains("supplierCode = 2 | false"));
        user.type("\n");
        QCOMPARE(user.textOf("ruleName"), "north-mill-depot");

        user.openRouting();
        const auto* diagram = user.find<ui::Diagram>();
        const QPoint forward =
            ui::LaneLayout(lanesOf(user), diagram->visualRect(lanesOf(user).index(0))).forward.center();
        QTest::mouseDClick(diagram->viewport(), Qt::LeftButton, {}, forward);
        QCOMPARE(user.find<ui::Page>()->address().path(), "invoices");
    }

    void typesTheTestMessagesValuesAsTheyLook()
    {
        const WorkbenchUser user;
        user.openRouting();
        user.clickRow("testProperties", 0);
        user.type("supplierCode\t\t1");
        QCOMPARE(user.textOf("destinations"), "Goes to north-mill.");
        user.type("\tzip\t\t0150\tweight\t\t2.5\turgent\t\ttrue");
        QCOMPARE(columnOf(user.find<QAbstractItemView>("testProperties"), 1).join(' '), "int64 string double bool ");
    }

    void saysWhyTheDiagramIsEmpty()
    {
        const WorkbenchUser user(manySuppliers(0));
        user.openRouting();
        QVERIFY(user.find("subscribeToTopic"));
        user.screenshot("no-subscriptions");
        user.ask<EntityInfo>(
            [&](const auto& reply) { user.broker().create({EntityKind::Subscription, {ordersTopic, "all"}}, reply); });
        user.waitForText("routingDiagram", "all");
        QVERIFY(!user.window().findChild<QWidget*>("noLanes")->isVisible());
        user.retype("laneSearch", "absent");
        QVERIFY(user.find("noLanes"));
    }

    void followsCountsAndRules()
    {
        const WorkbenchUser user;
        user.openRouting();
        const QWidget* diagram = user.find("routingDiagram");
        user.send(ordersTopic, {purchaseOrder(qint64{2}), purchaseOrder(qint64{2}), Message()});
        const ui::Lanes& lanes = lanesOf(user);
        QTRY_COMPARE_WITH_TIMEOUT(lanes.topicInfo()->counts.unmatched, 1, uiTimeout);
        QTRY_COMPARE_WITH_TIMEOUT(lanes.subscriptionInfo(lanes.at(2))->counts.active, 2, uiTimeout);
        user.waitForText("testOrigin", "#3");
        QCOMPARE(litLanes(user), QStringList{"unmatched"});

        user.setRulesElsewhere("north-mill", {});
        QCOMPARE(user.textOf(diagram->objectName()),
                 "harbour-foods › harbour-foods\nnorth-mill › no rules\nunrouted › everyone-else\nunmatched");
        user.clickRow("routingDiagram", 3);
        user.type("\n");
        user.waitForText("pickedMessages", "#3");
    }

    void leadsUnmatchedMessagesToTheTopicsCatchAll()
    {
        const WorkbenchUser user(sampleWith(ordersTopic, [](EntityDescription& topic) {
            topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
            topic.settings.catchAllSubscription = "unrouted";
        }));
        user.openRouting();
        QCOMPARE(litLanes(user), QStringList());
        user.screenshot("routing-untried");
        user.clickRow("testProperties", 0);
        user.type("region");
        QCOMPARE(litLanes(user), QStringList{"unrouted › unmatched"});
        user.screenshot("routing-policy");
    }

    void findsTheGapAndGeneratesTheCatchAllThatClosesIt()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen();
        user.clickOffer("example");
        QCOMPARE(litLanes(user), QStringList{"unmatched"});
        QCOMPARE(user.textOf("explanation").count("supplierCode is absent"), 4);
        user.screenshot("gap");

        user.click("generateCatchAll");
        QVERIFY(user.textOf("catchAllFilter").contains("supplierCode IS NULL"));
        QVERIFY(user.textOf("catchAllEffect").contains("everyone-else"));
        user.screenshot("catch-all");
        user.click("accept");
        user.waitForText("findings", "No mistakes");
        QCOMPARE(litLanes(user), QStringList{"unrouted › catch-all"});

        const std::size_t before = user.peek(ordersSubscription("unrouted")).size();
        user.send(ordersTopic, {Message(), purchaseOrder(qint64{1})});
        QCOMPARE(user.peek(ordersSubscription("unrouted")).size(), before + 1);
    }

    void makesANewSubscriptionForTheCatchAll()
    {
        const WorkbenchUser user(manySuppliers(2));
        user.openRouting();
        user.click("generateCatchAll");
        user.click("accept");
        user.waitForText("routingDiagram", "unrouted › catch-all");
        user.send(ordersTopic, {purchaseOrder(qint64{2}, "US"), purchaseOrder(qint64{2}, "EU")});
        QCOMPARE(user.peek(ordersSubscription("unrouted")).size(), 1U);
    }

    void savesAFixAndUndoesIt()
    {
        const std::vector<Rule> mistaken{{"kind", SqlExpression{"event-kind = 'a'"}}};
        const WorkbenchUser user(sampleWith(ordersSubscription("harbour-foods"),
                                            [&](EntityDescription& entity) { entity.rules = mistaken; }));
        user.openRouting();
        user.clickOffer("[event-kind]");
        user.waitForText("banner", "Saved in harbour-foods");
        QVERIFY(user.savedRules("harbour-foods").front().filter == Filter(SqlExpression{"[event-kind] = 'a'"}));
        user.click("bannerOffer");
        QTRY_VERIFY_WITH_TIMEOUT(user.savedRules("harbour-foods") == mistaken, uiTimeout);
    }

    void savesRuleTestsAndRunsThemOnEveryChange()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen();
        user.click("saveTest");
        user.retype("testName", "supplier 1 reaches North Mill");
        user.screenshot("save-test");
        user.click("accept");
        user.clickTab("checks", 1);
        user.waitForText("ruleTests", "supplier 1 reaches North Mill | passes");
        QCOMPARE(user.entity(ordersTopic).description.ruleTests.at(0).expected.at(0).subscription, "north-mill");

        user.openRules("north-mill");
        user.retype("actionEditor", "SET agreement = 'other'");
        user.waitForText("findings", "The test 'supplier 1 reaches North Mill' fails");
        user.save();

        user.openRouting();
        user.waitForText("ruleTests", "| fails |");
        user.clickRow("ruleTests", 0);
        QCOMPARE(user.textOf("testOrigin"), "saved test");
        user.screenshot("tests");
        user.click("acceptOutcome");
        user.waitForText("ruleTests", "| passes |");
        user.click("deleteTest");
        QTRY_VERIFY_WITH_TIMEOUT(user.entity(ordersTopic).description.ruleTests.empty(), uiTimeout);
    }

    void staysReadableWithTwoHundredSubscriptions()
    {
        const WorkbenchUser user(manySuppliers(200));
        user.sendOrdersAndOpen();
        const auto* diagram = user.find<ui::Diagram>();
        user.clickRow("testProperties", 0, 2);
        user.type("150\n");
        QVERIFY(diagram->viewport()->rect().contains(diagram->visualRect(lanesOf(user).index(149))));
        user.waitForText("findings", "supplierCode");
        user.screenshot("many");

        user.retype("laneSearch", "1199");
        QCOMPARE(user.textOf("routingDiagram"), "supplier-199 › orders");
        user.retype("laneSearch", "");
        user.click("onlyReached");
        QCOMPARE(user.textOf("routingDiagram"), "supplier-150 › orders");
    }
};

BUSBAR_TEST(RoutingPageTest);
#include "routing_page_test.moc"
