#pragma once

#include "rules/finding.h"
#include "rules/topic_rules.h"
#include "rules/vocabulary.h"

namespace busbar::rules {

/// Azure's refusals and the common mistakes in one rule. Leaves each finding's subscription empty.
std::vector<Finding> lint(const CompiledRule& rule, const Vocabulary& traffic = {});

/// The same for each of a subscription's rules, and the mistakes in how they combine. Quick enough for every keystroke.
std::vector<Finding> lint(const TopicRules& topic, std::size_t subscription, const Vocabulary& traffic = {});

std::vector<Finding> lint(const TopicRules& topic, const Vocabulary& traffic = {});

} // namespace busbar::rules
