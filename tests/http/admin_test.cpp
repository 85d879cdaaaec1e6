#include "admin_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::http {

using namespace std::chrono_literals;
using test::AdminClient;

class AdminTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<AdminClient> m_admin;

    static QByteArray policy(const QByteArray& name, const QByteArrayList& rights, const QByteArray& key)
    {
        return R"(<AuthorizationRule i:type="SharedAccessAuthorizationRule"><Rights><AccessRights>)" +
               rights.join("</AccessRights><AccessRights>") + "</AccessRights></Rights><KeyName>" + name +
               "</KeyName><PrimaryKey>" + key + "</PrimaryKey></AuthorizationRule>";
    }

private slots:
    void init()
    {
        m_broker.emplace();
        m_admin.emplace(m_broker->port());
    }

    void eachKindIsCreatedReadUpdatedAndDeleted_data()
    {
        QTest::addColumn<QByteArray>("kind");
        QTest::addColumn<QByteArray>("path");
        QTest::newRow("queue") << QByteArray("Queue") << QByteArray("/team/billing/in");
        QTest::newRow("topic") << QByteArray("Topic") << QByteArray("/shop.contracts~orderplaced");
        QTest::newRow("subscription") << QByteArray("Subscription") << QByteArray("/a/b/Subscriptions/rules");
    }

    void eachKindIsCreatedReadUpdatedAndDeleted()
    {
        QFETCH(QByteArray, kind);
        QFETCH(QByteArray, path);
        m_admin->create("Topic", "/a/b");

        QCOMPARE(m_admin->update(kind, path, "").status, 404);
        QCOMPARE(m_admin->create(kind, path, "<AutoDeleteOnIdle>PT1H</AutoDeleteOnIdle>").status, 201);
        QCOMPARE(m_admin->create(kind, path.toUpper()).status, 409);
        QCOMPARE(m_admin->valueAt(path.toUpper(), u"AutoDeleteOnIdle"), "PT1H");

        QCOMPARE(m_admin->update(kind, path, "<UserMetadata> &lt;b&gt;&#xD;\né</UserMetadata>").status, 200);
        QCOMPARE(m_admin->valueAt(path, u"UserMetadata"), " <b>\r\né");
        QCOMPARE(m_admin->valueAt(path, u"AutoDeleteOnIdle"), "P10675199DT2H48M5.4775807S");

        QCOMPARE(m_admin->request("DELETE", path).status, 200);
        QCOMPARE(m_admin->request("DELETE", path).status, 404);
    }

    void aTildeIsASlash()
    {
        m_admin->create("Queue", "/a~b");
        QCOMPARE(m_admin->create("Topic", "/a/b").status, 409);
        QCOMPARE(m_admin->create("Queue", "/a%2Fb").status, 409);
        QCOMPARE(m_admin->titlesAt("/$Resources/queues"), QStringList{"a/b"});
    }

    void namesThatResembleRoutesAreUsable()
    {
        for (const char* path : {"/api/orders", "/messages", "/a/messages/b/c", "/health/checks"}) {
            QCOMPARE(m_admin->create("Queue", path).status, 201);
            QCOMPARE(m_admin->request("POST", path + QByteArray("/messages")).status, 201);
            QCOMPARE(m_admin->valueAt(path, u"MessageCount"), "1");
            QCOMPARE(m_admin->request("DELETE", path).status, 200);
        }
    }

    void badRequestsNameTheCauseAndChangeNothing_data()
    {
        QTest::addColumn<QByteArray>("path");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const QByteArray& path, const QByteArray& body, const char* cause) {
            QTest::newRow(cause) << path << body << QByteArray(cause);
        };
        const auto queue = [](const QByteArray& elements) { return AdminClient::entry("Queue", elements); };
        row("/q", "", "The XML is not valid");
        row("/q", queue("<a>"), "line 1");
        row("/q", "<!DOCTYPE a [<!ENTITY b 'c'>]>" + queue(""), "DTD");
        row("/q", QByteArray("<a>").repeated(100'000), "nested");
        row("/q", "<entry/>", "Atom entry");
        row("/q", AdminClient::entry("Relay", ""), "RelayDescription");
        row("/q", AdminClient::entry("Subscription", ""), "describes a subscription");
        row("/q", queue("<LockDuration>P25D</LockDuration>"), "lockDuration must be from 5 s to 5 min");
        row("/q", queue("<MaxDeliveryCount>many</MaxDeliveryCount>"), "'many' is not a whole number");
        row("/q", queue("<Status>Creating</Status>"), "Active, Disabled");
        row("/q", queue("<ForwardTo>sb://localhost/nowhere</ForwardTo>"), "nowhere");
        row("/q", queue("<AuthorizationRules>" + policy("p", {"Manage"}, "k") + "</AuthorizationRules>"),
            "Send and Listen");
        row("/q", queue("<AuthorizationRules>" + policy("p", {"Own"}, "k") + "</AuthorizationRules>"), "'Own'");
        row("/a%20b%01", queue(""), "not a valid name");
        row("/q/$deadletterqueue", queue(""), "not the name of a queue");
    }

    void badRequestsNameTheCauseAndChangeNothing()
    {
        QFETCH(QByteArray, path);
        QFETCH(QByteArray, body);
        QFETCH(QByteArray, cause);
        const auto response = m_admin->request("PUT", path, body);
        QCOMPARE(response.status, 400);
        QVERIFY2(atom::parseXml(response.body).textOf(u"Detail")->contains(cause), response.body.constData());
        QCOMPARE(m_admin->titlesAt("/$Resources/queues"), QStringList());
    }

    void anUpdateCannotChangeWhatIsFixed()
    {
        m_admin->create("Queue", "/q");
        QCOMPARE(m_admin->update("Queue", "/q", "<RequiresSession>true</RequiresSession>").status, 400);
        QCOMPARE(m_admin->update("Topic", "/q", "").status, 400);
        QCOMPARE(m_admin->valueAt("/q", u"RequiresSession"), "false");
    }

    void anUpdateLeavesAloneWhatAzureDoesNotKnow()
    {
        const EntityDescription topic{
            .kind = EntityKind::Topic,
            .address = {"t"},
            .settings = {.unmatchedMessages = UnmatchedPolicy::Reject, .maxMessageSizeInKilobytes = 1024},
            .ruleTests = {{"sample"}}};
        const EntityDescription subscription{
            .kind = EntityKind::Subscription, .address = {"t", "s"}, .rules = {{"eu", SqlExpression{"region = 'EU'"}}}};
        m_broker->create(topic);
        m_broker->create(subscription);

        QVERIFY(!m_admin->get("/t").body.contains("Unmatched"));
        QCOMPARE(
            m_admin->update("Topic", "/t?api-version=2017-04", "<UnmatchedMessages>Drop</UnmatchedMessages>").status,
            200);
        QCOMPARE(m_admin->update("Subscription", "/t/subscriptions/s", "").status, 200);
        QVERIFY(m_broker->info("t").description == topic);
        QVERIFY(m_broker->info("t/subscriptions/s").description == subscription);
    }

    void puttingBackWhatWasReadChangesNothing()
    {
        m_broker->create({.address = {"target"}});
        EntityDescription queue{
            .address = {"q"},
            .settings = {.forwardTo = "target", .maxSizeInMegabytes = 3072, .enablePartitioning = true},
            .accessPolicies = {{"p", Right::Send, randomKey(), randomKey()}}};
        m_broker->create(queue);
        QCOMPARE(m_admin->valueAt("/q", u"MaxSizeInMegabytes"), "49152");
        QCOMPARE(m_admin->valueAt("/q", u"ForwardTo"), "sb://" + m_admin->defaultHeaders["Host"] + "/target");

        QCOMPARE(m_admin->edit("/q", "<MaxDeliveryCount>10", "<MaxDeliveryCount>3").status, 200);
        queue.settings.maxDeliveryCount = 3;
        QVERIFY(m_broker->info("q").description == queue);
    }

    void listsComeInPagesInNameOrder()
    {
        for (int i = 0; i < 103; ++i) {
            m_broker->create({.address = {QString("q%1").arg(1102 - i)}});
        }
        m_admin->create("Topic", "/t");
        for (const char* name : {"c", "A", "b"}) {
            m_admin->create("Subscription", "/t/subscriptions/" + QByteArray(name));
        }
        QCOMPARE(m_admin->titlesAt("/$Resources/Queues").size(), 100);
        QCOMPARE(m_admin->titlesAt("/$Resources/queues?$skip=100&$top=100"), QStringList({"q1100", "q1101", "q1102"}));
        QCOMPARE(m_admin->titlesAt("/$Resources/queues?$skip=9223372036854775807&$top=9223372036854775807"),
                 QStringList());
        QCOMPARE(m_admin->titlesAt("/$Resources/queues?$top=0"), QStringList());
        QCOMPARE(m_admin->titlesAt("/$Resources/topics"), QStringList{"t"});
        QCOMPARE(m_admin->titlesAt("/t/Subscriptions/?%24skip=1&%24top=1"), QStringList{"b"});

        const auto refusal = m_admin->get("/$Resources/queues?$skip=-1");
        QCOMPARE(refusal.status, 400);
        QVERIFY(refusal.body.contains("Parameter 'skip' should be non-negative integer."));
    }

    void countsAreLive()
    {
        m_admin->create("Queue", "/q", "<MaxDeliveryCount>1</MaxDeliveryCount>");
        m_admin->request("POST", "/q/messages", "dead");
        m_admin->request("PUT", QUrl(m_admin->request("POST", "/q/messages/head").header("Location")).path().toUtf8());
        m_admin->request("POST", "/q/messages", "active");
        m_admin->request("POST", "/q/messages", "later",
                         {{"BrokerProperties", R"({"ScheduledEnqueueTimeUtc":"2999-01-01T00:00:00Z"})"}});

        QCOMPARE(m_admin->valueAt("/q", u"MessageCount"), "3");
        QVERIFY(m_admin->valueAt("/q", u"SizeInBytes").toInt() > 0);
        QVERIFY(m_admin->get("/q").body.contains(
            R"(<CountDetails xmlns:d2p1="http://schemas.microsoft.com/netservices/2011/06/servicebus">)"
            "<d2p1:ActiveMessageCount>1</d2p1:ActiveMessageCount><d2p1:DeadLetterMessageCount>1</"
            "d2p1:DeadLetterMessageCount>"
            "<d2p1:ScheduledMessageCount>1</d2p1:ScheduledMessageCount>"));
    }

    void aPolicyGetsTheKeysThatItLacks()
    {
        m_admin->create("Queue", "/q", "<AuthorizationRules>" + policy("p", {"Send"}, "") + "</AuthorizationRules>");
        const AccessPolicy made = m_broker->info("q").description.accessPolicies.at(0);
        QCOMPARE(made.primaryKey.size() + made.secondaryKey.size(), 88);
        QVERIFY(m_admin->get("/q").body.contains("<SecondaryKey>" + made.secondaryKey.toUtf8()));
    }

    void administrationNeedsManageOnTheEntity()
    {
        const QByteArray policies =
            policy("boss", {"Manage", "Send", "Listen"}, "k1") + policy("user", {"Send", "Listen"}, "k2");
        m_admin->create("Topic", "/t", "<AuthorizationRules>" + policies + "</AuthorizationRules>");
        m_admin->create("Queue", "/t/other");

        m_admin->defaultHeaders["Authorization"] = test::sasToken("k2", "", "user");
        QCOMPARE(m_admin->get("/t").status, 401);
        QCOMPARE(m_admin->create("Subscription", "/t/subscriptions/s").status, 401);
        QCOMPARE(m_admin->request("DELETE", "/t").status, 401);

        m_admin->defaultHeaders["Authorization"] = test::sasToken("k1", "", "boss");
        QCOMPARE(m_admin->create("Subscription", "/t/subscriptions/s").status, 201);
        QCOMPARE(m_admin->titlesAt("/t/subscriptions/s/rules"), QStringList{"$Default"});
        for (const char* path : {"/t/other", "/$Resources/topics", "/$namespaceinfo"}) {
            QCOMPARE(m_admin->get(path).status, 401);
        }

        QCOMPARE(m_admin->update("Topic", "/t", "<AuthorizationRules/>").status, 200);
        QCOMPARE(m_admin->get("/t").status, 401);
    }

    void aTokenForOneSubscriptionReachesNoOther()
    {
        m_admin->create("Topic", "/t");
        m_admin->defaultHeaders["Authorization"] = test::sasToken("SAS_KEY_VALUE", "t/subscriptions/mine");
        QCOMPARE(m_admin->create("Subscription", "/t/subscriptions/mine").status, 201);
        QCOMPARE(m_admin->create("Subscription", "/t/subscriptions/yours").status, 401);
        QCOMPARE(m_admin->get("/t").status, 401);
    }
};

BUSBAR_TEST(AdminTest);

} // namespace busbar::http

#include "admin_test.moc"
