#pragma once

#include "model/rule.h"

namespace busbar::ui {

/// The SQL filter that asks for each field and property that `pattern` has. A value without a literal becomes a
/// parameter, and one that rules cannot compare is only asked to exist.
SqlExpression sqlMatching(const Message& pattern);

/// Empty unless the filter only joins equalities with AND.
std::optional<CorrelationFilter> asCorrelation(const SqlExpression& filter);

/// `billing › large`, or just one of the names if they are alike or there is no rule.
QString placeName(const QString& subscription, const QString& rule);

/// A filter on one line, for lists and diagrams.
QString filterSummary(const Filter& filter);

/// A message's properties on one line: `region = 'EU', total = 250`.
QString messageSummary(const Message& message);

} // namespace busbar::ui
