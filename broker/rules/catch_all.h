#pragma once

#include "rules/topic_rules.h"

namespace busbar::rules {

/// Either a filter or the obstacle.
struct CatchAll {
    std::optional<SqlExpression> filter;
    QString obstacle; ///< Why no filter fits Azure's limits.
};

/// The filter that is true exactly when no other subscription's is, absent properties included. `subscription` is the
/// one it is meant for, whose own rules do not count; it need not exist yet.
CatchAll generateCatchAll(const TopicRules& topic, const QString& subscription = {});

} // namespace busbar::rules
