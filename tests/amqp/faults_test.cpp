#include "amqp/wire.h"
#include "engine/clients.h"
#include "engine/faults.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/shop.h"

namespace busbar::test {

using namespace std::chrono_literals;
namespace code = amqp::descriptor;

namespace {

struct Faulty {
    explicit Faulty(const Fault& fault)
    {
        broker.withEngine([&](engine::Engine& engine) { engine.faults().add(fault); });
        wire.logIn();
    }

    RunningBroker broker{shopTopology()};
    Wire wire{broker};
};

} // namespace

class AmqpFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void aBusyServerRefusesTheSend()
    {
        Faulty test({.kind = FaultKind::ServerBusy, .count = 1});
        const quint32 link = test.wire.sender("invoices");
        test.wire.transfer(link, bytesOf(note("m")));
        QVERIFY(test.wire.expect(code::Disposition).body.contains("com.microsoft:server-busy"));
        test.wire.transfer(link, bytesOf(note("m")));
        QCOMPARE(test.wire.expect(code::Disposition).field(4).descriptor().value(), code::Accepted);
        QCOMPARE(test.broker.info("invoices").counts.active, 1);
    }

    void latencyHoldsOnlyItsEntitysAnswers()
    {
        Faulty test({.entity = Address{"invoices"}, .kind = FaultKind::Latency, .delay = 30min});
        const quint32 slow = test.wire.sender("invoices");
        const quint32 quick = test.wire.sender("orders");
        test.wire.transfer(slow, bytesOf(note("m")));
        test.wire.transfer(quick, bytesOf(note("m")));
        QCOMPARE(test.wire.expect(code::Disposition).field(1).toInteger(), 1);
        test.broker.advanceClock(30min);
        QCOMPARE(test.wire.expect(code::Disposition).field(1).toInteger(), 0);
    }

    void aDroppedConnectionEndsWithoutAWordOrAnEffect()
    {
        Faulty test({.kind = FaultKind::DropConnection});
        test.wire.transfer(test.wire.sender("invoices"), bytesOf(note("m")));
        QVERIFY(test.wire.isClosedByBroker());
        QCOMPARE(test.broker.info("invoices").counts.active, 0);
    }

    void connectionsAndTheirLinksAreListed()
    {
        const auto broker = std::make_unique<RunningBroker>(shopTopology());
        const auto clients = [&] {
            return broker->withEngine([](engine::Engine& engine) { return engine.clients().all(); });
        };
        {
            Wire wire(*broker);
            wire.logIn();
            wire.flow(wire.receiver("orders/subscriptions/eu"), 0, 7);
            wire.sender("invoices");
            const ClientInfo client = clients().at(0);
            QVERIFY(client.address.startsWith("127.0.0.1:") && client.linkCount == 2);
            QVERIFY(client.links[0].role == LinkRole::Sender && client.links[0].entity == Address{"invoices"});
            QCOMPARE(client.links[1].credit, 7);
        }
        QVERIFY(QTest::qWaitFor([&] { return clients().empty(); }, 60'000));
    }
};

BUSBAR_TEST(AmqpFaultsTest);

} // namespace busbar::test

#include "faults_test.moc"
