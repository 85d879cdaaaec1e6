#include "../topology/mentions.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/shop.h"
#include "topology/files.h"

#include <QTest>

using namespace busbar;
using test::ProgramRun;

namespace {

const char* const changedShop = R"({"busbarTopology": 1,
    "queues": [{"name": "invoices", "lockDuration": "30 s"}, {"name": "new"}],
    "topics": [{"name": "orders", "unmatchedMessages": "CatchAll", "catchAllSubscription": "rest", "subscriptions": [
        {"name": "eu", "rules": [{"name": "eu", "filter": "region = 'UK'"}]}, {"name": "rest", "rules": []}]}]})";

const char* const twoNamespaces = R"json({"parameters": {"topic": {"type": "string"}}, "resources": [
    {"type": "Microsoft.ServiceBus/namespaces/queues", "name": "left/a"},
    {"type": "Microsoft.ServiceBus/namespaces/topics/subscriptions",
     "name": "[concat('right/', parameters('topic'), '/added')]"}]})json";

const char* const datedRule = R"({"busbarTopology": 1, "topics": [{"name": "t", "subscriptions": [{"name": "s",
    "rules": [{"name": "due", "filter": "at < @day",
               "parameters": {"@day": {"type": "datetime", "value": "2030-01-01T00:00:00Z"}}}]}]}]})";

const char* const callingFlow = R"({"busbarTopology": 1, "flows": [{"name": "call",
    "trigger": {"type": "message", "entity": "invoices"},
    "steps": [{"type": "http", "url": "http://127.0.0.1:9/orders"}]}]})";

const char* const withoutSessions = R"({"busbarTopology": 1, "queues": [{"name": "new"}, {"name": "chats"}]})";

} // namespace

class TopologyCommandTest : public QObject {
    Q_OBJECT

private:
    ProgramRun run(const QStringList& arguments) const
    {
        return test::runBusbar(QStringList{"topology"} + arguments +
                               QStringList{"--connection", m_broker->ownerConnectionString()});
    }

    QString fileOf(const QString& name, const QByteArray& contents) const
    {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::WriteOnly) && file.write(contents) > 0 ? file.fileName() : QString();
    }

    Topology stored() const { return topology::read(run({"export"}).output).topology; }

    QTemporaryDir m_folder;
    std::unique_ptr<test::RunningBroker> m_broker;

