#include "mentions.h"
#include "support/answer.h"
#include "support/registry.h"
#include "topology/files.h"

#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;

namespace {

QByteArray inElements(const QByteArray& path, QByteArray contents)
{
    QList<QByteArray> names = path.split('/');
    while (!names.isEmpty()) {
        const QByteArray name = names.takeLast();
        contents = '<' + name + '>' + contents + "</" + name + '>';
    }
    return contents;
}

QByteArray explorerFile(const QByteArray& contents)
{
    return "<?xml version='1.0' encoding='us-ascii'?>\n<Entities serviceBusNamespace='shop' "
           "xmlns='http://schemas.microsoft.com/servicebusexplorer'>" +
           contents + "</Entities>";
}

QByteArray explorerQueue(const QByteArray& contents)
{
    return explorerFile(inElements("Queues/Queue", "<Path>q</Path>" + contents));
}

QByteArray explorerRules(const QByteArray& rules)
{
    return explorerFile(inElements(
        "Topics/Topic",
        "<Path>t</Path>" + inElements("Subscriptions/Subscription",
                                      "<TopicPath>t</TopicPath><Name>s</Name>" + inElements("Rules", rules))));
}

QByteArray explorerRule(const QByteArray& name, const QByteArray& filter,
                        const QByteArray& action = "<EmptyRuleAction/>")
{
    return inElements("Rule", inElements("Filter", filter) + inElements("Action", action) + inElements("Name", name));
}

} // namespace

class ExplorerFormatTest : public QObject {
    Q_OBJECT

private slots:
    void settingsHaveTheirOlderNamesAndKeysStayBehind()
    {
        const topology::Import import = topology::read(explorerQueue(
            "<LockDuration>00:02:00</LockDuration><DefaultMessageTimeToLive>10675199.02:48:05.4775807"
            "</DefaultMessageTimeToLive><EnableDeadLetteringOnMessageExpiration>True"
            "</EnableDeadLetteringOnMessageExpiration><ForwardTo></ForwardTo><UserMetadata>Malm&#xF6; é</UserMetadata>"
            "<ForwardDeadLetteredMessagesTo>sb://shop.example/dead/all</ForwardDeadLetteredMessagesTo>"
            "<SupportOrdering>True</SupportOrdering><IsReadOnly>False</IsReadOnly>" +
            inElements("AuthorizationRules/SharedAccessAuthorizationRule/PrimaryKey", "live-secret")));
        const EntityDescription expected{EntityKind::Queue,
                                         {"q"},
                                         {.lockDuration = 2min,
                                          .deadLetteringOnMessageExpiration = true,
                                          .forwardDeadLetteredMessagesTo = "dead/all",
                                          .userMetadata = "Malmö é"}};
        QCOMPARE(import.topology.entities, std::vector{expected});
        QCOMPARE(import.namespaceName, "shop");
        QCOMPARE(import.warnings, QStringList{"queue 'q': Its access policies are left out, because they hold keys."});
    }

    void rulesKeepTheirFiltersAndActions()
    {
        const topology::Import import = topology::read(explorerRules(
            explorerRule("sql", inElements("SqlFilter/SqlExpression", "a &lt; 1"),
                         inElements("SqlRuleAction/SqlExpression", "SET b = 2")) +
            explorerRule("match", inElements("CorrelationFilter", "<CorrelationId/><Label>order</Label><Properties>"
                                                                  "<Property>at: 12:30</Property><Property>n: 4"
                                                                  "</Property></Properties>"))));
        const std::vector<Rule> expected{
            {"sql", SqlExpression{"a < 1"}, SqlExpression{"SET b = 2"}},
            {"match",
             CorrelationFilter{{.subject = "order", .properties = {{"at", QString("12:30")}, {"n", QString("4")}}}}}};
        QCOMPARE(import.topology.entities.at(1).rules, expected);
        QCOMPARE(import.warnings.size(), 1);
        QCOMPARE(test::unmentioned(import.warnings.first(), {"rule 'match'", "assumed the text '4'"}), "");
    }

    void noRulesOrALoneEmptyDefaultTakeEverything()
    {
        QCOMPARE(topology::read(explorerRules("")).topology.entities.at(1).rules, std::vector{Rule::matchAll()});
        const topology::Import import = topology::read(explorerRules(explorerRule("$Default", "")));
        QCOMPARE(import.topology.entities.at(1).rules, std::vector{Rule::matchAll()});
        QCOMPARE(import.warnings.size(), 1);
    }

    void whatWouldChangeRoutingIsAnError_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QStringList>("mentions");
        const QByteArray sound = explorerRule("sound", inElements("SqlFilter/SqlExpression", "a = 1"));
        QTest::newRow("true or false") << explorerRules(explorerRule("$Default", "") + sound)
                                       << QStringList{"topic 't': subscription 's': rule '$Default'", "1=0"};
        QTest::newRow("unknown filter") << explorerRules(explorerRule("$Default", "<RegexFilter/>"))
                                        << QStringList{"SqlFilter", "CorrelationFilter"};
        QTest::newRow("lost parameter") << explorerRules(
                                               explorerRule("r", inElements("SqlFilter/SqlExpression", "a = @p")))
                                        << QStringList{"rule 'r'", "@p"};
        QTest::newRow("no value") << explorerRules(
                                         explorerRule("r", inElements("CorrelationFilter/Properties/Property", "a")))
                                  << QStringList{"name: value"};
        QTest::newRow("misspelt rule") << explorerRules("<Rul/>") << QStringList{"<Rul>"};
        QTest::newRow("given twice") << explorerQueue("<ForwardTo>a</ForwardTo><ForwardTo>b</ForwardTo>")
                                     << QStringList{"queue 'q'", "twice"};
        QTest::newRow("cut short") << explorerQueue("").chopped(5) << QStringList{"line 2"};
        QTest::newRow("entities") << QByteArray("<!DOCTYPE a [<!ENTITY b 'c'>]><Entities>&b;</Entities>")
                                  << QStringList{"DTD"};
    }

    void whatWouldChangeRoutingIsAnError()
    {
        QFETCH(const QByteArray, file);
        QFETCH(const QStringList, mentions);
        QCOMPARE(test::unmentioned(test::errorThrownBy([&] { topology::read(file); }).message(), mentions), "");
    }
};

BUSBAR_TEST(ExplorerFormatTest);

#include "explorer_format_test.moc"
