#pragma once

#include "ui/messages/filter_bar.h"
#include "ui/messages/table/row_reader.h"

/// What the messages page says about its list as a whole.
namespace busbar::ui {

std::vector<Facet> facetsByState(const EntityCounts& counts, bool knowsLocks);
std::vector<Facet> facetsByReason(qint64 total, const std::vector<DeadLetterGroup>& groups);

/// `12 matches`, `Searching… 3 matches in 40,000`
QString describeSearch(const SearchTally& tally);

/// Why an entity may have no messages, or no dead letters.
QString explainEmptiness(const EntityDescription& entity, SubQueue subQueue);

} // namespace busbar::ui
