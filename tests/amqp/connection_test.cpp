#include "amqp/wire.h"
#include "model/connection_string.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/shop.h"

namespace busbar::test {

using namespace std::chrono_literals;
namespace code = amqp::descriptor;
using amqp::Writer;

class AmqpConnectionTest : public QObject {
    Q_OBJECT

private slots:
    void everySdksWayOfLoggingInWorks_data()
    {
        QTest::addColumn<QByteArray>("mechanism");
        QTest::addColumn<QString>("audience");
        QTest::addColumn<QString>("type");
        QTest::addColumn<QByteArray>("messageId");
        const QString sas = "servicebus.windows.net:sastoken";
        const QByteArray uuid = Writer().uuid(QUuid::createUuid()).take();
        QTest::newRow(".NET") << QByteArray("MSSBCBS") << "amqps://localhost/invoices" << sas
                              << Writer().utf8("1").take();
        QTest::newRow("JS without SASL") << QByteArray() << "sb://localhost:5672/invoices" << sas
                                         << Writer().utf8("1").take();
        QTest::newRow("Python, labelled jwt")
            << QByteArray("ANONYMOUS") << "sb://localhost:5672/invoices" << "jwt" << uuid;
        QTest::newRow("Java") << QByteArray("ANONYMOUS") << "amqp://localhost/invoices" << sas
                              << Writer().uint64(1).take();
    }

    void everySdksWayOfLoggingInWorks()
    {
        const QFETCH(QByteArray, mechanism);
        const QFETCH(QString, audience);
        const QFETCH(QString, type);
        const QFETCH(QByteArray, messageId);
        const RunningBroker broker(shopTopology());
        Wire wire(broker);
        QVERIFY(mechanism.isEmpty() || wire.sasl(mechanism) == 0);
        wire.open();
        const auto putToken = [&](const QString& key) {
            const QString token = SasToken::sign(audience, rootPolicyName.toString(), key, wallTime() + 1h).toString();
            return wire.request(
                "$cbs", {{"operation", QString("put-token")}, {"type", type}, {"name", audience}},
                [&](Writer& writer) { writer.string(token); }, messageId);
        };

        const NodeReply refused = putToken("wrong");
        QVERIFY(refused.property("status-code").toValue() == Value(qint32(401)));
        QVERIFY(refused.property("error-condition").isNull() && refused.property("status-description").isText());
        wire.attachSender("invoices");
        QCOMPARE(wire.refusal(), "amqp:unauthorized-access");

        const NodeReply accepted = putToken(emulatorKey.toString());
        QVERIFY(accepted.property("status-code").toValue() == Value(qint32(202)));
        QVERIFY(accepted.section(code::Properties).elements().take<6>()[Head::CorrelationId].encoded() == messageId);
        wire.sender("invoices");
        wire.attachSender("orders");
        QCOMPARE(wire.refusal(), "amqp:unauthorized-access");
    }

    void dotNetHearsARefusalBeforeItIsSettled()
    {
        const RunningBroker broker;
        Wire wire(broker);
        wire.sasl("MSSBCBS");
        wire.open();
        wire.transfer(wire.sender("$cbs"), "not a message");
        for (const bool settled : {false, true}) {
            const Frame disposition = wire.expect(code::Disposition);
            QCOMPARE(disposition.field(3).toBool(), settled);
            QVERIFY(disposition.field(4).descriptor() == code::Rejected);
        }
    }

    void aWrongPlainKeyEndsTheConnection()
    {
        const RunningBroker broker;
        Wire wire(broker);
        QCOMPARE(wire.sasl("PLAIN", QByteArrayLiteral("\0RootManageSharedAccessKey\0wrong")), 1);
        QVERIFY(wire.isClosedByBroker());
    }

    void aLinkEndsWithItsTokenButNotWhenTheClockIsAdvanced()
    {
        RunningBroker broker(shopTopology());
        Wire wire(broker);
        wire.open();
        const auto putToken = [&](const QString& entity, Duration life) {
            const auto token = SasToken::sign("sb://localhost/" + entity, rootPolicyName.toString(),
                                              emulatorKey.toString(), wallTime() + life);
            wire.putToken(entity, token.toString());
        };
        putToken("invoices", 1h);
        const quint32 lasting = wire.sender("invoices");
        putToken("orders", 1h);
        const quint32 brief = wire.sender("orders");
        broker.advanceClock(24h);
        putToken("orders", 3s);

        const Frame detach = wire.expect(code::Detach);
        QCOMPARE(detach.field(0).toInteger(), brief);
        QCOMPARE(conditionIn(detach.field(2)), "amqp:unauthorized-access");
        wire.transfer(lasting, bytesOf(note("m")));
        QVERIFY(wire.expect(code::Disposition).field(4).descriptor() == code::Accepted);
    }

    void anIdleClientGetsHeartbeats()
    {
        const RunningBroker broker;
        Wire wire(broker);
        wire.open(512, 10, 300);
        QVERIFY(wire.next().body.isEmpty());
    }

    void aBadFrameClosesTheConnectionWithItsCause_data()
    {
        QTest::addColumn<QByteArray>("frame");
        QTest::addColumn<QString>("cause");
        QTest::newRow("huge") << QByteArray::fromHex("7fffffff02000000") << "a frame has";
        QTest::newRow("tiny") << QByteArray::fromHex("0000000402000000") << "a frame has";
        QTest::newRow("offset") << QByteArray::fromHex("0000000809000000") << "outside";
        QTest::newRow("cut short") << QByteArray::fromHex("0000000d02000000005312c07f") << "longer than";
        QTest::newRow("no performative") << QByteArray::fromHex("000000090200000040") << "no performative";
        QTest::newRow("no link") << QByteArray::fromHex("0000001002000000005314c003015209") << "handle 9";
        QTest::newRow("no session") << QByteArray::fromHex("0000000c0200000500531345") << "channel 5";
    }

    void aBadFrameClosesTheConnectionWithItsCause()
    {
        const QFETCH(QByteArray, frame);
        const QFETCH(QString, cause);
        const RunningBroker broker;
        Wire wire(broker);
        wire.logIn();
        wire.write(frame);
        const Frame close = wire.expect(code::Close);
        QCOMPARE(conditionIn(close.field(0)), "amqp:decode-error");
        QVERIFY2(QString::fromLatin1(close.body).contains(cause), close.body.toPercentEncoding(" "));
        QVERIFY(wire.isClosedByBroker());
    }

    void aDetachAfterTheEndOfItsSessionIsIgnored()
    {
        const RunningBroker broker(shopTopology());
        Wire wire(broker);
        wire.logIn();
        const quint32 link = wire.receiver("invoices");
        wire.send(code::End, {});
        wire.send(code::Detach, [&](Writer& writer) { writer.uint32(link).boolean(true); });
        wire.send(code::Close, {});
        wire.expect(code::End);
        QVERIFY(wire.expect(code::Close).field(0).isNull());
    }
};

BUSBAR_TEST(AmqpConnectionTest);

} // namespace busbar::test

#include "connection_test.moc"
