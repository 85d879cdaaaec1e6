#include "atom/entity_description.h"
#include "atom/envelope.h"
#include "atom/responses.h"
#include "atom/rule_description.h"
#include "fuzz/mutations.h"
#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "model/settings.h"
#include "topology/arm/functions.h"
#include "topology/arm/scope.h"
#include "topology/export.h"
#include "topology/files.h"
#include "topology/plan.h"

namespace busbar::fuzz {
namespace {

namespace arm = topology::arm;
using topology::Format;

constexpr const char* armTemplate = R"json({"$schema": "deploymentTemplate.json", // A comment.
"parameters": {"p": {"type": "string", "defaultValue": "a"}, "open": {"$ref": "#/definitions/d"}},
"definitions": {"d": {"type": "int", "allowedValues": [2]}},
"variables": {"v": {"a": [1, "b"]}, "copy": [{"name": "w", "count": 2, "input": "[copyIndex('w')]"}]},
"functions": [{"namespace": "my", "members": {"f": {"parameters": [{"name": "x"}], "output": {"value": "[parameters('x')]"}}}}],
"resources": [
 {"type": "Microsoft.ServiceBus/namespaces/topics", "name": "[concat('n/t', copyIndex())]", "condition": "[true()]",
  "copy": {"name": "c", "count": 2}, "resources": [{"type": "subscriptions", "name": "[parameters('p')]"}]},
 {"type": "Microsoft.Resources/deployments", "name": "m", "properties": {"expressionEvaluationOptions": {"scope": "inner"},
  "template": {"outputs": {"o": {"value": 1}}, "resources": [{"type": "Microsoft.ServiceBus/namespaces/queues", "name": "n/q"}]}}}]})json";

constexpr const char* explorerExport = R"xml(<?xml version="1.0"?><Entities serviceBusNamespace="n">
<Queues><Queue><Path>q</Path><LockDuration>00:00:30</LockDuration></Queue></Queues>
<Topics><Topic><Path>t</Path><Subscriptions><Subscription><Name>s</Name><Rules>
<Rule><Name>a</Name><Filter><SqlFilter><SqlExpression><![CDATA[a < 1]]></SqlExpression></SqlFilter></Filter></Rule>
<Rule><Name>b</Name><Filter><CorrelationFilter><Properties><Property>a: 1</Property></Properties></CorrelationFilter></Filter></Rule>
</Rules></Subscription></Subscriptions></Topic></Topics></Entities>)xml";

Topology sampleTopology()
{
    const Rule sql{"sql", SqlExpression{"a > @p", {{"@p", qint32(1)}}}, SqlExpression{"SET b = 'x'"}};
    const Rule correlation{"correlation",
                           CorrelationFilter{{.subject = "[a]", .properties = {{"k", QString("${v}")}}}}};
    return {{{EntityKind::Queue, {"q"}, {.forwardTo = "t", .userMetadata = "note"}},
             {EntityKind::Topic,
              {"t"},
              {.unmatchedMessages = UnmatchedPolicy::CatchAll, .catchAllSubscription = "rest"},
              {},
              {{"test", Message{.subject = "a"}, {{"s"}}}}},
             {EntityKind::Subscription, {"t", "s"}, {.maxDeliveryCount = 3}, {sql, correlation}},
             {EntityKind::Subscription, {"t", "rest"}}}};
}

