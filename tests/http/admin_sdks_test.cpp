#include "admin_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>
#include <QUrlQuery>

namespace busbar::http {

using namespace std::chrono_literals;
using test::AdminClient;

/// What the administration clients of the Python, Java, Go and JavaScript SDKs send and demand. The first three insist
/// on TLS.
class AdminSdksTest : public QObject {
    Q_OBJECT

    test::RunningBroker m_broker;
    AdminClient m_admin{m_broker.port(), m_broker.certificatePath()};
    QByteArray m_site = "https://" + m_admin.defaultHeaders["Host"];
    QStringList m_topics{"t1", "t2", "t3", "t4", "t5"};

    static QByteArray tokenFor(const QString& url)
    {
        return SasToken::sign(url, rootPolicyName.toString(), emulatorKey.toString(), wallTime() + 1h)
            .toString()
            .toUtf8();
    }

    static std::vector<atom::Element> linksIn(const atom::Element& feed)
    {
        std::vector<atom::Element> links = feed.children;
        std::erase_if(links, [](const atom::Element& child) { return child.name != "link"; });
        return links;
    }

    EntitySettings settingsAt(const QString& entity) { return m_broker.info(entity).description.settings; }

private slots:
    void initTestCase()
    {
        for (const QString& name : m_topics) {
            m_broker.create({.kind = EntityKind::Topic, .address = {name}});
        }
    }

    void pythonPrefixesEverythingAndSendsReadOnlyElementsBack()
    {
        m_admin.create("Queue", "/py/in");
        const QByteArray body =
            "<?xml version='1.0' encoding='utf-8'?>"
            "<ns0:entry xmlns:ns0='http://www.w3.org/2005/Atom' "
            "xmlns:ns2='http://schemas.microsoft.com/netservices/2011/06/servicebus'"
            " xmlns:ns1='http://schemas.microsoft.com/netservices/2010/10/servicebus/connect'><ns0:content "
            "type='application/xml'>"
            "<ns1:QueueDescription><ns1:LockDuration>PT13S</ns1:LockDuration>"
            "<ns1:DefaultMessageTimeToLive>P10675199DT2H48M5.477539S</ns1:DefaultMessageTimeToLive>"
            "<ns1:MessageCount>9</ns1:MessageCount><ns1:AuthorizationRules "
            "/><ns1:CreatedAt>2001-01-01T00:00:00.000Z</ns1:CreatedAt>"
            "<ns1:CountDetails><ns2:ActiveMessageCount>9</ns2:ActiveMessageCount></ns1:CountDetails>"
            "<ns1:ForwardTo>sb://localhost:5671/t1</ns1:ForwardTo></ns1:QueueDescription></ns0:content></ns0:entry>";
        const QByteArray token = tokenFor("sb://localhost:5671");
        const auto response = m_admin.request("PUT", "/py%2Fin?api-version=2024-05", body,
                                              {{"If-Match", "*"},
                                               {"Content-Type", "application/xml"},
                                               {"Authorization", token},
                                               {"ServiceBusSupplementaryAuthorization", token}});
        QCOMPARE(response.status, 200);
        QVERIFY(settingsAt("py/in") == EntitySettings({.lockDuration = 13s, .forwardTo = "sb://localhost:5671/t1"}));
        QCOMPARE(m_admin.valueAt("/py/in", u"MessageCount"), "0");
        QVERIFY(!m_admin.valueAt("/py/in", u"CreatedAt").startsWith("2001"));
    }

    void pythonSendsADurationUnderXmlSchema()
    {
        m_admin.create("Subscription", "/t1/subscriptions/py");
        const auto response = m_admin.create("Rule", "/t1/subscriptions/py/rules/r",
                                             "<Filter i:type='CorrelationFilter'><Properties><KeyValueOfstringanyType>"
                                             "<Key>wait</Key><Value xmlns:d6p1='http://www.w3.org/2001/XMLSchema' "
                                             "i:type='d6p1:duration'>P1DT2H3M</Value>"
                                             "</KeyValueOfstringanyType></Properties></Filter>");
        QVERIFY(response.body.contains("xmlns:d6p1=\"http://schemas.microsoft.com/2003/10/Serialization/\">P1DT2H3M<"));
    }

    void pythonAndJavaFollowTheSecondLink()
    {
        QStringList names;
        QByteArray target = "/$Resources/topics?$skip=0&$top=2&api-version=2021-05";
        while (true) {
            const atom::Element feed = atom::parseXml(m_admin.get(target).body);
            names += AdminClient::titlesIn(feed);
            const std::vector<atom::Element> links = linksIn(feed);
            if (links.size() != 2) {
                break;
            }
            QCOMPARE(links[1].attribute(u"rel"), "next");
            QVERIFY(links[1].attribute(u"href").startsWith(m_site));
            const QUrlQuery next(QUrl::fromPercentEncoding(links[1].attribute(u"href").section('?', 1).toUtf8()));
            QCOMPARE(next.queryItemValue("$top"), "2");
            QCOMPARE(next.queryItemValue("api-version"), "2021-05");
            target = "/$Resources/topics?" + next.toString().toUtf8();
        }
        QCOMPARE(names, m_topics);
    }

