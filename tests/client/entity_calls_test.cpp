#include "shop_client.h"
#include "support/registry.h"

#include <QNetworkProxy>
#include <QScopeGuard>
#include <QTcpServer>

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;

class EntityCallsTest : public QObject {
    Q_OBJECT

private slots:
    void listsWhatTheBrokerHolds()
    {
        test::ShopClient shop;
        QCOMPARE(client::topologyOf(shop.ask<std::vector<EntityInfo>>(&Namespace::entities)), test::shopTopology());
    }

    void createsEditsAndRemoves()
    {
        test::ShopClient shop;
        const EntityDescription queue{EntityKind::Queue, {"team/rules/in"}, {.maxDeliveryCount = 4}};
        QCOMPARE(shop.ask<EntityInfo>(&Namespace::create, queue).description, queue);
        QCOMPARE(shop.refusal<EntityInfo>(&Namespace::create, queue).kind(), ErrorKind::EntityExists);

        const EntitySettings settings{.lockDuration = 30s, .forwardTo = "invoices"};
        shop.ask<EntityInfo>(&Namespace::updateSettings, queue.address, queue.kind, settings);
        QCOMPARE(shop.ask<EntityInfo>(&Namespace::entity, queue.address).description.settings, settings);

        shop.ask(&Namespace::remove, queue.address);
        QCOMPARE(shop.refusal<EntityInfo>(&Namespace::entity, queue.address).kind(), ErrorKind::EntityNotFound);
    }

    void aNewRuleChangesTheRoutingAndABadOneNothing()
    {
        test::ShopClient shop;
        const Address eu{"orders", "eu"};
        const std::vector<Rule> rules{{"uk", SqlExpression{"region = 'UK'"}}};
        shop.ask<EntityInfo>(&Namespace::setRules, eu, rules);
        const std::vector<Rule> broken{{"broken", SqlExpression{"region = "}}};
        QCOMPARE(shop.refusal<EntityInfo>(&Namespace::setRules, eu, broken).kind(), ErrorKind::InvalidArgument);
        QCOMPARE(shop.refusal<EntityInfo>(&Namespace::setRules, Address{"invoices"}, rules).message(),
                 "The queue 'invoices' cannot have rules.");

        shop.send({"orders"}, {{.properties = {{"region", QString("UK")}}}});
        QCOMPARE(shop.peek(eu).size(), 1U);
    }

    void ruleTestsStayWithTheTopicAndGoIntoAnExport()
    {
        test::ShopClient shop;
        const std::vector<RuleTest> tests{{"European", {.properties = {{"region", QString("EU")}}}, {{"eu"}}}};
        shop.ask<EntityInfo>(&Namespace::setRuleTests, Address{"orders"}, tests);
        shop.ask<EntityInfo>(&Namespace::updateSettings, Address{"orders"}, EntityKind::Topic,
                             EntitySettings{.userMetadata = "edited"});
        const Topology exported = client::topologyOf(shop.ask<std::vector<EntityInfo>>(&Namespace::entities));
        QCOMPARE(exported.entities.at(2).ruleTests, tests);
    }

    void applyReportsWhatChanged()
    {
        test::ShopClient shop;
        Topology wanted = test::shopTopology();
        wanted.entities.at(1).settings.maxDeliveryCount = 2;
        wanted.entities.push_back({EntityKind::Queue, {"relay"}, {.forwardTo = "nowhere"}});
        const auto report = shop.ask<ApplyReport>(&Namespace::apply, wanted);
        QCOMPARE(report.created, std::vector<Address>{{"relay"}});
        QCOMPARE(report.updated, std::vector<Address>{{"invoices"}});
        QCOMPARE(report.unchanged, 4);
        QCOMPARE(report.warnings.size(), 1);
    }

