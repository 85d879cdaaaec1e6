#include "client/topology/deployment.h"
#include "support/registry.h"
#include "support/shop.h"
#include "topology/flows.h"

#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;
using topology::Change;
using topology::Pruning;

namespace {

QStringList stepsOf(const topology::Plan& plan)
{
    QStringList steps;
    for (const topology::Step& step : plan.steps) {
        steps += topology::changeName(step.change) + ' ' + step.entity.address.path() + (step.forwardsAhead ? "!" : "");
    }
    for (const topology::FlowChange& flow : plan.flowChanges) {
        steps += (QStringList{topology::changeName(flow.change), "flow", flow.name} + flow.hosts).join(' ');
    }
    return steps;
}

EntityDescription forwarding(const QString& name, const QString& target)
{
    return {EntityKind::Queue, {name}, {.forwardTo = target}};
}

} // namespace

class PlanTest : public QObject {
    Q_OBJECT

private slots:
    void spellingAndOrderAreNoDifference()
    {
        const Rule first{"a", CorrelationFilter{{.properties = {{"x", true}, {"y", qint64(1)}}}}};
        const Rule turned{"A", CorrelationFilter{{.properties = {{"y", qint64(1)}, {"x", true}}}}};
        const Topology current{{
            {EntityKind::Topic, {"t"}, {}, {}, {{"kept"}}},
            {EntityKind::Subscription, {"t", "s"}, {.forwardTo = "sb://azure.example/T"}, {first, Rule::matchAll()}},
        }};
        const Topology wanted{{{EntityKind::Topic, {"T"}},
                               {EntityKind::Subscription, {"T", "S"}, {.forwardTo = "t"}, {Rule::matchAll(), turned}}}};
        const topology::Plan plan = topology::makePlan(current, wanted, Pruning::Entities);
        QCOMPARE(stepsOf(plan), QStringList());
        QCOMPARE(plan.unchanged, 2);
    }

    void anUpdateListsItsDifferences()
    {
        Topology current = test::shopTopology();
        current.entities[3].rules.push_back({"typed", SqlExpression{"n = @n", {{"@n", qint64(1)}}}});
        Topology wanted = test::shopTopology();
        wanted.entities[3].settings.lockDuration = 30s;
        wanted.entities[3].rules = {{"typed", SqlExpression{"n = @n", {{"@n", qint32(1)}}}}};
        const topology::Plan plan = topology::makePlan(current, wanted);
        const std::vector<topology::Difference> expected{
            {"lockDuration", "1 min", "30 s"},
            {"rule 'eu'", "region = 'EU'", ""},
            {"rule 'typed'", "n = @n with @n = 1", "n = @n with @n = 1 (int32)"}};
        QCOMPARE(plan.steps.at(0).differences, expected);
        QVERIFY(plan.steps[0].changesSettings && plan.steps[0].changesRules);
        QCOMPARE(plan.changes.entities, std::vector{wanted.entities[3]});
    }

    void stepsCanRunOneByOne()
    {
        const Topology wanted{{forwarding("a", "b"),
                               forwarding("b", "c"),
                               forwarding("c", "t"),
                               forwarding("x", "y"),
                               forwarding("y", "x"),
                               forwarding("z", "invoices"),
                               {EntityKind::Topic, {"t"}}}};
        const topology::Plan plan = topology::makePlan(test::shopTopology(), wanted, Pruning::Entities);
        QCOMPARE(stepsOf(plan),
                 QStringList({"create t", "create c", "create b", "create a", "create z", "create x!", "create y",
                              "delete orders/subscriptions/large", "delete orders/subscriptions/eu", "delete invoices",
                              "delete chats", "delete orders"}));
        QCOMPARE(plan.warnings, QStringList{"The queue 'z' forwards to 'invoices', which is deleted."});
        QCOMPARE(topology::makePlan(test::shopTopology(), wanted).count(Change::Delete), 0);
    }

    void whatIsFixedAtCreationIsAnObstacle()
    {
        const Topology wanted{{{EntityKind::Queue, {"chats"}}, {EntityKind::Queue, {"orders"}}}};
        QCOMPARE(
            topology::makePlan(test::shopTopology(), wanted).obstacles(),
            QStringList({"queue 'chats': requiresSession is fixed at creation. To change it, delete the queue first.",
                         "queue 'orders': A topic has this name. Delete it first."}));
    }

    void onlyAFileThatCouldListFlowsPrunesThem()
    {
        client::Snapshot target;
        topology::addFlow(target.contents, {"old"});
        Flow flow{"new"};
        flow.steps = {FlowStep::of(StepKind::Http)};
        flow.steps[0].url = "https://api.example/run";
        topology::Import source;
        QCOMPARE(stepsOf(client::propose(source, target, true).plan), QStringList());
        source.listsFlows = true;
        topology::addFlow(source.topology, flow);
        QCOMPARE(stepsOf(client::propose(source, target, true).plan),
                 QStringList({"create flow new api.example", "delete flow old"}));
    }

    void aCatchAllOnAzureAlsoLeavesWhatStayingSubscriptionsTake()
    {
        const client::Snapshot azure{test::shopTopology(), {.typedRules = true}};
        const topology::Import source{{{
            {EntityKind::Topic,
             {"orders"},
             {.unmatchedMessages = UnmatchedPolicy::CatchAll, .catchAllSubscription = "rest"}},
            {EntityKind::Subscription, {"orders", "rest"}},
        }}};
        const auto filter = [&](bool prune) {
            const topology::Plan plan = client::propose(source, azure, prune).plan;
            return std::get<SqlExpression>(plan.changes.entities.at(0).rules.at(0).filter).text;
        };
        QVERIFY(filter(false).contains("region") && filter(false).contains("total"));
        QCOMPARE(filter(true), "1=1");
    }
};

BUSBAR_TEST(PlanTest);

#include "plan_test.moc"
