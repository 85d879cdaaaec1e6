#pragma once

#include "cli/command.h"
#include "rules/topic_rules.h"
#include "topology/files.h"

namespace busbar::cli {

Command rulesLintCommand();
Command rulesTestCommand();
Command rulesExplainCommand();
Command rulesCatchAllCommand();

struct TopicInFile {
    rules::TopicRules rules;
    std::vector<RuleTest> tests;
};

/// `FILE`, `--topic` and `--json`, followed by the given options and those that say how to read the file.
std::vector<Option> withTopicOptions(const std::vector<Option>& options, Option::Use file = Option::Use::Required);

/// The file's topics, or the one that `--topic` names. Throws Error.
std::vector<TopicInFile> topicsOf(const Arguments& arguments,
                                  topology::RuleCheck check = topology::RuleCheck::Enforced);

/// The topic that `--topic` names, or the file's only one. Throws Error.
TopicInFile oneTopicOf(const Arguments& arguments);

} // namespace busbar::cli
