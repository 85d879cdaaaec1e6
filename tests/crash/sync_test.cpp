#include "crash/crowd.h"
#include "crash/shimmed_disk.h"
#include "model/data_folder.h"
#include "store/folders.h"
#include "support/answer.h"
#include "support/pubsub_client.h"
#include "support/registry.h"

#include <QTest>

// A kill leaves the system's cache intact, so it cannot show an answer that left before its sync. These tests can.

namespace busbar::test {
namespace {

struct SyncScene {
    quint16 port;
    HttpCaller& http;
    std::function<void()> breakDisk; ///< To be called just before the call that is on trial.
};

struct SyncTrial {
    const char* name;
    std::function<void(const SyncScene&)> run;
    const char* failing = "*/busbar.db-wal";
};

SyncTrial httpTrial(const char* name, const QByteArray& method, const QByteArray& target, const QByteArray& body = {},
                    const char* failing = "*/busbar.db-wal")
{
    const auto run = [=](const SyncScene& scene) {
        scene.breakDisk();
        scene.http.call(method, target, body);
    };
    return {name, run, failing};
}

std::vector<SyncTrial> amqpTrials()
{
    const auto trial = [](const char* name, auto run) {
        return SyncTrial{name, [run](const SyncScene& scene) {
                             AmqpCaller caller(scene.port);
                             run(scene, caller);
                         }};
    };
    const auto settling = [&](const char* name, amqp::descriptor::Code outcome) {
        return trial(name, [outcome](const SyncScene& scene, AmqpCaller& caller) {
            const AmqpCaller::Received received = caller.receiveOne(caller.receiver("q"));
            scene.breakDisk();
            caller.conclude(received, outcome);
        });
    };
    return {trial("AMQP send",
                  [](const SyncScene& scene, AmqpCaller& caller) {
                      const quint32 link = caller.sender("q");
                      scene.breakDisk();
                      caller.transfer(link, bytesOf(messageNumbered(1)));
                      caller.expectOutcome();
                  }),
            settling("AMQP complete", amqp::descriptor::Accepted),
            settling("AMQP abandon", amqp::descriptor::Modified),
            settling("AMQP dead-letter", amqp::descriptor::Rejected),
            trial("AMQP receive and delete",
                  [](const SyncScene& scene, AmqpCaller& caller) {
                      const quint32 link = caller.receiver("q", {.presettled = true});
                      scene.breakDisk();
                      caller.receiveOne(link);
                  }),
            trial("AMQP commit", [](const SyncScene& scene, AmqpCaller& caller) {
                caller.declare();
                caller.sendInTransaction(caller.sender("q"), 1);
                scene.breakDisk();
                caller.commit();
            })};
}

SyncTrial pubSubTrial(const char* name, PubSubClient::Version version, bool acknowledges)
{
    return {name, [=](const SyncScene& scene) {
                PubSubClient client(servedConnectionString(scene.port), version);
                client.receive("s");
                succeeded(client.publish("content"));
                const Json message = client.receive("s").at(0);
                const char* receipt = version == PubSubClient::Version::V1 ? "LockToken" : "sequenceNumber";
                scene.breakDisk();
                succeeded(acknowledges
                              ? client.post("Acknowledge", {{"Subscription", "s"}, {receipt, message[receipt]}})
                              : client.publish("content"));
            }};
}

std::vector<SyncTrial> httpTrials()
{
    using enum PubSubClient::Version;
    const auto complete = [](const SyncScene& scene) {
        const QUrl location(scene.http.call("POST", "/q/messages/head").header("Location"));
        scene.breakDisk();
        scene.http.call("DELETE", location.path().toUtf8());
    };
    const auto remove = [](const SyncScene& scene) {
        scene.http.create({EntityKind::Queue, {"doomed"}});
        scene.breakDisk();
        scene.http.call("DELETE", "/doomed");
    };
    const auto trigger = [](const SyncScene& scene) {
        const Json flow = scene.http.api("PUT", "flows", parseJson(R"({"name": "f", "trigger": {"type": "request"},
            "steps": [{"type": "delay", "duration": "1 d"}]})"));
        const QUrl url(fromJson<QString>(flow.at("triggerUrl")));
        scene.breakDisk();
        succeeded(scene.http.request("POST", url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority), "{}",
                                     {{"Authorization", ""}}));
    };
    const QByteArray regenerate = "/_busbar/keys/regenerate";
    return {httpTrial("REST send", "POST", "/q/messages", contentNumbered(1)),
            httpTrial("REST receive and delete", "DELETE", "/q/messages/head"),
            {"REST complete", complete},
            {"administration", remove},
            httpTrial("control send", "POST", "/_busbar/send/q", R"({"messages": [{"body": "x"}]})"),
            httpTrial("control purge", "POST", "/_busbar/purge/q"),
            httpTrial("control clock", "POST", "/_busbar/clock/advance", R"({"by": "1 s"})"),
            httpTrial("keys: file", "POST", regenerate, R"({"key": "secondary"})", "*/data/?*"),
            httpTrial("keys: name", "POST", regenerate, R"({"key": "secondary"})", "*/data"),
            pubSubTrial("PubSub V1 publish", V1, false),
            pubSubTrial("PubSub V1 acknowledge", V1, true),
            pubSubTrial("PubSub V2 publish", V2, false),
            pubSubTrial("PubSub V2 acknowledge", V2, true),
            {"flow trigger", trigger},
            httpTrial("blob: name of the folder", "PUT", "/blobs/c/b", "content", "*/data"),
            httpTrial("blob: file", "PUT", "/blobs/c/b", "content", "*/blobs/*"),
            httpTrial("blob: name", "PUT", "/blobs/c/b", "content", "*/blobs"),
            httpTrial("blob: record", "PUT", "/blobs/c/b", "content")};
}

std::vector<SyncTrial> syncTrials()
{
    std::vector<SyncTrial> trials = amqpTrials();
    std::ranges::move(httpTrials(), std::back_inserter(trials));
    return trials;
}

struct ShimmedBroker {
    /// Kills the one before.
    quint16 serve()
    {
        disk.attach(program.emplace());
        return serveFolder(*program, disk.dataFolder());
    }

