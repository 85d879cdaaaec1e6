#pragma once

#include "rules/topic_rules.h"

namespace busbar::rules {

/// A test that expects what the topic does with the message now. Bodies are left out of the expected copies.
RuleTest recordTest(const TopicRules& topic, const QString& name, const Message& message);

/// A sentence for each difference from what the test expects; none if it passes. Values that differ from run to run,
/// such as those of `newid()`, need only have the right type.
QStringList runTest(const TopicRules& topic, const RuleTest& test);

} // namespace busbar::rules
