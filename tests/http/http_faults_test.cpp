#include "engine/faults.h"
#include "engine/trace_reading.h"
#include "support/answer.h"
#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

namespace busbar::http {

using namespace std::chrono_literals;

/// What REST and PubSub clients meet of injected faults, and leave in the trace.
class HttpFaultsTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<test::HttpClient> m_rest;
    std::optional<test::PubSubClient> m_pubSub;

    void injectOnce(FaultKind kind, Duration delay = {})
    {
        m_broker->withEngine(
            [&](engine::Engine& engine) { engine.faults().add({.kind = kind, .count = 1, .delay = delay}); });
    }

    bool hasStruck()
    {
        return m_broker->withEngine([](engine::Engine& engine) { return engine.faults().all().back().isSpent(); });
    }

    int send() { return m_rest->request("POST", "/orders/messages", "hello").status; }
    test::HttpResponse lock() { return m_rest->request("POST", "/orders/messages/head?timeout=0"); }

private slots:
    void init()
    {
        m_broker.emplace(Topology{{{EntityKind::Queue, {"orders"}}}});
        m_rest.emplace(m_broker->port());
        m_pubSub.emplace(m_broker->ownerConnectionString());
        m_pubSub->subscribe("Billing");
    }

    void serverBusyRefusesTheCall()
    {
        injectOnce(FaultKind::ServerBusy);
        QCOMPARE(send(), 503);
        injectOnce(FaultKind::ServerBusy);
        QCOMPARE(test::errorCodeOf(m_pubSub->publish("x")), "503 ServerBusy");
        injectOnce(FaultKind::ServerBusy);
        QCOMPARE(m_pubSub->subscribe("Billing").status, 503);
        QCOMPARE(lock().status, 204);
        QVERIFY(m_pubSub->receive("Billing").empty());
    }

    void aLostLockDeliversTheMessageAgain()
    {
        send();
        const QByteArray location = QUrl(lock().header("Location")).path().toUtf8();
        injectOnce(FaultKind::LockLost);
        QCOMPARE(m_rest->request("DELETE", location).status, 404);
        QCOMPARE(lock().status, 201);

        m_pubSub->publish("x");
        const Json message = m_pubSub->receive("Billing").at(0);
        injectOnce(FaultKind::LockLost);
        QCOMPARE(m_pubSub->post("Acknowledge", message).status, 410);
        QCOMPARE(m_pubSub->receive("Billing").size(), 1U);
    }

    void aDroppedConnectionHasNoEffect()
    {
        injectOnce(FaultKind::DropConnection);
        QCOMPARE(test::errorThrownBy([&] { send(); }).kind(), ErrorKind::Unreachable);
        injectOnce(FaultKind::DropConnection);
        QCOMPARE(test::errorThrownBy([&] { m_pubSub->publish("x"); }).kind(), ErrorKind::Unreachable);
        QCOMPARE(lock().status, 204);
        QVERIFY(m_pubSub->receive("Billing").empty());
    }

    void latencyHoldsASendsAnswerAndAReceivesStart()
    {
        injectOnce(FaultKind::Latency, 30min);
        m_rest->write(m_rest->format("POST", "/orders/messages", "hello"));
        QTRY_VERIFY_WITH_TIMEOUT(hasStruck(), 60'000);
        QCOMPARE(m_broker->info("orders").counts.active, 1);
        m_broker->advanceClock(30min);
        QCOMPARE(m_rest->readResponse().status, 201);

        injectOnce(FaultKind::Latency, 30min);
        m_rest->write(m_rest->format("DELETE", "/orders/messages/head"));
        QTRY_VERIFY_WITH_TIMEOUT(hasStruck(), 60'000);
        QCOMPARE(m_broker->info("orders").counts.active, 1);
        m_broker->advanceClock(30min);
        QCOMPARE(m_rest->readResponse().body, "hello");
    }

    void theTraceNamesSenderAndReceiver()
    {
        m_pubSub->defaultHeaders["User-Agent"] = "azure-logic-apps/1.0";
        m_pubSub->publish("x");
        m_pubSub->receive("Billing");
        send();
        lock();
        QStringList names;
        for (const TraceEvent& event : m_broker->withEngine(
                 [](engine::Engine& engine) { return engine::recentEvents(engine.trace(), 0, 100); })) {
            if (event.kind == TraceKind::Sent || event.kind == TraceKind::Delivered) {
                QVERIFY2(event.detail.startsWith("127.0.0.1:"), qPrintable(event.detail));
                names += event.detail.section(' ', 1);
            }
        }
        QCOMPARE(names.join(' '), "(PubSub V1, azure-logic-apps/1.0) (PubSub V1, azure-logic-apps/1.0) (REST) (REST)");
    }
};

BUSBAR_TEST(HttpFaultsTest);

} // namespace busbar::http

#include "http_faults_test.moc"
