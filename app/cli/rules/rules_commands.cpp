#include "cli/rules/rules_commands.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/topology/topology_file.h"
#include "rules/catch_all.h"

#include <map>

namespace busbar::cli {
namespace {

ExitStatus runRulesCatchAll(const Arguments& arguments)
{
    const rules::CatchAll catchAll =
        rules::generateCatchAll(oneTopicOf(arguments).rules, arguments.text("--subscription"));
    if (!catchAll.filter) {
        throw Error(ErrorKind::NotAllowed, catchAll.obstacle).within("No catch-all fits");
    }
    if (arguments.has("--json")) {
        printJsonLine(toJson(Rule{"catch-all", *catchAll.filter}));
        return ExitStatus::Success;
    }
    printLine(catchAll.filter->text);
    for (const Property& parameter : catchAll.filter->parameters) {
        printNote(QString("%1 is the %2 %3").arg(parameter.name, typeName(parameter.value), toText(parameter.value)));
    }
    return ExitStatus::Success;
}

} // namespace

std::vector<Option> withTopicOptions(const std::vector<Option>& options, Option::Use file)
{
    std::vector<Option> all{
        {"FILE", {}, "A topology file in any format; - is standard input", file},
        {"--topic", "NAME", "Only this topic of the file"},
        {"--json", {}, "Print JSON, one object a line"},
    };
    all.insert(all.end(), options.begin(), options.end());
    return withTopologyFileOptions(std::move(all));
}

std::vector<TopicInFile> topicsOf(const Arguments& arguments, topology::RuleCheck check)
{
    const topology::Import import = readTopologyFile(arguments.text("FILE"), arguments, check);
    std::map<QString, std::vector<const EntityDescription*>> subscriptions;
    for (const EntityDescription& entity : import.topology.entities) {
        if (entity.kind == EntityKind::Subscription) {
            subscriptions[entity.address.topic().key()].push_back(&entity);
        }
    }
    std::vector<TopicInFile> topics;
    for (const EntityDescription& entity : import.topology.entities) {
        if (entity.kind == EntityKind::Topic &&
            (!arguments.has("--topic") || entity.address == Address::parse(arguments.text("--topic")))) {
            topics.push_back({{entity, subscriptions[entity.address.key()]}, entity.ruleTests});
        }
    }
    if (topics.empty() && arguments.has("--topic")) {
        throw Error(ErrorKind::EntityNotFound,
                    QString("%1 has no topic '%2'.").arg(arguments.text("FILE"), arguments.text("--topic")));
    }
    return topics;
}

TopicInFile oneTopicOf(const Arguments& arguments)
{
    std::vector<TopicInFile> topics = topicsOf(arguments);
    if (topics.empty()) {
        throw Error(ErrorKind::EntityNotFound, arguments.text("FILE") + " has no topic.");
    }
    if (topics.size() > 1) {
        throw UsageError(QString("%1 has %2. Choose one with --topic.")
                             .arg(arguments.text("FILE"), counted(std::ssize(topics), "topic")));
    }
    return std::move(topics.front());
}

Command rulesCatchAllCommand()
{
    return {
        .name = "catch-all",
        .summary = "Print the filter that takes what no other subscription does",
        .examples = {"busbar rules catch-all topology.json --topic orders --subscription unrouted"},
        .options =
            withTopicOptions({{"--subscription", "NAME", "The subscription it is for, whose rules do not count"}}),
        .run = runRulesCatchAll,
    };
}

Command rulesCommand()
{
    return {
        .name = "rules",
        .summary = "Check, test and explain subscription rules, with no broker",
        .examples = {"busbar rules lint topology.json", "busbar rules explain --filter \"total > 100\" -p total=250"},
        .subcommands = {rulesLintCommand(), rulesTestCommand(), rulesExplainCommand(), rulesCatchAllCommand()},
    };
}

} // namespace busbar::cli
