#pragma once

#include "atom/xml.h"
#include "model/rule.h"

namespace busbar::atom {

Element ruleDescription(const Rule& rule);
Element ruleRequest(const Rule& rule); ///< Without what only the broker sets.

/// Reads a RuleDescription or DefaultRuleDescription. Without a name it is `$Default`, and without a filter it matches
/// everything. Throws Error, but does not look into SQL text.
Rule readRule(const Element& description);

} // namespace busbar::atom
