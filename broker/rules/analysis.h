#pragma once

#include "rules/finding.h"
#include "rules/topic_rules.h"

/// Proofs about rules made of comparisons with constants, IN, NULL tests and boolean logic. Each property is taken to
/// be absent, null, or of the type of the constants it is compared with. The work is bounded: what is out of reach
/// yields the information `undecided`, so silence means proof.
namespace busbar::rules {

/// One subscription's rules that can never match (`never-matches`) or that deliver one message twice
/// (`delivers-twice`).
std::vector<Finding> analyse(const TopicRules& topic, std::size_t subscription);

/// Messages that match no subscription (`gap`): warnings if the topic has a hand-written catch-all, otherwise
/// information. Also messages that such a catch-all takes although a sibling does (`catch-all-overlap`).
std::vector<Finding> findGaps(const TopicRules& topic);

/// All of the above. Run it after a pause in typing, or on another thread.
std::vector<Finding> analyse(const TopicRules& topic);

} // namespace busbar::rules