    void policiesGetKeysKeepThemAndShowThemOnlyOnRequest()
    {
        using Policies = std::vector<AccessPolicy>;
        test::ShopClient shop;
        const Address invoices{"invoices"};
        const Policies keyless{{"sender", Right::Send}};
        const auto edited = shop.ask<EntityInfo>(&Namespace::setAccessPolicies, invoices, keyless);
        QCOMPARE(edited.description.accessPolicies, keyless);
        const auto first = shop.ask<Policies>(&Namespace::accessPolicies, invoices);
        QCOMPARE(first.at(0).primaryKey.size(), 44);
        QVERIFY(first.at(0).primaryKey != first.at(0).secondaryKey);

        shop.ask<EntityInfo>(&Namespace::setAccessPolicies, invoices, keyless);
        QCOMPARE(shop.ask<Policies>(&Namespace::accessPolicies, invoices), first);

        ConnectionString sender = ConnectionString::parse(shop.broker.connectionString());
        sender.policy = "sender";
        sender.key = first.at(0).primaryKey;
        shop.space = client::connectTo(sender.toString());
        shop.send(invoices, {Message()});
        QCOMPARE(shop.refusal<Policies>(&Namespace::accessPolicies, invoices).kind(), ErrorKind::Unauthorized);
    }

    void onlyTheOwnerGetsTheKeys()
    {
        test::ShopClient shop;
        const auto keys = shop.ask<client::Keys>(&Namespace::keys);
        QCOMPARE(keys.primaryConnectionString, shop.broker.ownerConnectionString());
        QCOMPARE(keys.certificatePath, shop.broker.certificatePath());
        QVERIFY(keys.certificatePem.startsWith("-----BEGIN CERTIFICATE-----"));
        QVERIFY(!keys.certificatePem.contains("PRIVATE"));

        shop.space = client::connectTo(keys.secondaryConnectionString);
        QCOMPARE(shop.ask<client::Keys>(&Namespace::keys).primaryKey, keys.primaryKey);

        shop.space = client::connectTo(shop.ask<client::NamespaceInfo>(&Namespace::info).connectionString);
        QVERIFY(!shop.space->whyNot(client::Capability::AccessKeys).isEmpty());
        QCOMPARE(shop.refusal<client::Keys>(&Namespace::keys).kind(), ErrorKind::Unauthorized);
    }

    void anUntrustedCertificateIsRefused()
    {
        test::ShopClient shop;
        shop.space = client::connectTo(shop.ask<client::Keys>(&Namespace::keys).tlsConnectionString);
        QCOMPARE(shop.refusal<client::NamespaceInfo>(&Namespace::info).kind(), ErrorKind::Unreachable);
    }

    void loopbackIsReachedWithoutTheProxy()
    {
        QTcpServer proxy;
        QVERIFY(proxy.listen(QHostAddress::LocalHost));
        test::ShopClient shop;
        QNetworkProxy::setApplicationProxy({QNetworkProxy::HttpProxy, "127.0.0.1", proxy.serverPort()});
        const auto restore = qScopeGuard([] { QNetworkProxy::setApplicationProxy(QNetworkProxy::NoProxy); });
        QCOMPARE(shop.ask<client::NamespaceInfo>(&Namespace::info).connectionString, shop.broker.connectionString());
        QVERIFY(!proxy.hasPendingConnections());
    }

    void aServerThatIsNotBusbarIsNamedAsSuch()
    {
        QTcpServer other;
        QVERIFY(other.listen(QHostAddress::LocalHost));
        connect(&other, &QTcpServer::newConnection, this, [&] {
            QTcpSocket* socket = other.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [socket] {
                socket->write("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 2\r\n\r\nhi");
            });
        });
        ConnectionString address = ConnectionString::emulator();
        address.host = "127.0.0.1";
        address.port = other.serverPort();
        const auto space = client::connectTo(address.toString());
        const Error error = test::errorThrownBy([&] { test::ask<client::NamespaceInfo>(*space, &Namespace::info); });
        QVERIFY2(error.message().contains("does not answer as Busbar does"), error.what());
    }
};

BUSBAR_TEST(EntityCallsTest);

#include "entity_calls_test.moc"
