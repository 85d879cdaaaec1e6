#include "remote_shop.h"
#include "support/registry.h"

#include <QSignalSpy>
#include <QTcpServer>
#include <QTemporaryDir>

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;
using client::RemoteNamespace;
using test::Messages;

class RemoteConnectionTest : public QObject {
    Q_OBJECT

private:
    using Infos = std::vector<EntityInfo>;
    const Address m_invoices{"invoices"};

private slots:
    void isReadOnlyUntilUnlocked()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(2));
        const Messages locked = shop.receive(m_invoices, 1);
        const QUuid token = locked.at(0).stamp.lock->token;
        QVERIFY(client::connectRemote(shop.target())->isReadOnly());

        const QSignalSpy changed(shop.space, &Namespace::capabilitiesChanged);
        shop.remote->setReadOnly(true);
        QCOMPARE(changed.size(), 1);
        const EntityDescription queue{EntityKind::Queue, {"new"}};
        const auto onLock = [&](auto method, const auto&... more) {
            return test::errorThrownBy([&] { test::ask(*shop.remote, method, m_invoices, token, more...); });
        };
        for (const Error& error : {
                 shop.refusal<EntityInfo>(&Namespace::create, queue),
                 shop.refusal<EntityInfo>(&Namespace::updateSettings, m_invoices, queue.kind, queue.settings),
                 shop.refusal<EntityInfo>(&Namespace::setRules, Address{"orders", "eu"}, std::vector<Rule>()),
                 shop.refusal<EntityInfo>(&Namespace::setAccessPolicies, m_invoices, std::vector<AccessPolicy>()),
                 shop.refusal(&Namespace::remove, m_invoices),
                 shop.refusal<ApplyReport>(&Namespace::apply, Topology{{queue}}),
                 shop.refusal(&Namespace::send, m_invoices, test::numbered(1)),
                 shop.refusal<Messages>(&Namespace::receive, m_invoices, 1, Duration(0)),
                 shop.refusal<Messages>(&Namespace::receiveFromSession, Address{"chats"}, std::nullopt, 1, Duration(0)),
                 shop.refusal(&Namespace::complete, m_invoices, std::vector{token}),
                 test::errorThrownBy([&] { shop.act(m_invoices, {{}, {ActionKind::Delete}}); }),
                 onLock(&RemoteNamespace::abandon),
                 onLock(&RemoteNamespace::deadLetter, QString(), QString()),
             }) {
            QCOMPARE(error.kind(), ErrorKind::NotAllowed);
            QCOMPARE(error.message(), shop.space->whyNot(client::Capability::Write));
        }

        shop.ask(&Namespace::release, m_invoices, std::vector{token});
        QCOMPARE(shop.act(m_invoices, {.action = {ActionKind::Delete}, .dryRun = true}).done.total(), 2);
        QCOMPARE(client::topologyOf(shop.ask<Infos>(&Namespace::entities)), test::shopTopology());
        QCOMPARE(shop.peek(m_invoices).size(), 2U);
    }

    void aCertificateMustBeTrustedAndNameTheHost_data()
    {
        QTest::addColumn<QString>("flaw");
        QTest::newRow("no CA file") << "none";
        QTest::newRow("another broker's CA file") << "other";
#ifdef Q_OS_LINUX
        QTest::newRow("a host that it does not list") << "host";
#endif
    }

    void aCertificateMustBeTrustedAndNameTheHost()
    {
        QFETCH(QString, flaw);
        test::RemoteShop shop;
        host::Options options = test::RunningBroker::defaults();
        options.bind = flaw == "host" ? std::optional(QHostAddress("127.0.0.2")) : std::nullopt;
        test::RunningBroker other(options);
        client::RemoteTarget target = shop.target();
        target.caFile = flaw == "none" ? QString() : other.certificatePath();
        if (flaw == "host") {
            target.connection.host = "127.0.0.2";
            target.connection.port = other.port();
        }
        shop.connect(target);
        for (const Error& error :
             {shop.refusal<Infos>(&Namespace::entities), shop.refusal<Messages>(&Namespace::peek, m_invoices, 0, 1)}) {
            QVERIFY2(error.message().contains("certificate is not trusted"), error.what());
        }
    }

    void aCaFileMustHoldACertificate()
    {
        const auto target = client::RemoteTarget::parse(ConnectionString::emulator().toString(),
                                                        QCoreApplication::applicationFilePath());
        QVERIFY(
            test::errorThrownBy([&] { client::connectRemote(target); }).message().contains("holds no PEM certificate"));
    }

    void aWrongKeyIsRefusedWithoutBeingRepeated()
    {
        test::RemoteShop shop;
        client::RemoteTarget target = shop.target();
        target.connection.key = "not-the-key";
        shop.connect(target);
        for (const Error& error :
             {shop.refusal<Infos>(&Namespace::entities), shop.refusal<Messages>(&Namespace::peek, m_invoices, 0, 1)}) {
            QCOMPARE(error.kind(), ErrorKind::Unauthorized);
            QVERIFY2(error.message().contains("InvalidSignature") && !error.message().contains("not-the-key"),
                     error.what());
        }
    }

    void theEmulatorsStringWorksWithoutTlsAndWithTwoPorts()
    {
        test::RemoteShop shop;
        test::RunningBroker administration(Topology{{{EntityKind::Queue, {"elsewhere"}}}});
        shop.connect(client::RemoteTarget::parse(shop.broker.connectionString() +
                                                 QString(";AdministrationPort=%1").arg(administration.port())));
        shop.send(m_invoices, test::numbered(1));
        QCOMPARE(shop.ask<Infos>(&Namespace::entities).at(0).description.address, Address{"elsewhere"});
        QCOMPARE(shop.ask<client::NamespaceInfo>(&Namespace::info).connectionString, "");
    }

    void anEntitysOwnPolicyIsEnoughForItsRights()
    {
        test::RemoteShop shop;
        const std::vector<AccessPolicy> policies{{"worker", Right::Send | Right::Listen, randomKey()},
                                                 {"admin", Right::Send | Right::Listen | Right::Manage, randomKey()}};
        shop.ask<EntityInfo>(&Namespace::setAccessPolicies, m_invoices, policies);
        const auto signIn = [&](const AccessPolicy& policy) {
            client::RemoteTarget target = shop.target();
            target.connection.policy = policy.name;
            target.connection.key = policy.primaryKey;
            target.connection.entityPath = "invoices";
            shop.connect(target);
        };
        signIn(policies[0]);
        shop.send(m_invoices, test::numbered(1));
        QCOMPARE(shop.receive(m_invoices, 1).size(), 1U);
        QCOMPARE(shop.refusal<Infos>(&Namespace::entities).kind(), ErrorKind::Unauthorized);
        signIn(policies[1]);
        QCOMPARE(shop.ask<Infos>(&Namespace::entities).size(), 1U);
    }

    void aLockIsRenewedAbandonedAndDeadLettered()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(1));
        const QUuid first = shop.receive(m_invoices, 1).at(0).stamp.lock->token;
        shop.broker.advanceClock(40s);
        QVERIFY(test::ask<Time>(*shop.remote, &RemoteNamespace::renewLock, m_invoices, first) > wallTime() + 30s);
        shop.broker.advanceClock(30s);
        test::ask(*shop.remote, &RemoteNamespace::abandon, m_invoices, first);

        const ReceivedMessage again = shop.receive(m_invoices, 1).at(0);
        QCOMPARE(again.stamp.deliveryCount, 1);
        test::ask(*shop.remote, &RemoteNamespace::deadLetter, m_invoices, again.stamp.lock->token, QString("Bad"),
                  QString());
        QCOMPARE(shop.peek(m_invoices.deadLetters()).at(0).message.properties,
                 (Properties{{"DeadLetterReason", QString("Bad")}}));
    }

    void throttledCallsAreRepeatedAndTakeEffectOnce()
    {
        test::RemoteShop shop;
        const auto throttle = [&] { shop.inject({.kind = FaultKind::ServerBusy, .count = 3}); };
        throttle();
        shop.send(m_invoices, test::numbered(1));
        QCOMPARE(shop.strikes(), 3);
        throttle();
        QCOMPARE(shop.peek(m_invoices).size(), 1U);
        throttle();
        const Messages locked = shop.receive(m_invoices, 5);
        throttle();
        shop.ask(&Namespace::complete, m_invoices, test::lockTokensOf(locked));
        QCOMPARE(shop.strikes(), 3);
        QVERIFY(shop.peek(m_invoices).empty());
    }

    void throttlingThatDoesNotEndIsReported()
    {
        test::RemoteShop shop;
        shop.inject({.kind = FaultKind::ServerBusy});
        QCOMPARE(shop.refusal(&Namespace::send, m_invoices, test::numbered(1)).kind(), ErrorKind::ServerBusy);
        QCOMPARE(shop.strikes(), 7);
    }

    void aDroppedConnectionIsMadeAgainButASendIsNeverRepeated()
    {
        test::RemoteShop shop;
        const auto drop = [&] { shop.inject({.kind = FaultKind::DropConnection, .count = 1}); };
        drop();
        QVERIFY(shop.refusal(&Namespace::send, m_invoices, test::numbered(1)).message().contains("may or may not"));
        shop.send(m_invoices, test::numbered(1));
        drop();
        QCOMPARE(shop.peek(m_invoices).size(), 1U);
        drop();
        const Messages locked = shop.receive(m_invoices, 1);
        drop();
        shop.ask(&Namespace::complete, m_invoices, test::lockTokensOf(locked));
        QCOMPARE(shop.strikes(), 1);
        QVERIFY(shop.peek(m_invoices).empty());
    }

    void aWatcherSaysWhenTheNamespaceGoesAndComesBack()
    {
        const QTemporaryDir data;
        host::Options options = test::RunningBroker::defaults();
        options.dataFolder = data.path();
        options.topology = test::shopTopology();
        auto broker = std::make_unique<test::RunningBroker>(options);
        options.ports = {broker->port()};
        const auto remote =
            client::connectRemote(client::RemoteTarget::parse(broker->connectionString()), test::quickTiming);
        const test::Caller caller{remote.get()};
        const QSignalSpy connected(remote.get(), &Namespace::connected);
        const QSignalSpy disconnected(remote.get(), &Namespace::disconnected);
        remote->watch();
        QVERIFY(caller.peek(m_invoices).empty());
        QTRY_COMPARE_WITH_TIMEOUT(connected.size(), 1, 60'000);

        broker.reset();
        QTRY_VERIFY_WITH_TIMEOUT(!disconnected.isEmpty(), 60'000);
        QCOMPARE(caller.refusal<Messages>(&Namespace::peek, m_invoices, 0, 1).kind(), ErrorKind::Unreachable);

        broker = std::make_unique<test::RunningBroker>(options);
        QTRY_COMPARE_WITH_TIMEOUT(connected.size(), 2, 60'000);
        QVERIFY(caller.peek(m_invoices).empty());
    }

    void aWatcherSeesWhatOthersChange()
    {
        test::RemoteShop shop;
        std::map<QString, EntityInfo> seen;
        connect(shop.space, &Namespace::changed, shop.space, [&](const client::Changes& changes) {
            for (const EntityInfo& info : changes.entities) {
                seen[info.description.address.key()] = info;
            }
        });
        shop.space->watch();
        QTRY_COMPARE_WITH_TIMEOUT(seen.size(), 5U, 60'000);
        shop.broker.withEngine([&](engine::Engine& engine) {
            engine.send(m_invoices, {encode({})});
            engine.addRule({"orders", "eu"}, Rule::matchAll());
        });
        QTRY_COMPARE_WITH_TIMEOUT(seen["invoices"].counts.active, 1, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(seen["orders/subscriptions/eu"].description.rules.size(), 2U, 60'000);
    }

    void aServerThatIsSilentOrSomethingElseIsReported()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        ConnectionString address = ConnectionString::emulator();
        address.host = "127.0.0.1";
        address.port = server.serverPort();
        const auto impatient = client::connectRemote({address}, {.patience = 100ms});
        QCOMPARE(test::Caller{impatient.get()}.refusal<Infos>(&Namespace::entities).kind(), ErrorKind::Timeout);
        QCOMPARE(test::Caller{impatient.get()}.refusal<Messages>(&Namespace::peek, m_invoices, 0, 1).kind(),
                 ErrorKind::Timeout);

        connect(&server, &QTcpServer::newConnection, this, [&] {
            while (QTcpSocket* socket = server.nextPendingConnection()) {
                socket->write("HTTP/1.1 400 Bad Request\r\n\r\n");
            }
        });
        const auto remote = client::connectRemote({address});
        const Error error = test::Caller{remote.get()}.refusal<Messages>(&Namespace::peek, m_invoices, 0, 1);
        QVERIFY2(error.message().contains("does not speak AMQP"), error.what());
    }

    void itMayBeDestroyedWithCallsUnderWayAndFromAReply()
    {
        test::RemoteShop shop;
        shop.send(m_invoices, test::numbered(1));
        shop.receive(m_invoices, 1);
        shop.space->watch();
        test::Answer<Messages> waiting;
        shop.space->receive(m_invoices, 1, 10min, waiting.reply());
        shop.space->peek(m_invoices, 0, 1, {this, [&](const Result<Messages>&) { shop.remote.reset(); }});
        QTRY_VERIFY_WITH_TIMEOUT(!shop.remote, 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(shop.broker.info("invoices").counts.locked, 0, 60'000);
        QVERIFY(!waiting.hasArrived());
    }
};

BUSBAR_TEST(RemoteConnectionTest);

#include "remote_connection_test.moc"
