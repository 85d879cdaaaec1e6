#include "model/settings.h"
#include "support/answer.h"
#include "support/registry.h"
#include "topology/files.h"

#include <QTemporaryFile>
#include <QTest>

#include <rapidcheck.h>

using namespace busbar;
using namespace std::chrono_literals;

namespace {

QString anyText()
{
    const std::vector<QString> pieces{"a", "Z", " ", "\"", "\\", "\n", "//", "é", "😀", ",}", ",]", "/*", "%1"};
    QString text = "x";
    for (const QString& piece : *rc::gen::container<std::vector<QString>>(6, rc::gen::elementOf(pieces))) {
        text += piece;
    }
    return text;
}

Properties anyProperties()
{
    return {{"text", anyText()},
            {"long", qint64(*rc::gen::arbitrary<long long>())},
            {"int", *rc::gen::arbitrary<qint32>()},
            {"whole", double(*rc::gen::arbitrary<qint16>())},
            {"when", Time(Duration(*rc::gen::arbitrary<qint32>()))}};
}

EntityDescription anyEntity(EntityKind kind, const Address& address)
{
    EntityDescription entity{kind, address};
    entity.settings.defaultMessageTimeToLive = Duration(1000 + qint64(*rc::gen::arbitrary<quint32>()));
    entity.settings.userMetadata = anyText();
    entity.settings.status = *rc::gen::element(EntityStatus::Active, EntityStatus::Disabled);
    if (kind == EntityKind::Topic) {
        const Message message{.subject = anyText(), .properties = anyProperties(), .body = Body::fromData("\xFF body")};
        entity.ruleTests = {{anyText(), message, {{"s0", true, message}, {"s1"}}}};
    } else {
        entity.settings.lockDuration = Duration(*rc::gen::inRange(5000, 300'000));
        entity.settings.maxDeliveryCount = *rc::gen::inRange(1, 2000);
        entity.settings.requiresSession = *rc::gen::arbitrary<bool>();
    }
    if (kind == EntityKind::Subscription) {
        const std::vector<Rule> rules{
            Rule::matchAll(),
            {"sql", SqlExpression{"a = @p", {{"@p", anyText()}}}, SqlExpression{"SET b = 1"}},
            {"correlation", CorrelationFilter{{.subject = anyText(), .properties = anyProperties()}}}};
        std::ranges::copy_if(rules, std::back_inserter(entity.rules),
                             [](const Rule&) { return *rc::gen::arbitrary<bool>(); });
    }
    return entity;
}

/// In the order of an export.
Topology anyTopology()
{
    Topology made;
    for (int queue = 0, queues = *rc::gen::inRange(0, 3); queue < queues; ++queue) {
        made.entities.push_back(anyEntity(EntityKind::Queue, {QString("team/Queue%1").arg(queue)}));
    }
    for (const char* topic : {"a", "a.b"}) {
        made.entities.push_back(anyEntity(EntityKind::Topic, {topic}));
        for (int index = 0, count = *rc::gen::inRange(0, 3); index < count; ++index) {
            made.entities.push_back(anyEntity(EntityKind::Subscription, {topic, QString("s%1").arg(index)}));
        }
    }
    return made;
}

} // namespace

class BusbarFormatTest : public QObject {
    Q_OBJECT

private slots:
    void exportThenImportIsTheIdentity()
    {
        QVERIFY(rc::check([] {
            Topology made = anyTopology();
            const QByteArray exported = topology::toBusbarJson(made);
            const topology::Import import = topology::read(exported);
            RC_ASSERT(import.topology == made);
            RC_ASSERT(import.warnings.isEmpty());
            std::ranges::reverse(made.entities);
            RC_ASSERT(topology::toBusbarJson(made) == exported);
        }));
    }

    void anExportHoldsOnlyWhatWasChosenAndNoKeys()
    {
        EntityDescription queue{EntityKind::Queue, {"invoices"}};
        queue.settings.lockDuration = 30s;
        queue.accessPolicies = {{"sender", Right::Send, "first-secret", "second-secret"}};
        Rule everything = Rule::matchAll();
        everything.createdAt = wallTime();
        const Topology exported{{{EntityKind::Topic, {"orders"}},
                                 {EntityKind::Subscription, {"orders", "paused"}},
                                 {EntityKind::Subscription, {"orders", "audit"}, {}, {everything}},
                                 queue}};
        QCOMPARE(topology::toBusbarJson(exported), R"({
  "busbarTopology": 1,
  "queues": [
    {
      "name": "invoices",
      "lockDuration": "30 s"
    }
  ],
  "topics": [
    {
      "name": "orders",
      "subscriptions": [
        {
          "name": "audit"
        },
        {
          "name": "paused",
          "rules": []
        }
      ]
    }
  ]
}
)");
    }

    void numbersAndBooleansMayBeInQuotes()
    {
        const QByteArray file =
            R"({"busbarTopology": 1, "queues": [{"name": "q", "maxDeliveryCount": "3", "requiresSession": "true"}]})";
        QCOMPARE(topology::read(file).topology.entities.at(0).settings,
                 EntitySettings({.maxDeliveryCount = 3, .requiresSession = true}));
    }

    void mistakesAreErrorsThatSayWhere_data()
    {
        const auto file = [](const QByteArray& rest) { return R"({"busbarTopology": 1, )" + rest + "}"; };
        QTest::addColumn<QByteArray>("contents");
        QTest::addColumn<QStringList>("mentions");
        QTest::newRow("newer") << QByteArray(R"({"busbarTopology": 2, "flows": []})") << QStringList{"version 2"};
        QTest::newRow("other JSON") << QByteArray(R"({"queues": []})") << QStringList{"busbarTopology", "UserConfig"};
        QTest::newRow("empty") << QByteArray("\n") << QStringList{"empty"};
        QTest::newRow("a list") << QByteArray("[1]") << QStringList{"busbarTopology"};
        QTest::newRow("XML") << QByteArray("<html/>") << QStringList{"<html>", "<Entities>"};
        QTest::newRow("cut short") << QByteArray("{\n\"busbarTopology\": 1,") << QStringList{"line 2"};
        QTest::newRow("misspelt list") << file(R"("queue": [])") << QStringList{"'queue'"};
        QTest::newRow("bare name") << file(R"("queues": ["q"])") << QStringList{"queue 1"};
        QTest::newRow("misspelt setting") << file(R"("queues": [{"name": "q", "forward": "x"}])")
                                          << QStringList{"queue 'q'", "'forward'", "forwardTo"};
        QTest::newRow("out of range") << file(R"("queues": [{"name": "q", "lockDuration": "1 h"}])")
                                      << QStringList{"queue 'q'", "5 min"};
        QTest::newRow("bad name") << file(R"("queues": [{"name": "a b?"}])") << QStringList{"a b?"};
        QTest::newRow("rules of a queue")
            << file(R"("queues": [{"name": "q", "rules": []}])") << QStringList{"'rules'"};
        QTest::newRow("rule without a filter")
            << file(R"("topics": [{"name": "t", "subscriptions": [{"name": "s", "rules": [{"name": "r"}]}]}])")
            << QStringList{"topic 't': subscription 's': rule 'r'"};
    }

    void mistakesAreErrorsThatSayWhere()
    {
        QFETCH(const QByteArray, contents);
        QFETCH(const QStringList, mentions);
        QTemporaryFile file;
        QVERIFY(file.open());
        file.write(contents);
        file.close();
        const Error error = test::errorThrownBy([&] { topology::readFile(file.fileName()); });
        QVERIFY2(error.message().startsWith(file.fileName() + ": "), error.what());
        for (const QString& words : mentions) {
            QVERIFY2(error.message().contains(words), error.what());
        }
    }
};

BUSBAR_TEST(BusbarFormatTest);

#include "busbar_format_test.moc"
