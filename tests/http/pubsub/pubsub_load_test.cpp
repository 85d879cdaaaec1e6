#include "support/build.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

#include <deque>
#include <future>

namespace busbar::http {

class PubSubLoadTest : public QObject {
    Q_OBJECT

    static qint64 peakMemoryOf(qint64 processId)
    {
        const QByteArray status = test::contentsOf(QString("/proc/%1/status").arg(processId));
        return status.mid(status.indexOf("VmHWM:")).simplified().split(' ').at(1).toLongLong() * 1024;
    }

private slots:
    void theLargestRequestNeedsLittleMemoryAndStopsNobody()
    {
        constexpr qsizetype requestSize = 100 * 1024 * 1024;
        const QTemporaryDir folder;
        test::Program program;
        const QString owner =
            program.serve({"--data", folder.path(), "--key", "secret"}).replace("SAS_KEY_VALUE", "secret");
        test::PubSubClient other(owner);
        other.subscribe("Large");

        const QByteArray base64 = test::variedBytes((requestSize - 16) / 4 * 3).toBase64();
        auto roundTrip = std::async(std::launch::async, [&] {
            test::PubSubClient client(owner);
            const QByteArray body = "{\"Content\":\"" + base64 + "\"}  ";
            return body.size() == requestSize && client.request("POST", "/api/Publish", body).status == 202 &&
                   client.subscribe("Large").body.endsWith("\"Content\":\"" + base64 + "\"}]");
        });
        int served = 0;
        while (roundTrip.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
            QCOMPARE(other.subscribe("Small", "&filter=1%3D0").status, 202);
            ++served;
        }
        QVERIFY(roundTrip.get());
        QVERIFY(served > 1);
#ifdef Q_OS_LINUX
        const qint64 peak = peakMemoryOf(program.process().processId());
        qInfo("Peak memory: %lld MB; other calls served meanwhile: %d", peak >> 20, served);
        QVERIFY(test::sanitized || peak < 4 * requestSize);
#endif
    }

    void aThousandPollsWaitWhileOthersAreServed()
    {
        constexpr int pollCount = 1000;
        test::RunningBroker broker;
        std::deque<test::PubSubClient> polls;
        for (int number = 0; number < pollCount; ++number) {
            test::PubSubClient& poll = polls.emplace_back(broker.ownerConnectionString());
            poll.write(poll.format(
                "GET",
                QString("/api/Subscribe?subscription=s%1&filter=group%3D1&timeout=120000").arg(number).toUtf8()));
        }
        const auto subscriptions = [](engine::Engine& engine) { return std::ssize(engine.entities()) - 1; };
        QTRY_COMPARE_WITH_TIMEOUT(broker.withEngine(subscriptions), pollCount, 100'000);

        test::PubSubClient other(broker.ownerConnectionString());
        other.subscribe("Other", "&filter=group%3D2");
        other.publish("for the other", {{"Context", {{"group", 2}}}});
        QCOMPARE(other.receive("Other", "&filter=group%3D2").size(), 1U);

        other.publish("for all", {{"Context", {{"group", 1}}}});
        for (test::PubSubClient& poll : polls) {
            QCOMPARE(test::contentOf(parseJson(poll.readResponse().body).at(0)), "for all");
        }
    }
};

BUSBAR_TEST(PubSubLoadTest);

} // namespace busbar::http

#include "pubsub_load_test.moc"
