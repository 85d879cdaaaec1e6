#include "flow_rig.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using test::FlowRig;
using test::messageWith;
using test::textOf;

namespace {

QString connectionTo(FlowRig& other)
{
    return QString("'connectionString':'%1'").arg(other.broker().ownerConnectionString());
}

} // namespace

/// The other namespace is a second broker, reached as Azure would be.
class FlowRemoteTest : public QObject {
    Q_OBJECT

private slots:
    void messagesMoveBetweenNamespacesAndAreSettledThere()
    {
        FlowRig rig;
        FlowRig other;
        rig.define("{'type':'unpack','keepProperties':true}, {'type':'send','entity':'out','keepProperties':true," +
                       connectionTo(other) + '}',
                   connectionTo(other));
        other.send(messageWith("text", {{"region", QString("EU")}}));
        other.send(messageWith("\xff"));
        const FlowRun run = rig.waitForEnd(1);
        QCOMPARE(run.settlement, RunSettlement::Completed);
        QVERIFY(run.message->isRemote);
        QCOMPARE(textOf(other.peek("out").at(0).message, u"region"), "EU");
        QCOMPARE(rig.waitForEnd(2).settlement, RunSettlement::DeadLettered);
        QCOMPARE(textOf(other.peek("in/$deadletterqueue").at(0).message, deadLetterReasonProperty), "InvalidContent");
        QCOMPARE(other.counts().active, 0);
    }

    void disablingAbandonsTheMessageThere()
    {
        FlowRig rig;
        FlowRig other;
        rig.define("{'type':'delay'}", connectionTo(other));
        other.send(messageWith("x"));
        rig.waitForWaiting();
        test::ask(rig.flows(), &client::Flows::remove, QString("f"));
        test::waitUntil([&] { return other.counts().locked == 0; });
        QCOMPARE(other.counts().active, 1);
    }

    void afterARestartARunWaitsOutItsOldLockAndTakesItsMessageBack()
    {
        FlowRig rig(FlowRig::OnDisk);
        FlowRig other;
        rig.define("{'type':'delay','duration':'1 h'}", connectionTo(other));
        other.send(messageWith("first"));
        other.send(messageWith("second"));
        rig.waitForWaiting();
        rig.restart();
        other.advance(2min);
        rig.advance(5min);
        test::waitUntil([&] { return other.counts().locked == 1; });
        rig.advance(1h);
        QCOMPARE(rig.waitForEnd().settlement, RunSettlement::Completed);
        QCOMPARE(rig.waitForWaiting(2).steps.at(0).output, "second");
    }

    void aSessionsMessagesRunInOrderBesideOtherSessions_data()
    {
        QTest::addColumn<bool>("isRemote");
        QTest::newRow("here") << false;
        QTest::newRow("there") << true;
    }

    void aSessionsMessagesRunInOrderBesideOtherSessions()
    {
        QFETCH(bool, isRemote);
        FlowRig rig;
        FlowRig other;
        FlowRig& source = isRemote ? other : rig;
        source.broker().create({EntityKind::Queue, {"sessions"}, {.requiresSession = true}});
        for (const char* body : {"a1", "a2", "b1"}) {
            Message message = messageWith(body);
            message.sessionId = QString(body).first(1);
            source.send(message, "sessions");
        }
        rig.service.answer = [](const auto&) { return test::WebService::Answer{503}; };
        rig.define("{'type':'http','url':'SITE/','retryInterval':'10 min'}",
                   "'entity':'sessions','concurrency':3" + (isRemote ? ',' + connectionTo(other) : QString()));
        QCOMPARE(rig.waitForAttempts(1, 1, 1).steps.at(0).output, "a1");
        QCOMPARE(rig.waitForAttempts(1, 1, 2).steps.at(0).output, "b1");
        QCOMPARE(source.counts("sessions").locked, 2);

        rig.service.answer = [](const auto&) { return test::WebService::Answer(); };
        rig.advance(10min);
        QCOMPARE(rig.waitForEnd(1).settlement, RunSettlement::Completed);
        QCOMPARE(rig.waitForEnd(3).steps.at(0).output, "a2");
        test::waitUntil([&] { return source.counts("sessions").active == 0; });
    }

    void anEntityPathIsRefused()
    {
        FlowRig rig;
        const QString field = QString("'connectionString':'%1;entitypath=in'").arg(rig.broker().connectionString());
        QVERIFY(test::errorThrownBy([&] { rig.define({}, field); }).message().contains("must not contain EntityPath"));
        QVERIFY(test::errorThrownBy([&] { rig.define("{'type':'send','entity':'out'," + field + '}'); })
                    .message()
                    .contains("must not contain EntityPath"));
    }

    void reconnectingIsTriedAfterAMinuteAndNeverAbandoned()
    {
        FlowRig rig;
        FlowRig other;
        const QString connection = connectionTo(other);
        other.stop();
        rig.define("{'type':'send','entity':'out'}", connection + ",'retryInterval':'5 min'");
        for (int attempt = 1; attempt <= 8; ++attempt) {
            const Duration interval = attempt <= 5 ? 1min : 5min;
            const QString expected =
                QString("Attempt %1 failed; the next follows in %2.").arg(attempt).arg(formatDuration(interval));
            test::waitUntil([&] { return rig.info().problem.endsWith(expected); });
            rig.advance(interval - 1s);
            QVERIFY(rig.info().problem.endsWith(expected));
            if (attempt == 8) {
                other.restart();
                other.send(messageWith("at last"));
            }
            rig.advance(1s);
        }
        rig.waitForEnd();
        QCOMPARE(rig.peek("out").at(0).message.body.content(), "at last");
        QCOMPARE(rig.info().problem, "");
    }

    void refusedCredentialsStopAFlowThatIsToldNotToRetry()
    {
        FlowRig rig;
        FlowRig other;
        rig.define({}, connectionTo(other).replace("owner-key", "wrong-key") + ",'stopOnError':true");
        test::waitUntil([&] { return rig.info().problem.contains("has stopped"); });
        QVERIFY(!rig.info().problem.contains("wrong-key"));
    }
};

BUSBAR_TEST(FlowRemoteTest);
#include "flow_remote_test.moc"
