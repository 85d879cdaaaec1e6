#include "../rules/generators.h"
#include "mentions.h"
#include "model/json.h"
#include "support/paths.h"
#include "support/registry.h"
#include "topology/export.h"
#include "topology/files.h"
#include "topology/flows.h"

#include <QTest>

#include <rapidcheck.h>

using namespace busbar;
using namespace std::chrono_literals;
using topology::Format;

namespace {

constexpr std::array foreignFormats{Format::Emulator, Format::Arm, Format::Bicep, Format::Terraform};

Topology topologyFrom(const test::RuleTopic& entities)
{
    Topology made{{entities.topic}};
    std::ranges::copy(entities.subscriptions, std::back_inserter(made.entities));
    return made;
}

Topology withRules(const std::vector<Rule>& rules)
{
    return topologyFrom(test::RuleTopic({rules}));
}

Topology reimported(const Topology& original, Format format)
{
    return topology::read(topology::exportAs(original, format).text).topology;
}

QString textOf(const Topology& original, Format format)
{
    return QString::fromUtf8(topology::exportAs(original, format).text);
}

/// Each copy of each message, with its subscription and contents, in any order.
std::string deliveries(const Topology& entities, const std::vector<Message>& messages, bool withDeadLetters)
{
    const auto topic = rules::TopicRules::of(entities.entities.front(), entities.entities);
    QStringList copies;
    for (int number = 0; const Message& message : messages) {
        ++number;
        for (const rules::Copy& copy : topic.route(message, {}).copies) {
            if (!copy.failure || withDeadLetters) {
                copies += QString("%1 %2%3 ")
                              .arg(number)
                              .arg(topic.subscriptions()[copy.subscription].name, copy.failure ? " dead" : "") +
                          (copy.changed ? QString::fromUtf8(printJson(toJson(*copy.changed))) : "");
            }
        }
    }
    copies.sort();
    return copies.join('\n').toStdString();
}

/// With what the formats find hard: no rules, `$Default` alone and among others, parameters and a catch-all.
Topology awkwardTopology(test::Variety variety)
{
    test::RuleTopic entities = test::randomTopic(variety);
    for (EntityDescription& subscription : entities.subscriptions) {
        std::vector<Rule>& rules = subscription.rules;
        switch (*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 12))) {
        case 0:
            rules.clear();
            break;
        case 1:
            rules = {Rule::matchAll()};
            break;
        case 2:
        case 3:
            rules.front() = {"$Default", rules.front().filter};
            break;
        case 4:
        case 5:
            rules.push_back({"it's [odd]", SqlExpression{"[n] > -@low AND @text = [s]",
                                                         {{"@low", qint32(-1)}, {"@text", QString("a")}}}});
            break;
        case 6:
            subscription.settings.status = EntityStatus::Disabled;
            break;
        default:
            break;
        }
    }
    if (variety != test::Variety::Wild && *rc::gen::arbitrary<bool>()) {
        entities.topic.settings.unmatchedMessages = UnmatchedPolicy::CatchAll;
        entities.topic.settings.catchAllSubscription = "s0";
    }
    return topologyFrom(entities);
}