private slots:
    void init() { m_broker = std::make_unique<test::RunningBroker>(test::shopTopology()); }
    void cleanup() { m_broker.reset(); }

    void applyShowsItsPlanAndDeletesOnlyWithPrune()
    {
        const QString file = fileOf("shop.json", changedShop);
        m_broker->withEngine([](engine::Engine& engine) {
            engine.send({"invoices"}, {encode({})});
            engine.send({"chats"}, {encode({.sessionId = "a"})});
        });
        const ProgramRun dry = run({"apply", file, "--dry-run", "--prune"});
        QCOMPARE(dry.status, 0);
        QCOMPARE(
            test::unmentioned(dry.output,
                              {"~ queue 'invoices'\n    ~ lockDuration: 1 min -> 30 s\n+ queue 'new'\n",
                               "    ~ rule 'eu': region = 'EU' -> region = 'UK'\n", "- queue 'chats', with 1 message\n",
                               "2 to create, 3 to update, 2 to delete, 0 unchanged.\n"}),
            "");
        QCOMPARE(stored(), test::shopTopology());

        QCOMPARE(run({"apply", file}).status, 0);
        QCOMPARE(m_broker->info("chats").counts.active, 1);
        const ProgramRun left = run({"diff", file, "--json"});
        QCOMPARE(left.status, 1);
        QCOMPARE(left.jsonLines().at(0)["steps"].size(), 2U);

        QCOMPARE(run({"apply", file, "--prune"}).status, 0);
        QCOMPARE(stored(), topology::readFile(file).topology);
        QCOMPARE(m_broker->info("invoices").counts.active, 1);
        QCOMPARE(run({"diff", file}).status, 0);
    }

    void aRemoteNamespaceGetsTheCatchAllAsARuleOnceUnlocked()
    {
        const QString file = fileOf("shop.json", changedShop);
        QCOMPARE(run({"apply", file, "--remote", "--dry-run"}).status, 0);
        QCOMPARE(test::unmentioned(run({"apply", file, "--remote"}).errors, {"--unlock"}), "");
        QCOMPARE(stored(), test::shopTopology());

        QCOMPARE(run({"apply", file, "--remote", "--unlock", "--prune"}).status, 0);
        QCOMPARE(m_broker->info("orders/subscriptions/rest").description.rules.at(0).name, "catch-all");
        QCOMPARE(run({"diff", file, "--remote"}).output, "0 to create, 0 to update, 0 to delete, 5 unchanged.\n");
    }

    void anObstacleStopsEverything()
    {
        const ProgramRun refused = run({"apply", fileOf("fixed.json", withoutSessions)});
        QCOMPARE(refused.status, 1);
        QCOMPARE(test::unmentioned(refused.errors, {"queue 'chats'", "requiresSession"}), "");
        QCOMPARE(stored(), test::shopTopology());
    }

    void everyCommandTakesANamespaceAndParameters()
    {
        const QString file = fileOf("two.json", twoNamespaces);
        QCOMPARE(test::unmentioned(run({"apply", file}).errors, {"two.json", "'left', 'right'"}), "");
        const QStringList choice{"--namespace", "right", "--parameters",
                                 fileOf("p.json", "{\"topic\": {\"value\": \"orders\"}}")};
        QVERIFY(
            run(QStringList{"apply", file} + choice).output.startsWith("+ subscription 'orders/subscriptions/added'"));
        QVERIFY(test::runBusbar(QStringList{"rules", "catch-all", file, "--subscription", "added"} + choice).status ==
                0);

        test::Program server;
        const QString served = server.serve(QStringList{"--memory", "--topology", file} + choice);
        QVERIFY(test::runBusbar({"topology", "export", "--connection", served}).output.contains("added"));
    }

    void theFormatFollowsTheOptionOrTheName()
    {
        for (const auto& [name, mark] : {std::pair{"a.bicep", "param namespaceName"},
                                         {"main.TF", "azurerm"},
                                         {"config.json", "UserConfig"},
                                         {"azuredeploy.json", "contentVersion"},
                                         {"other.json", "busbarTopology"}}) {
            QCOMPARE(run({"export", m_folder.filePath(name)}).status, 0);
            QVERIFY2(test::contentsOf(m_folder.filePath(name)).contains(mark), name);
        }
        const ProgramRun piped = test::runBusbar({"topology", "convert", "-", "--format", "arm"}, changedShop);
        QCOMPARE(test::unmentioned(piped.output, {"region <> 'UK'"}), "");
        QCOMPARE(run({"export", "--format", "explorer"}).status, 2);
        QCOMPARE(test::unmentioned(run({"apply", m_folder.filePath("a.bicep")}).errors, {"bicep build"}), "");
    }

    void twoFilesAreComparedWithoutABroker()
    {
        const QString before = fileOf("before.json", topology::toBusbarJson(test::shopTopology()));
        QCOMPARE(test::runBusbar({"topology", "diff", before, before}).status, 0);
        const ProgramRun differs = test::runBusbar({"topology", "diff", before, fileOf("after.json", changedShop)});
        QCOMPARE(differs.status, 1);
        QVERIFY(differs.output.contains("+ queue 'new'"));
    }

    void aFileThatWouldRouteOtherwiseIsWrittenOnlyOnRequest()
    {
        const QStringList convert{"topology", "convert", fileOf("dated.json", datedRule),
                                  m_folder.filePath("dated.tf")};
        const ProgramRun refused = test::runBusbar(convert);
        QCOMPARE(refused.status, 1);
        QCOMPARE(test::unmentioned(refused.errors, {"rule 'due'", "--partial"}), "");
        QVERIFY(!QFile::exists(convert.last()));
        QCOMPARE(test::runBusbar(convert + QStringList{"--partial"}).status, 0);
    }

    void aFlowShowsItsHostsAndStartsOnlyOnRequest()
    {
        const QString file = fileOf("flow.json", callingFlow);
        const auto isEnabled = [this] { return parseJson(stored().flows.at(0)).value("enabled", true); };
        QVERIFY(run({"apply", file}).output.startsWith("+ flow 'call', which calls 127.0.0.1:9\n"));
        QVERIFY(!isEnabled());

        QCOMPARE(run({"apply", fileOf("shop.json", topology::toBusbarJson(test::shopTopology())), "--prune"}).status,
                 0);
        QVERIFY(stored().flows.empty());
        QCOMPARE(run({"apply", file, "--enable-flows"}).errors, "Applied.\n");
        QVERIFY(isEnabled());
    }
};

BUSBAR_TEST(TopologyCommandTest);

#include "topology_command_test.moc"
