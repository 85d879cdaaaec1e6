#include "cli/console.h"
#include "cli/messages/message_options.h"
#include "cli/rules/rules_commands.h"
#include "rules/explain.h"

#include <algorithm>
#include <numeric>

namespace busbar::cli {
namespace {

/// The message of `--test` or `--message`, with what the other options add.
Message messageToExplain(const Arguments& arguments, const std::vector<RuleTest>& tests)
{
    Message message;
    if (arguments.has("--test")) {
        const auto test = std::ranges::find(tests, arguments.text("--test"), &RuleTest::name);
        if (test == tests.end()) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("There is no rule test '%1'.").arg(arguments.text("--test")));
        }
        message = test->message;
    } else if (const std::optional<QString> path = arguments.read("--message", someText)) {
        message = messageInFile(*path);
    }
    return messageFieldsOf(arguments, message);
}

void printVerdictLine(rules::Verdict verdict, const QString& word, int depth, const QString& text,
                      const QString& reason)
{
    const QString indent(2 * depth, u' ');
    printLine("  " + (verdict == rules::Verdict::True ? word : verdictName(verdict)).leftJustified(9) + indent + text);
    if (!reason.isEmpty()) {
        printLine(QString(13, u' ') + indent + reason);
    }
}

void printRuleExplanation(const rules::RuleExplanation& explanation)
{
    for (const rules::Clause& clause : explanation.clauses) {
        printVerdictLine(clause.verdict, "true", clause.depth,
                         isLogical(clause.kind) ? symbolOf(clause.kind) : clause.text, clause.reason);
    }
    for (const rules::Step& step : explanation.steps) {
        printVerdictLine(step.verdict, "ran", 0, step.text, step.reason);
    }
}

Json ruleExplanationToJson(const rules::RuleExplanation& explanation)
{
    const auto entryOf = [](const auto& part) {
        return Json{{"text", toJson(part.text)},
                    {"verdict", toJson(verdictName(part.verdict))},
                    {"reason", toJson(part.reason)}};
    };
    Json json{{"verdict", toJson(verdictName(explanation.verdict))},
              {"summary", toJson(explanation.summary)},
              {"clauses", Json::array()}};
    for (const rules::Clause& clause : explanation.clauses) {
        json["clauses"].emplace_back(entryOf(clause))["depth"] = clause.depth;
    }
    for (const rules::Step& step : explanation.steps) {
        json["steps"].push_back(entryOf(step));
    }
    if (explanation.after) {
        json["after"] = toJson(*explanation.after);
    }
    if (explanation.failure) {
        json["failure"] = {{"reason", toJson(explanation.failure->reason)},
                           {"description", toJson(explanation.failure->description)}};
    }
    return json;
}

void explainOneRule(const Arguments& arguments)
{
    Rule rule{"rule", SqlExpression{arguments.has("--filter") ? arguments.text("--filter") : "1=1"}};
    if (arguments.has("--action")) {
        rule.action = {arguments.text("--action")};
    }
    const rules::CompiledRule compiled(rule);
    compiled.requireValid();
    const Message message = messageToExplain(arguments, {});
    const rules::RuleExplanation explanation =
        rules::explain(compiled, message, rules::TopicRules().arrivalOf(message));
    if (arguments.has("--json")) {
        printJsonLine(ruleExplanationToJson(explanation));
    } else {
        printRuleExplanation(explanation);
        printLine(explanation.summary);
    }
}

/// Every subscription, or the one that `--subscription` names.
std::vector<std::size_t> subscriptionsToExplain(const Arguments& arguments, const rules::TopicRules& topic)
{
    if (!arguments.has("--subscription")) {
        std::vector<std::size_t> all(topic.subscriptions().size());
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    const QString name = arguments.text("--subscription");
    if (const std::optional<std::size_t> index = topic.indexOf(name)) {
        return {*index};
    }
    throw Error(ErrorKind::EntityNotFound, QString("The topic '%1' has no subscription '%2'.").arg(topic.name(), name));
}

void explainTopic(const Arguments& arguments)
{
    const auto [topic, tests] = oneTopicOf(arguments);
    const Message message = messageToExplain(arguments, tests);
    const rules::Arrival arrival = topic.arrivalOf(message);
    const rules::TopicExplanation whole = rules::explain(topic, message, arrival);
    Json subscriptions = Json::array();
    for (const std::size_t index : subscriptionsToExplain(arguments, topic)) {
        const rules::SubscriptionRules& subscription = topic.subscriptions()[index];
        Json ruleList = Json::array();
        for (std::size_t rule = 0; rule < subscription.rules.size(); ++rule) {
            const QString& name = subscription.rules[rule]->name();
            const rules::RuleExplanation explanation = rules::explain(topic, {index, rule}, message, arrival);
            if (arguments.has("--json")) {
                ruleList.emplace_back(Json{{"name", toJson(name)}}).update(ruleExplanationToJson(explanation));
            } else {
                printLine(QString("%1, rule %2: %3").arg(subscription.name, name, explanation.summary));
                printRuleExplanation(explanation);
                printLine();
            }
        }
        subscriptions.push_back({{"name", toJson(subscription.name)},
                                 {"delivered", whole.subscriptions[index].delivered},
                                 {"deadLettered", whole.subscriptions[index].deadLettered},
                                 {"rules", ruleList}});
    }
    if (arguments.has("--json")) {
        printJsonLine({{"summary", toJson(whole.summary)},
                       {"unmatched", whole.routing.unmatched},
                       {"subscriptions", subscriptions}});
    } else {
        printLine(whole.summary);
    }
}

ExitStatus runRulesExplain(const Arguments& arguments)
{
    arguments.allowOneOf({"--test", "--message"});
    for (const char* ofFile : {"FILE", "--topic", "--subscription", "--test"}) {
        arguments.allowOneOf({ofFile, "--filter"});
        arguments.allowOneOf({ofFile, "--action"});
    }
    if (arguments.has("FILE")) {
        explainTopic(arguments);
    } else if (arguments.has("--filter") || arguments.has("--action")) {
        explainOneRule(arguments);
    } else {
        throw UsageError("Give a topology FILE, or one rule with --filter or --action.");
    }
    return ExitStatus::Success;
}

} // namespace

Command rulesExplainCommand()
{
    std::vector<Option> options{
        {"--subscription", "NAME", "Show only this subscription's rules"},
        {"--filter", "SQL", "Explain this filter instead of a file's rules"},
        {"--action", "SQL", "Explain this action instead of a file's rules"},
        {"--message", "FILE", "Start from a message in JSON, as peek --json prints it; - is standard input"},
        {"--test", "NAME", "Start from the message of one of the topic's rule tests"},
    };
    std::ranges::move(messageFieldOptions(), std::back_inserter(options));
    return {
        .name = "explain",
        .summary = "Show where a message goes and why, clause by clause",
        .examples = {"busbar rules explain shop.json --topic orders -p region=EU -p total:int64=250",
                     "busbar rules explain --filter \"total > 100\" -p total=250"},
        .options = withTopicOptions(options, Option::Use::Optional),
        .run = runRulesExplain,
    };
}

} // namespace busbar::cli