const QString awkwardText = "x' \"y\" \\ ${a} %{b} $${c} [d]\n%1 é";
const char* const inBicep = "label: 'x\\' \"y\" \\\\ \\${a} %{b} $\\${c} [d]\\n%1 é'";
const char* const inTerraform = "label = \"x' \\\"y\\\" \\\\ $${a} %%{b} \\u0024$${c} [d]\\n%1 é\"";

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void exportThenImportRoutesAlike()
    {
        int compared = 0;
        QVERIFY(rc::check([&] {
            const auto variety = *rc::gen::element(test::Variety::Provable, test::Variety::Sound, test::Variety::Wild);
            const Topology original = awkwardTopology(variety);
            const std::vector<Message> messages = test::randomMessages(variety);
            for (const Format format : {Format::Emulator, Format::Arm}) {
                const topology::Export exported = topology::exportAs(original, format);
                const Topology imported = topology::read(exported.text).topology;
                if (!exported.gaps.isEmpty()) {
                    continue;
                }
                // Only a property of the wrong type shows the differences that the notes tell of.
                const QString notes = exported.notes.join('\n');
                const bool failsAlike = variety != test::Variety::Wild ||
                                        !(notes.contains("fails the rule") || notes.contains("FilterEvaluation"));
                RC_ASSERT(deliveries(imported, messages, failsAlike) == deliveries(original, messages, failsAlike));
                ++compared;
            }
        }));
        QVERIFY(compared > 150);
    }

    void textIsEscapedForBicepAndTerraform()
    {
        const Topology original = withRules({{"r", CorrelationFilter{{.subject = awkwardText}}}});
        QCOMPARE(test::unmentioned(textOf(original, Format::Bicep), {inBicep}), "");
        QCOMPARE(test::unmentioned(textOf(original, Format::Terraform), {inTerraform}), "");
    }

    void aTemplateKeepsEverySetting()
    {
        const Topology original{{
            {EntityKind::Queue,
             {"a/b"},
             {.status = EntityStatus::SendDisabled,
              .lockDuration = 5500ms,
              .requiresSession = true,
              .requiresDuplicateDetection = true,
              .forwardDeadLetteredMessagesTo = "t",
              .maxSizeInMegabytes = 10'240,
              .maxMessageSizeInKilobytes = 2048,
              .autoDeleteOnIdle = 48h}},
            {EntityKind::Topic, {"t"}, {.defaultMessageTimeToLive = 90s, .enableBatchedOperations = false}},
            {EntityKind::Subscription, {"t", "s"}, {.maxDeliveryCount = 99, .forwardTo = "a/b"}, {Rule::matchAll()}},
        }};
        QCOMPARE(reimported(original, Format::Arm), original);
        QCOMPARE(test::unmentioned(textOf(original, Format::Bicep),
                                   {"'Premium'", "name: 'a~b'", "dependsOn: [\n    queue_a_b\n"}),
                 "");
        QCOMPARE(test::unmentioned(textOf(original, Format::Terraform).simplified(),
                                   {"default_message_ttl = \"PT1M30S\"", "batched_operations_enabled = false",
                                    "depends_on = [azurerm_servicebus_topic.topic_t]"}),
                 "");
    }

    void azuresDefaultRuleIsDealtWith()
    {
        const Topology filtered = withRules({test::sqlRule("a = 1")});
        QCOMPARE(reimported(filtered, Format::Arm).entities.at(1).rules.back(),
                 Rule({"$Default", SqlExpression{"1=0"}}));
        QCOMPARE(test::unmentioned(textOf(filtered, Format::Bicep), {"dependsOn: [\n    rule_t_s0_r0\n"}), "");

        const QString everything = textOf(withRules({Rule::matchAll()}), Format::Terraform).simplified();
        QCOMPARE(test::unmentioned(everything, {"auto_delete_subscription_default_rule = true", "name = \"Default\""}),
                 "");
        QVERIFY(!textOf(withRules({Rule::matchAll()}), Format::Emulator).contains("Default\""));
    }

    void whatChangesIsSaid()
    {
        Topology original = withRules({Rule::matchAll()});
        original.entities[0].settings.unmatchedMessages = UnmatchedPolicy::Reject;
        original.entities[0].ruleTests = {{"test"}};
        original.entities[1].settings.forwardTo = "elsewhere";
        original.entities.push_back({EntityKind::Queue, {"a"}, {.maxDeliveryCount = 11, .forwardTo = "b"}});
        original.entities.push_back({EntityKind::Queue, {"b"}, {.forwardTo = "a", .maxSizeInMegabytes = 1500}});
        const auto notes = [&](Format format) { return topology::exportAs(original, format).notes.join('\n'); };
        QCOMPARE(test::unmentioned(notes(Format::Arm), {"topic 't': Only Busbar rejects", "Rule tests", "'elsewhere'",
                                                        "circle", "2048 MB"}),
                 "");
        QCOMPARE(test::unmentioned(notes(Format::Emulator),
                                   {"queue 'a': maxDeliveryCount becomes 10", "and 1 more", "no maxSizeInMegabytes"}),
                 "");
        QCOMPARE(notes(Format::Busbar), "");
    }

    void aRuleThatCannotBeCarriedIsAGapAndNeverMatchAll()
    {
        const Topology original = withRules({test::sqlRule("due < @day", {}, {{"@day", Time()}})});
        for (const Format format : foreignFormats) {
            QCOMPARE(test::unmentioned(topology::exportAs(original, format).gaps.join(' '),
                                       {"rule 'r0'", "@day", "datetime"}),
                     "");
        }
        for (const Format format : {Format::Emulator, Format::Arm}) {
            QCOMPARE(deliveries(reimported(original, format), {Message()}, true), "");
        }
    }

    void noKeyIsExported()
    {
        Topology original{{{EntityKind::Queue, {"q"}, {}, {}, {}, {{"sender", Right::Send, "secret-1", "secret-2"}}}}};
        Flow flow{"call"};
        flow.trigger.entity = "q";
        flow.steps = {FlowStep::of(StepKind::Http)};
        flow.steps[0].url = "https://api.example/run?sig=secret-3";
        flow.steps[0].headers = "Authorization: Bearer secret-4";
        topology::addFlow(original, flow);
        for (const Format format : foreignFormats) {
            QVERIFY(!textOf(original, format).contains("secret"));
            QVERIFY(topology::exportAs(original, format).notes.join(' ').contains("Flows"));
        }
        QVERIFY(!textOf(original, Format::Busbar).contains("secret"));
        QCOMPARE(topology::flowsOf(reimported(original, Format::Busbar)), std::vector{withoutSecrets(flow)});
    }

    void theSchemaFileIsCurrent()
    {
        QVERIFY2(parseJson(test::contentsOf(test::sourceFile("resources/schema/topology.schema.json"))) ==
                     parseJson(topology::jsonSchema()),
                 "Run: busbar topology schema > resources/schema/topology.schema.json");
    }
};

BUSBAR_TEST(ExportTest);

#include "export_test.moc"
