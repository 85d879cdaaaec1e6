#include "capped_broker.h"
#include "support/registry.h"

#include <QTest>

namespace busbar::test {

/// An AMQP client that goes past each limit is told which, and another is still served.
class AmqpPeersTest : public QObject {
    Q_OBJECT

    using Writer = amqp::Writer;
    using Code = amqp::descriptor::Code;
    using Deed = std::function<void(Wire&)>;

    static QByteArray repeatedly(quint32 count, const std::function<QByteArray(quint32)>& frameNumbered)
    {
        QByteArray frames;
        for (quint32 number = 1; number <= count; ++number) {
            frames += frameNumbered(number);
        }
        return frames;
    }

    static Deed beginning(quint32 sessions)
    {
        return [=](Wire& wire) {
            wire.write(repeatedly(
                sessions, [](quint32 channel) { return frameOf(Code::Begin, {}, {}, static_cast<quint16>(channel)); }));
        };
    }

    static Deed attaching(quint32 links, const QByteArray& name = "a")
    {
        return [=](Wire& wire) {
            wire.write(repeatedly(links, [&](quint32 handle) {
                return frameOf(Code::Attach, [&](Writer& writer) {
                    writer.utf8(name).uint32(handle).boolean(false).null(3).encoded(described(Code::Coordinator));
                });
            }));
        };
    }

    /// So many MiB of a message that never ends.
    static void sendStart(Wire& wire, quint32 link, int mebibytes)
    {
        const QByteArray part = frameOf(
            Code::Transfer, [&](Writer& writer) { writer.uint32(link).uint32(link).null(3).boolean(true); },
            QByteArray(128 * 1024, 'x'));
        for (int count = 0; count < mebibytes * 8; ++count) {
            wire.write(part);
        }
    }

    /// Returns the outcome.
    static Frame declare(Wire& wire, quint32 coordinator)
    {
        wire.transfer(coordinator, Writer().described(Code::Value).encoded(described(Code::Declare)).take());
        return wire.expect(Code::Disposition);
    }

private slots:
    void aLimitEndsTheLinkOrConnectionWithItsCause_data()
    {
        QTest::addColumn<bool>("logsIn");
        QTest::addColumn<Deed>("deed");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, bool logsIn, const Deed& deed, const QString& cause) {
            QTest::newRow(name) << logsIn << deed << cause;
        };
        const auto writing = [](const QByteArray& bytes) { return [=](Wire& wire) { wire.write(bytes); }; };
        const QByteArray emptyFrame = QByteArray::fromHex("0000000802000000");
        row("a stranger's sessions", false, beginning(64), "at most 64 sessions or links before it has put a token");
        row("a stranger's links", false, attaching(65), "at most 64 sessions or links before it has put a token");
        row("a stranger's frames", false, writing(emptyFrame.repeated(1024)), "128 KiB, or 1024 frames");
        row("a stranger's bytes", false, writing(QByteArray::fromHex("00040000") + QByteArray(128 * 1024, 2)),
            "128 KiB, or 1024 frames");

        row("frame size", true, writing(QByteArray::fromHex("0004000102000000")), "outside 8 to 262144");
        row("sessions", true, beginning(50'000), "resource-limit-exceeded: A connection has at most 50000 sessions");
        row("links", true, attaching(50'001), "resource-limit-exceeded: A connection has at most 50000 sessions");
        row("large links", true, attaching(350, QByteArray(250 * 1024, 'a')), "at most 256 MiB");
        row(
            "a message without end", true, [](Wire& wire) { sendStart(wire, wire.sender("orders"), 17); },
            "message-size-exceeded: The message or batch has");
        row(
            "unfinished messages", true,
            [](Wire& wire) {
                for (const int mebibytes : {100, 100, 56}) {
                    sendStart(wire, wire.sender("orders/$management"), mebibytes);
                }
            },
            "at most 256 MiB");
    }

    void aLimitEndsTheLinkOrConnectionWithItsCause()
    {
        const QFETCH(bool, logsIn);
        const QFETCH(Deed, deed);
        const QFETCH(QString, cause);
        CappedBroker broker;
        Wire wire(broker.port());
        logsIn ? wire.logIn() : wire.open();
        deed(wire);
        const QString error = nextError(wire);
        QVERIFY2(error.contains(cause), qPrintable(error));
        broker.serveBystander();
    }

    void aLinkOutlivesAMessageThatIsTooLarge()
    {
        const CappedBroker broker;
        Wire wire(broker.port());
        wire.logIn();
        const quint32 link = wire.sender("orders");
        wire.transfer(link, QByteArray(4 << 20, 'x'));
        QVERIFY(wire.expect(Code::Disposition).body.contains("has 4194304 bytes; this link takes at most 262144"));
        wire.transfer(link, bytesOf({}));
        QVERIFY(wire.expect(Code::Disposition).field(4).descriptor() == Code::Accepted);
    }

    void openTransactionsAreCounted()
    {
        const CappedBroker broker;
        Wire wire(broker.port());
        wire.logIn();
        const quint32 coordinator = wire.sender("coordinator");
        for (int count = 0; count < 1000; ++count) {
            QVERIFY(declare(wire, coordinator).field(4).descriptor() == Code::Declared);
        }
        QVERIFY(declare(wire, coordinator).body.contains("at most 1000 open transactions"));
    }

    void openTransactionsAreWeighedUntilTheyEnd()
    {
        CappedBroker broker;
        broker.create("{'kind':'queue','path':'orders','settings':{'maxMessageSizeInKilobytes':10240}}");
        Wire wire(broker.port());
        wire.logIn();
        const quint32 link = wire.sender("orders");
        const QByteArray message = bytesOf({.body = Body::fromData(QByteArray(8 << 20, 'x'))});
        const auto sendInNewTransaction = [&](quint32 coordinator) {
            const QByteArray id = declare(wire, coordinator).field(4).elements().next().bytes().toByteArray();
            wire.transfer(link, message, 0,
                          described(Code::TransactionalState, [&](Writer& writer) { writer.binary(id); }));
        };
        const quint32 coordinator = wire.sender("coordinator");
        for (int count = 0; count < 31; ++count) {
            sendInNewTransaction(coordinator);
            QVERIFY(wire.expect(Code::Disposition).field(4).descriptor() == Code::TransactionalState);
        }
        sendInNewTransaction(coordinator);
        QVERIFY(nextError(wire).contains("at most 256 MiB"));

        wire.send(Code::Detach, [&](Writer& writer) { writer.uint32(coordinator).boolean(true); });
        wire.expect(Code::Detach);
        wire.transfer(wire.sender("orders"), message);
        QVERIFY(wire.expect(Code::Disposition).field(4).descriptor() == Code::Accepted);
    }

    void aTokensPathIsBounded()
    {
        const CappedBroker broker;
        Wire wire(broker.port());
        wire.open();
        QVERIFY(wire.putToken("orders/subscriptions/" + QString(1024, 'a'), sasToken(broker.key()))
                    .bytes.contains("at most 1024 characters"));
    }

    void aStrangerIsGivenLittleTime()
    {
        host::Options options = RunningBroker::defaults();
        options.greetingTime = std::chrono::seconds(3);
        const RunningBroker broker(options);
        Wire known(broker);
        known.logIn();
        Wire stranger(broker);
        stranger.open();
        QCOMPARE(nextError(stranger), "amqp:unauthorized-access: The connection put no valid token within 3 s.");
        QVERIFY(stranger.isClosedByBroker());
        known.sender("$cbs");
    }
};

BUSBAR_TEST(AmqpPeersTest);

} // namespace busbar::test

#include "amqp_peers_test.moc"