    void javaInventsPrefixesRoundsNeverAndLeavesThePortOut()
    {
        const QByteArray body =
            "<?xml version='1.0' encoding='UTF-8'?><entry xmlns='http://www.w3.org/2005/Atom'>"
            "<content type='application/xml'><wstxns1:SubscriptionDescription"
            " xmlns:wstxns1='http://schemas.microsoft.com/netservices/2010/10/servicebus/connect'>"
            "<wstxns1:DefaultMessageTimeToLive>P10675199DT2H48M5.477S</wstxns1:DefaultMessageTimeToLive>"
            "<wstxns1:DefaultRuleDescription><wstxns1:Filter xmlns:wstxns2='http://www.w3.org/2001/XMLSchema-instance'"
            " wstxns2:type='CorrelationFilter'><wstxns1:Label>a</wstxns1:Label><wstxns1:To/><wstxns1:Properties/></"
            "wstxns1:Filter>"
            "<wstxns1:Name>first</wstxns1:Name></wstxns1:DefaultRuleDescription>"
            "<wstxns1:ForwardTo>https://localhost/t2</wstxns1:ForwardTo>"
            "<wstxns1:AutoDeleteOnIdle>PT256204778H48M5.477S</wstxns1:AutoDeleteOnIdle>"
            "</wstxns1:SubscriptionDescription></content></entry>";
        const auto response =
            m_admin.request("PUT", "/t1/subscriptions/java?api-version=2021-05", body,
                            {{"Host", "localhost"}, {"Authorization", tokenFor("https://localhost/")}});
        QCOMPARE(response.status, 201);
        QCOMPARE(atom::parseXml(response.body).textOf(u"title"), "java");

        const EntityDescription made = m_broker.info("t1/subscriptions/java").description;
        QVERIFY(made.settings == EntitySettings({.forwardTo = "https://localhost/t2"}));
        QVERIFY((made.rules == std::vector<Rule>{{"first", CorrelationFilter{{.subject = "a"}}}}));
    }

    void goSignsTheWholeUrlAndPagesUntilNothingComes()
    {
        QStringList names;
        for (int page = 0; page < 4; ++page) {
            const QByteArray skip = page == 0 ? "" : "&%24skip=" + QByteArray::number(names.size());
            const QByteArray target = "/$Resources/Topics?%3F=&%24top=2&api-version=2024-05" + skip;
            const auto response = m_admin.get(target, {{"Authorization", tokenFor((m_site + target).toLower())}});
            QCOMPARE(response.status, 200);
            names += AdminClient::titlesIn(atom::parseXml(response.body));
        }
        QCOMPARE(names, m_topics);
    }

    void goPassesAForwardAsGivenAndNeedsCountDetails()
    {
        QCOMPARE(m_admin.create("Queue", "/go", "<LockDuration>PT1M30S</LockDuration><ForwardTo>t3</ForwardTo>").status,
                 201);
        QCOMPARE(settingsAt("go").forwardTo, "t3");
        m_admin.create("Subscription", "/t1/Subscriptions/go");
        for (const char* path : {"/go", "/t1", "/t1/Subscriptions/go", "/$Resources/Queues", "/t1/Subscriptions"}) {
            QVERIFY(m_admin.get(path).body.contains("<d2p1:ActiveMessageCount>"));
        }
    }

    void goTellsAbsenceByATitleAndTheKindByTheElement()
    {
        const auto missing = m_admin.get("/none");
        QCOMPARE(missing.status, 200);
        QCOMPARE(atom::parseXml(missing.body).textOf(u"title"), "Publicly Listed Services");
        QCOMPARE(atom::contentOf(atom::parseXml(m_admin.get("/t1").body)).name, "TopicDescription");
    }

    void javaScriptReadsNamesFromTheIdAndTypesLiterally()
    {
        m_admin.create("Subscription", "/t1/Subscriptions/js");
        m_admin.create("Rule", "/t1/Subscriptions/js/Rules/r",
                       "<Filter xmlns:p4='http://www.w3.org/2001/XMLSchema-instance'"
                       " p4:type='SqlFilter'><SqlExpression>a = "
                       "@a</SqlExpression><Parameters><KeyValueOfstringanyType><Key>@a</Key>"
                       "<Value p4:type='l28:double' "
                       "xmlns:l28='http://www.w3.org/2001/XMLSchema'>2</Value></KeyValueOfstringanyType></Parameters>"
                       "</Filter><Action/>");
        const QByteArray feed = m_admin.get("/t1/Subscriptions/js/Rules/?api-version=2021-05").body;
        QVERIFY(feed.contains("<id>" + m_site + "/t1/Subscriptions/js/Rules/r?api-version=2021-05</id>"));
        QVERIFY(feed.contains(R"(<Value i:type="d6p1:double" )"));
        QCOMPARE(feed.count(R"(<Action i:type="EmptyRuleAction"/>)"), 2);
    }
};

BUSBAR_TEST(AdminSdksTest);

} // namespace busbar::http

#include "admin_sdks_test.moc"
