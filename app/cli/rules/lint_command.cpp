#include "cli/console.h"
#include "cli/rules/rules_commands.h"
#include "rules/analysis.h"
#include "rules/lint.h"

#include <algorithm>
#include <map>

namespace busbar::cli {
namespace {

/// The text that a finding's range lies in, if it has one.
std::optional<QString> sourceOf(const rules::TopicRules& topic, const rules::Finding& finding)
{
    if (finding.part) {
        for (const auto& rule : topic.subscriptions()[*topic.indexOf(finding.subscription)].rules) {
            if (rule->name() == finding.rule) {
                return rule->source(*finding.part)->text;
            }
        }
    }
    return std::nullopt;
}

void printExcerpt(const QString& source, rules::Range range)
{
    constexpr qsizetype context = 40;
    const qsizetype begin = std::max<qsizetype>(range.begin - context, 0);
    const qsizetype marked = std::clamp<qsizetype>(range.size(), 1, context);
    QString line = source.mid(begin, range.begin - begin + marked + context);
    std::ranges::replace_if(line, [](QChar character) { return character.isSpace(); }, u' ');
    printLine("    " + line);
    printLine("    " + QString(range.begin - begin, u' ') + QString(marked, u'^'));
}

void printFinding(const rules::TopicRules& topic, const rules::Finding& finding)
{
    QString place = Address{topic.name(), finding.subscription}.path();
    if (!finding.rule.isEmpty()) {
        place += ", rule " + finding.rule;
    }
    printLine(QString("%1: %2: %3 [%4]").arg(place, severityName(finding.severity), finding.message, finding.check));
    if (const std::optional<QString> source = sourceOf(topic, finding); source && finding.range != rules::Range()) {
        printExcerpt(*source, finding.range);
    }
    for (const rules::Fix& fix : finding.fixes) {
        printLine((&fix == finding.fixes.data() ? "    Fix: " : "    Or:  ") + fix.title);
    }
}

Json findingToJson(const rules::TopicRules& topic, const rules::Finding& finding)
{
    Json json{{"topic", toJson(topic.name())}};
    if (!finding.subscription.isEmpty()) {
        json["subscription"] = toJson(finding.subscription);
    }
    if (!finding.rule.isEmpty()) {
        json["rule"] = toJson(finding.rule);
    }
    json["check"] = toJson(finding.check);
    json["severity"] = toJson(severityName(finding.severity));
    json["message"] = toJson(finding.message);
    const std::optional<QString> source = sourceOf(topic, finding);
    if (source) {
        json["part"] = toJson(languageName(*finding.part));
        json["range"] = {finding.range.begin, finding.range.end};
    }
    json["fixes"] = Json::array();
    for (const rules::Fix& fix : finding.fixes) {
        Json& entry = json["fixes"].emplace_back(Json{{"title", toJson(fix.title)}});
        if (fix.replacement) {
            entry["rule"] = toJson(*fix.replacement);
        } else if (source) {
            entry["text"] = toJson(rules::edited(*source, fix.edits));
        }
    }
    if (finding.example) {
        json["example"] = toJson(*finding.example);
    }
    return json;
}

ExitStatus runRulesLint(const Arguments& arguments)
{
    const std::vector<TopicInFile> topics = topicsOf(arguments, topology::RuleCheck::Skipped);
    std::map<rules::Severity, qint64> counts;
    for (const TopicInFile& topic : topics) {
        std::vector<rules::Finding> findings = rules::lint(topic.rules);
        std::ranges::move(rules::analyse(topic.rules), std::back_inserter(findings));
        for (const rules::Finding& finding : findings) {
            if (arguments.all("--ignore").contains(finding.check)) {
                continue;
            }
            ++counts[finding.severity];
            if (arguments.has("--json")) {
                printJsonLine(findingToJson(topic.rules, finding));
            } else {
                printFinding(topic.rules, finding);
            }
        }
    }
    const qint64 errors = counts[rules::Severity::Error];
    const qint64 warnings = counts[rules::Severity::Warning];
    if (!arguments.has("--json")) {
        printLine(
            QString("%1 and %2 in %3.")
                .arg(counted(errors, "error"), counted(warnings, "warning"), counted(std::ssize(topics), "topic")));
    }
    return errors + warnings > 0 ? ExitStatus::Failure : ExitStatus::Success;
}

} // namespace

Command rulesLintCommand()
{
    return {
        .name = "lint",
        .summary = "Find mistakes, double deliveries and gaps in a topology's rules",
        .details = "Errors and warnings make the exit status 1. Information does not.",
        .examples = {"busbar rules lint Config.json --ignore gap"},
        .options = withTopicOptions(
            {{"--ignore", "CHECK", "Leave out a check, named as in brackets after a finding", Option::Use::Repeated}}),
        .run = runRulesLint,
    };
}

} // namespace busbar::cli