    ShimmedDisk disk;
    std::optional<Program> program;
};

} // namespace

class SyncTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const QByteArray reason = ShimmedDisk::whyUnavailable(); !reason.isEmpty()) {
            QSKIP(reason);
        }
    }

    /// BUSBAR_ROUNDS asks for more rounds.
    void aPowerCutUnderLoadLeavesWhatWasAcknowledged()
    {
        const int rounds = std::max(3, qEnvironmentVariableIntValue("BUSBAR_ROUNDS"));
        for (int round = 1; round <= rounds; ++round) {
            ShimmedBroker broker;
            broker.disk.recordSyncs();
            quint16 port = broker.serve();
            Crowd crowd(port, static_cast<quint32>(round));
            crowd.start(port);
            crowd.waitForVisits(1 + round * 37 % 100);
            broker.program.emplace();
            crowd.finish();

            const QString remains = broker.disk.afterPowerCut();
            QVERIFY(readKeys(remains) == readKeys(broker.disk.dataFolder()));
            port = serveFolder(*broker.program, remains);
            crowd.verify(port);
        }
    }

    void aCallWhoseSyncFailsIsRefusedAndWorksLater_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const SyncTrial& trial : syncTrials()) {
            QTest::newRow(trial.name) << index++;
        }
    }

    void aCallWhoseSyncFailsIsRefusedAndWorksLater()
    {
        const QFETCH(int, index);
        const SyncTrial trial = syncTrials().at(static_cast<std::size_t>(index));
        ShimmedBroker broker;
        const quint16 port = broker.serve();
        HttpCaller http(port);
        http.create({EntityKind::Queue, {"q"}});
        http.send("q", {1, 2, 3});

        const auto breakDisk = [&] { broker.disk.failSyncs(trial.failing); };
        const QString error =
            QUrl::fromPercentEncoding(errorThrownBy([&] { trial.run({port, http, breakDisk}); }).what());
        QVERIFY2(error.contains("disk I/O error") || error.contains("Input/output error"), qPrintable(error));

        broker.disk.mend();
        http.waitUntilHealthy();
        trial.run({port, http, [] {}});
    }

    void aMessageThatCouldNotBeHandedOverComesBack()
    {
        ShimmedBroker broker;
        const quint16 port = broker.serve();
        HttpCaller http(port);
        http.create({EntityKind::Topic, {"t"}});
        http.create(
            {EntityKind::Subscription, {"t", "s"}, {}, {{"r", SqlExpression{"1=1"}, SqlExpression{"SET a = 1"}}}});
        http.send("t", {1, 2});

        AmqpCaller amqp(port);
        const quint32 link = amqp.receiver("t/subscriptions/s", {.presettled = true});
        broker.disk.failSyncs("*");
        amqp.flow(link, 0, 100);
        amqp.expect(amqp::descriptor::Close);
        broker.disk.mend();
        http.waitUntilHealthy();

        HttpCaller restarted(broker.serve());
        QCOMPARE(restarted.numbersIn("t/subscriptions/s"), QList<int>({1, 2}));
        QCOMPARE(restarted.call("DELETE", "/t/subscriptions/s/messages/head").header("a"), "1");
    }

    void failingSyncsUnderLoadLoseNothing()
    {
        ShimmedBroker broker;
        quint16 port = broker.serve();
        Crowd crowd(port, 1);
        crowd.start(port);
        crowd.waitForVisits(60);
        broker.disk.failSyncs("*");
        QCOMPARE(crowd.finish().size(), std::ssize(crowd.customers()));
        QCOMPARE(HttpCaller(port).get("/health").status, 503);

        broker.disk.mend();
        HttpCaller(port).waitUntilHealthy();
        HttpCaller(port).api("POST", "clock/advance", {{"by", "10 s"}}); // To a flow's next attempt.
        crowd.verify(port);
        crowd.start(port, {.visits = 2});
        QCOMPARE(crowd.finish(), QStringList());
        port = broker.serve();
        crowd.verify(port);
    }

    void itIsNotReadyUnlessItsTopologyIsOnDisk()
    {
        ShimmedBroker broker;
        broker.serve();
        const QString topology = broker.disk.dataFolder() + ".json";
        writeFile(topology, printJson({{"busbarTopology", 1}, {"queues", Json::array({{{"name", "q"}}})}}));
        broker.program->process().terminate();
        broker.program->finish();

        broker.disk.failSyncs("*/busbar.db-wal");
        broker.program->start({"serve", "--port", "0", "--data", broker.disk.dataFolder(), "--topology", topology});
        broker.program->process().waitForReadyRead(120'000);
        QCOMPARE(broker.program->process().readAll(), "");
        const ProgramRun run = broker.program->finish();
        QVERIFY2(run.status == 1 && run.errors.contains("disk I/O error"), run.errors);
    }
};

BUSBAR_TEST(SyncTest);

} // namespace busbar::test

#include "sync_test.moc"
