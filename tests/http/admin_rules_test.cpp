#include "admin_client.h"
#include "atom/rule_description.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::http {

using namespace std::chrono_literals;
using test::AdminClient;

class AdminRulesTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<AdminClient> m_admin;
    QByteArray m_rules = "/t/Subscriptions/s/Rules/";

    static QByteArray sqlFilter(const QByteArray& text, const QByteArray& rest = {})
    {
        return R"(<Filter i:type="SqlFilter"><SqlExpression>)" + text + "</SqlExpression>" + rest + "</Filter>";
    }

    int copiesOf(const QByteArray& region)
    {
        m_admin->request("POST", "/t/messages", "x", {{"region", region}});
        int copies = 0;
        while (m_admin->request("DELETE", "/t/subscriptions/s/messages/head?timeout=0").status == 200) {
            ++copies;
        }
        return copies;
    }

private slots:
    void init()
    {
        m_broker.emplace();
        m_admin.emplace(m_broker->port());
        m_admin->create("Topic", "/t");
        m_admin->create("Subscription", "/t/subscriptions/s");
    }

    void everyChangeOfRulesChangesTheRouting()
    {
        QCOMPARE(m_admin->create("Rule", m_rules + "eu", sqlFilter("region = 'EU'")).status, 201);
        QCOMPARE(m_admin->create("Rule", m_rules + "EU", sqlFilter("1=0")).status, 409);
        QCOMPARE(copiesOf("US"), 1);

        QCOMPARE(m_admin->request("DELETE", m_rules + "%24Default").status, 200);
        QCOMPARE(copiesOf("US"), 0);
        QCOMPARE(copiesOf("EU"), 1);

        QCOMPARE(m_admin->edit(m_rules + "eu", "'EU'", "'US'").status, 200);
        QCOMPARE(copiesOf("US"), 1);
        QCOMPARE(copiesOf("EU"), 0);
    }

    void aRuleGivenAtCreationReplacesTheDefault()
    {
        const QByteArray rule =
            "<DefaultRuleDescription>" + sqlFilter("a = 1") + "<Name>first</Name></DefaultRuleDescription>";
        QCOMPARE(m_admin->create("Subscription", "/t/subscriptions/other", rule).status, 201);
        QCOMPARE(m_admin->titlesAt("/t/subscriptions/other/rules"), QStringList{"first"});
    }

    void rulesComeInPagesInNameOrder()
    {
        for (const char* name : {"subscriptions", "B", "a"}) {
            QCOMPARE(m_admin->create("Rule", m_rules + name).status, 201);
        }
        QCOMPARE(m_admin->titlesAt(m_rules), QStringList({"$Default", "a", "B", "subscriptions"}));
        QCOMPARE(m_admin->titlesAt(m_rules + "?$skip=1&$top=2"), QStringList({"a", "B"}));
    }

    void whatIsMissingIsNotFound()
    {
        QCOMPARE(m_admin->get(m_rules + "none").status, 404);
        QCOMPARE(m_admin->update("Rule", m_rules + "none", "").status, 404);
        QCOMPARE(m_admin->request("DELETE", m_rules + "none").status, 404);
        QCOMPARE(m_admin->get("/t/subscriptions/none/rules").status, 404);
        QCOMPARE(m_admin->create("Rule", "/t/subscriptions/none/rules/r").status, 404);
        QCOMPARE(m_admin->create("Subscription", "/none/subscriptions/s").status, 404);
    }

    void aBadRuleChangesNothing()
    {
        const QByteArray badValue = R"(<Parameters><KeyValueOfstringanyType><Key>@a</Key>)"
                                    R"(<Value i:type="int">x</Value></KeyValueOfstringanyType></Parameters>)";
        for (const QByteArray& rule :
             {sqlFilter("a = * 2"), sqlFilter(""), sqlFilter("a = @a", badValue),
              QByteArray(R"(<Filter i:type="RegexFilter"/>)"),
              QByteArray(R"(<Action i:type="SqlRuleAction"><SqlExpression>DROP a</SqlExpression></Action>)")}) {
            QCOMPARE(m_admin->create("Rule", m_rules + "bad", rule).status, 400);
            QCOMPARE(m_admin->update("Rule", m_rules + "$Default", rule).status, 400);
        }
        QVERIFY(m_broker->info("t/subscriptions/s").description.rules == std::vector{Rule::matchAll()});
    }

    void newerClientsGetTheFilterCounts()
    {
        m_admin->create("Rule", m_rules + "c", R"(<Filter i:type="CorrelationFilter"><Label>a</Label></Filter>)");
        m_admin->create("Subscription", "/t/subscriptions/other");
        QCOMPARE(m_admin->valueAt("/t?api-version=2024-05", u"SqlFilterCount"), "2");
        QCOMPARE(m_admin->valueAt("/t?api-version=2024-05", u"CorrelationFilterCount"), "1");
        QCOMPARE(m_admin->valueAt("/t?api-version=2021-05", u"SqlFilterCount"), "(absent)");
    }

    void fieldsAndTypesSurviveTheXml()
    {
        Message pattern{.properties = {{"text", QString(" a\r\n<&> ")},
                                       {"empty", QString()},
                                       {"flag", true},
                                       {"long", qint64{1} << 40},
                                       {"int", qint32{-2}},
                                       {"short", qint16{3}},
                                       {"byte", quint8{200}},
                                       {"double", 0.1},
                                       {"money", Decimal::fromText("1.50")},
                                       {"id", QUuid::createUuid()},
                                       {"time", parseTime("2020-07-05T11:12:13.5Z")},
                                       {"span", Ticks(-26h)},
                                       {"nothing", Null()}}};
        for (const TextField& field : correlationFields) {
            pattern.*field.member = field.key;
        }
        const Rule rule{"r", CorrelationFilter{pattern}, SqlExpression{"SET a = @p", {{"@p", qint32{1}}}}};
        QVERIFY(atom::readRule(atom::parseXml(atom::printXml(atom::ruleDescription(rule)))) == rule);
    }
};

BUSBAR_TEST(AdminRulesTest);

} // namespace busbar::http

#include "admin_rules_test.moc"