void checkExpression(const QByteArray& input)
{
    static const Json document = parseJson(armTemplate);
    accepted([&] {
        arm::Budget budget(20'000);
        arm::Assumptions assumed;
        return arm::Scope(document, {}, budget)
            .evaluate(toJson('[' + QString::fromUtf8(input) + ']'))
            .toJson(budget, assumed);
    });
}

void checkFile(const QByteArray& input)
{
    const auto import = accepted([&] { return topology::read(input); });
    if (!import || import->topology.entities.size() > 20 || hasByteOrderMark(input)) {
        return;
    }
    const Topology& original = import->topology;
    const QByteArray own = topology::toBusbarJson(original);
    require(topology::toBusbarJson(topology::read(own).topology) == own, "A topology survives Busbar's format.");
    require(topology::makePlan(original, original).isEmpty(), "A topology does not differ from itself.");
    for (const Format format : {Format::Emulator, Format::Arm}) {
        const QByteArray text = topology::exportAs(original, format).text;
        require(topology::read(text).topology.entities.size() == original.entities.size(),
                "An export can be imported.");
    }
    topology::exportAs(original, Format::Bicep);
    topology::exportAs(original, Format::Terraform);
}

void checkAtom(const QByteArray& input)
{
    accepted([&] { return atom::readResponse(400, input, "q"); });
    const auto entry = accepted([&] { return atom::readResponse(200, input, "q"); });
    if (!entry || hasByteOrderMark(input)) {
        return;
    }
    const auto reread = [](const atom::Element& element) { return atom::parseXml(atom::printXml(element)); };
    if (const auto info = accepted([&] { return atom::readEntityEntry(*entry, {}); })) {
        require(atom::readEntity(reread(atom::entityDescription(*info, {}))).settings == info->description.settings,
                "Settings survive XML.");
    }
    if (const auto rule = accepted([&] { return atom::readRuleEntry(*entry); })) {
        const atom::Element written = atom::ruleDescription(*rule);
        require(atom::printXml(atom::ruleDescription(atom::readRuleEntry(atom::requestEntry(reread(written))))) ==
                    atom::printXml(written),
                "A rule survives XML.");
    }
}

QByteArrayList atomSeeds()
{
    QByteArrayList seeds{"<Error><Detail>SubCode=40000. No. TrackingId:1</Detail></Error>"};
    for (EntityDescription& entity : sampleTopology().entities) {
        entity.accessPolicies = {{"policy", Right::Send, "key"}};
        seeds << atom::printXml(atom::requestEntry(atom::entityDescription({entity}, {})));
        for (const Rule& rule : entity.rules) {
            seeds << atom::printXml(atom::requestEntry(atom::ruleRequest(rule)));
        }
    }
    for (const Property& property : richMessage().properties) {
        seeds << atom::printXml(
            atom::requestEntry(atom::ruleRequest({"r", CorrelationFilter{{.properties = {property}}}})));
    }
    return seeds;
}

QByteArrayList topologyWords()
{
    QByteArrayList words{"parameters('p')",
                         "variables('v')",
                         "copyIndex(",
                         "lambda('x', ",
                         "lambdaVariables('x')",
                         "if(",
                         "and(",
                         "coalesce(",
                         "reference('m')",
                         "my.f(",
                         "9223372036854775807",
                         "null",
                         "[]",
                         "{}",
                         "\"existing\":true,",
                         "<![CDATA[",
                         "<!DOCTYPE a>",
                         "&#xD;",
                         " i:nil=\"true\"",
                         "\\u0001"};
    for (const auto group :
         {arm::textFunctions(), arm::collectionFunctions(), arm::lambdaFunctions(), arm::standInFunctions()}) {
        for (const arm::Function& function : group) {
            words << QByteArray(function.name) + '(';
        }
    }
    for (const EntityKind kind : {EntityKind::Topic, EntityKind::Subscription}) {
        for (const Setting& setting : settingsOf(kind)) {
            words << setting.key;
        }
    }
    return words;
}

} // namespace

Subject topologySubject()
{
    const QByteArrayList expressions{
        "format('{0}-{1:D3}', parameters('p'), div(mul(add(1, 2), sub(4, mod(5, 3))), parameters('open')))",
        "join(map(range(0, 3), lambda('x', padLeft(lambdaVariables('x'), 2, '0'))), my.f(uniqueString('a')))",
        "if(less(max(variables('w')), int('2')), union(variables('v'), json('{''b'': 1.5}')).a[0], null())",
        "split(replace(substring(resourceId('a/b', 'c'), 1), '/', ','), createArray(',', 'o'))",
        "sort(take(items(createObject('a', 1, 'b', 2)), 2), lambda('x', 'y', not(equals(1, 2))))",
        "reference('m').outputs.o.value"};
    QByteArrayList files{armTemplate, explorerExport};
    for (const Format format : {Format::Busbar, Format::Emulator, Format::Arm}) {
        files << printJson(parseJson(topology::exportAs(sampleTopology(), format).text));
    }
    return {{{checkExpression, expressions}, {checkFile, files, mutateJson}, {checkAtom, atomSeeds()}},
            topologyWords()};
}

} // namespace busbar::fuzz
