#pragma once

#include "rules/finding.h"
#include "rules/replay.h"
#include "ui/rules/workbench.h"

namespace busbar::ui {

/// What is too slow to work out on every keystroke.
struct Review {
    std::vector<rules::Finding> findings; ///< Warnings about the subscription, and the harm the draft does elsewhere.
    std::size_t subscription = 0;
    Traffic traffic; ///< What was replayed.
    std::vector<rules::ReplayChange> changes;
};

/// Reviews a draft of one subscription's rules. Runs on any thread.
Review review(const rules::TopicRules& saved, const rules::TopicRules& draft, std::size_t subscription,
              const Traffic& traffic, const std::vector<RuleTest>& tests);

} // namespace busbar::ui
