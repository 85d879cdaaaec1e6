#include "support/program.h"
#include "support/registry.h"
#include "support/web_service.h"

#include <QTest>

using namespace busbar;
using test::ProgramRun;

namespace {

/// `busbar serve` on a topology with a flow that posts the queue's messages to an endpoint.
struct ServedFlow {
    explicit ServedFlow(const QStringList& options)
    {
        const Json flow{{"name", "relay"},
                        {"trigger", {{"type", "message"}, {"entity", "in"}}},
                        {"steps",
                         {{{"type", "http"}, {"url", toJson(service.url("/?code=hush"))}},
                          {{"type", "notify"}, {"text", "Relayed @{content}"}}}}};
        QFile file(folder.filePath("topology.json"));
        if (!file.open(QIODevice::WriteOnly)) {
            throw Error(ErrorKind::Storage, file.errorString());
        }
        file.write(printJson(
            {{"busbarTopology", 1}, {"queues", Json::array({{{"name", "in"}}})}, {"flows", Json::array({flow})}}));
        file.close();
        broker.serve(QStringList{"--data", folder.filePath("data"), "--topology", file.fileName()} + options);
    }

    ProgramRun run(const QStringList& arguments, const QByteArray& input = {}) const
    {
        return test::runBusbar(arguments + QStringList{"--data", folder.filePath("data")}, input);
    }

    Json waitForEnd(const QString& flow) const
    {
        std::vector<Json> runs;
        const auto hasEnded = [&] {
            runs = run({"flows", "runs", flow, "--json"}).jsonLines();
            return !runs.empty() && runs[0].contains("endedAt");
        };
        return QTest::qWaitFor(hasEnded, 60'000) ? runs[0] : Json::object();
    }

    QTemporaryDir folder;
    test::WebService service;
    test::Program broker;
};

} // namespace

class FlowsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void serveRunsAFilesFlowsOnlyWhenToldTo()
    {
        ServedFlow served({});
        const QByteArray host = served.service.host().toUtf8();
        const QByteArray list = served.run({"flows"}).output;
        QVERIFY2(list.contains("disabled") && list.contains(host), list);
        QCOMPARE(served.run({"flows", "enable", "relay"}).output,
                 "The flow 'relay' is enabled. It calls " + host + ".\n");
        served.broker.process().terminate();
        QVERIFY(served.broker.finish().errors.contains("The flow 'relay' calls " + host + ". It is disabled"));
    }

    void aServedFlowRunsAndItsHistoryCanBeRead()
    {
        ServedFlow served({"--enable-flows"});
        QCOMPARE(served.run({"send", "in", "order\x1b[2J"}).status, 0);
        QCOMPARE(served.service.waitForRequest(1).target, "/?code=hush");
        const QString runId = fromJson<QString>(served.waitForEnd("relay")["id"]);

        const QByteArray steps = served.run({"flows", "inspect", "relay", runId}).output;
        QVERIFY2(steps.contains("Succeeded, Completed") && steps.contains("HTTP 200"), steps);
        QCOMPARE(served.run({"flows", "cancel", "relay", runId}).status, 1);
        QCOMPARE(served.run({"flows", "resubmit", "relay", runId}).status, 0);
        served.service.waitForRequest(2);
        const QByteArray definition = served.run({"flows", "show", "relay"}).output;

        served.broker.process().terminate();
        const QByteArray log = served.broker.finish().errors;
        QVERIFY2(log.contains("Flow 'relay': Relayed order"), log);
        QVERIFY(!(steps + definition + log).contains("hush"));
        QVERIFY(!(steps + log).contains('\x1b'));
    }

    void aTemplateIsFilledInSavedAndRemoved()
    {
        ServedFlow served({});
        QVERIFY(test::runBusbar({"flows", "template"}).output.contains("negative-acknowledgement"));
        QCOMPARE(test::runBusbar({"flows", "template", "other"}).status, 2);
        Json flow = parseJson(test::runBusbar({"flows", "template", "call-endpoint"}).output);
        QVERIFY(served.run({"flows", "save", "-"}, printJson(flow)).errors.contains("entity: It is required"));

        flow["trigger"]["entity"] = "in";
        flow["steps"][0]["url"] = toJson(served.service.url("/"));
        flow["steps"].insert(flow["steps"].begin(), Json{{"type", "complete"}});
        QVERIFY(served.run({"flows", "save", "-"}, printJson(flow)).output.contains("is disabled"));
        QVERIFY(served.run({"flows", "save", "-", "--enable"}, printJson(flow)).output.contains("is enabled"));
        QVERIFY(served.run({"flows", "url", "call-endpoint"}).errors.contains("no request trigger"));

        served.service.answer = [](const auto&) { return test::WebService::Answer{400}; };
        served.run({"send", "in", "x"});
        QVERIFY(served.waitForEnd("call-endpoint").value("keepsMessage", false));
        QVERIFY(served.run({"flows", "remove", "call-endpoint"}).errors.contains("only copy of 1 message"));
        QCOMPARE(served.run({"flows", "remove", "call-endpoint", "--force"}).status, 0);
    }
};

BUSBAR_TEST(FlowsCommandTest);
#include "flows_command_test.moc"
