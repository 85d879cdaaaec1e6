#pragma once

#include "model/message.h"
#include "rules/syntax.h"

namespace busbar::rules {

/// A property that differs between two messages. An empty side means that it is absent.
struct PropertyChange {
    PropertyName property;
    std::optional<Value> before;
    std::optional<Value> after;
};

/// The differences in what rules can set. Bodies are not compared.
std::vector<PropertyChange> changesBetween(const Message& before, const Message& after);

/// The same, without the values that vary by themselves, as those of `newid()` do. `again` is a second run of what
/// made `after`. A change of type always counts.
std::vector<PropertyChange> lastingChanges(const Message& before, const Message& after, const Message& again);

} // namespace busbar::rules
