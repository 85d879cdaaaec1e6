#include "case_files.h"
#include "engine/engine.h"
#include "fixtures.h"
#include "store/open.h"
#include "support/answer.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QTest>

using namespace busbar;
using namespace busbar::test;

/// Repeats on the real engine what github.com/gkinsman/AlmostServiceBus recorded on Azure.
class AzureTest : public QObject {
    Q_OBJECT

    static std::vector<Rule> rulesOf(const Json& entry)
    {
        std::vector<Rule> rules;
        for (const Json& json : entry["rules"]) {
            Rule& rule = rules.emplace_back(Rule{QString::fromStdString(json.value("name", ""))});
            if (json.contains("action")) {
                rule.action = {fromJson<QString>(json["action"]), caseProperties(json, "parameters")};
            }
            if (json["filter"].is_object()) {
                rule.filter = CorrelationFilter{caseMessage(json["filter"]["correlation"])};
            } else {
                rule.filter = SqlExpression{fromJson<QString>(json["filter"]),
                                            rule.action ? Properties() : caseProperties(json, "parameters")};
            }
        }
        return rules;
    }

    /// Every recorded message had an id and a short body.
    static Message asRecorded(const Json& json)
    {
        Message message = caseMessage(json);
        message.messageId = message.messageId.value_or("recorded");
        message.body = Body::fromData(QByteArray(100, 'x'));
        return message;
    }

    static std::vector<Message> peekAll(engine::Engine& engine, const Address& source)
    {
        Answer<std::vector<engine::Delivery>> answer;
        engine.peek(source, 0, 100, {}, answer.reply());
        std::vector<Message> messages;
        for (const engine::Delivery& delivery : answer.value()) {
            messages.push_back(delivery.decoded().message);
        }
        return messages;
    }

    static Message deadLetterFor(Message sent, const Json& recorded)
    {
        if (recorded.contains("user")) {
            sent.properties = caseProperties(recorded, "user");
        }
        sent.properties.push_back({"DeadLetterReason", fromJson<QString>(recorded["reason"])});
        sent.properties.push_back({"DeadLetterErrorDescription", fromJson<QString>(recorded["description"])});
        sent.properties.push_back({"DeadLetterSource", QString("FilteringEngine")});
        return sent;
    }

    /// The recording put each filter behind a prefix, and its columns count that.
    static void compareFaultPosition(const Rule& rule, const Json& expected)
    {
        const auto match = QRegularExpression("line=1, column=(\\d+)").match(fromJson<QString>(expected["rejected"]));
        const rules::CompiledRule compiled(rule);
        const rules::Range range =
            compiled.filter().error.value_or(compiled.action().error.value_or(rules::Diagnostic())).range;
        const qsizetype column = match.captured(1).toInt() - expected.value("columnOffset", 0);
        QVERIFY2(!match.hasMatch() || (range.begin <= column && column <= range.end),
                 qPrintable(QString::number(range.begin)));
    }

private slots:
    void holds_data()
    {
        const QString path = referenceFile("azure.jsonl");
        if (path.isEmpty()) {
            QSKIP("azure.jsonl is not at hand.");
        }
        addCaseRows(path);
    }

    void holds()
    {
        const Json entry = fetchCase();
        const Json& expected = entry["expect"];
        RuleTopic entities({rulesOf(entry)});
        EntityDescription& subscription = entities.subscriptions[0];
        subscription.settings.deadLetteringOnFilterEvaluationExceptions = entry.value("deadLetterOnFilterError", true);

        const auto storage = store::openInMemory();
        engine::Clock clock;
        engine::Engine engine(*storage, clock);
        engine.create(entities.topic);
        if (expected.contains("rejected")) {
            QVERIFY_THROWS_EXCEPTION(Error, engine.create(subscription));
            QVERIFY(!engine.find(subscription.address));
            compareFaultPosition(subscription.rules[0], expected);
            return;
        }
        engine.create(subscription);
        const Message sent = asRecorded(entry.value("message", Json::object()));
        engine.send(entities.topic.address, {encode(sent)});

        const std::vector<Message> copies = peekAll(engine, subscription.address);
        QCOMPARE(copies.size(), expected["copies"].size());
        for (std::size_t index = 0; index < copies.size(); ++index) {
            const Json& recorded = expected["copies"][index];
            QCOMPARE(differencesBetween(recorded == "same" ? sent : asRecorded(recorded), copies[index]), "");
            QCOMPARE(copies[index].body.content(), sent.body.content());
        }

        const Json recordedDeadLetters = expected.value("deadLetters", Json::array());
        const std::vector<Message> deadLetters = peekAll(engine, subscription.address.deadLetters());
        QCOMPARE(deadLetters.size(), recordedDeadLetters.size());
        for (std::size_t index = 0; index < deadLetters.size(); ++index) {
            QCOMPARE(differencesBetween(deadLetterFor(sent, recordedDeadLetters[index]), deadLetters[index]), "");
        }
    }
};

BUSBAR_TEST(AzureTest);
#include "azure_test.moc"
