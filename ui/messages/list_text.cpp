#include "ui/messages/list_text.h"

#include "ui/messages/message_text.h"
#include "ui/messages/table/search_reader.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

std::vector<Facet> facetsByState(const EntityCounts& counts, bool knowsLocks)
{
    StateCounts byState = countsByState(counts);
    std::vector<Facet> facets{{FilterBar::tr("All"), byState.total()}};
    for (const ShownState state :
         {ShownState::Active, ShownState::Locked, ShownState::Deferred, ShownState::Scheduled}) {
        if (knowsLocks || (state == ShownState::Scheduled && counts.scheduled > 0)) {
            facets.push_back({stateName(state), byState[state], {.states = {state}}});
        }
    }
    return facets;
}

std::vector<Facet> facetsByReason(qint64 total, const std::vector<DeadLetterGroup>& groups)
{
    constexpr size_t mostTabs = 50;
    std::vector<Facet> facets{{FilterBar::tr("All"), total}};
    for (const DeadLetterGroup& group : std::span(groups).first(std::min(groups.size(), mostTabs))) {
        facets.push_back({group.reason.isEmpty() ? FilterBar::tr("No reason") : group.reason,
                          group.count,
                          {.deadLetterReason = group.reason},
                          (group.reason + '\n' + group.description).trimmed()});
    }
    return facets;
}

QString describeSearch(const SearchTally& tally)
{
    QString text = formatCount(tally.matches) + (tally.matches == 1 ? " match" : " matches");
    if (tally.isRunning) {
        return FilterBar::tr("Searching… %1 in %2").arg(text, formatCount(tally.examined));
    }
    if (!tally.isComplete) {
        text += FilterBar::tr(" so far; scroll for more");
    } else if (tally.matches > SearchReader::mostRows) {
        text += FilterBar::tr("; the first %1 are shown").arg(formatCount(SearchReader::mostRows));
    }
    if (tally.filterFailures > 0) {
        text += FilterBar::tr(" · the filter failed on %1: %2")
                    .arg(formatCount(tally.filterFailures), tally.firstFilterFailure);
    }
    return text;
}

QString explainEmptiness(const EntityDescription& entity, SubQueue subQueue)
{
    if (subQueue == SubQueue::TransferDeadLetter) {
        return FilterBar::tr("A message comes here when it cannot be forwarded.");
    }
    const bool deadLetters = subQueue == SubQueue::DeadLetter;
    const QString forward = deadLetters ? entity.settings.forwardDeadLetteredMessagesTo : entity.settings.forwardTo;
    if (!forward.isEmpty()) {
        return FilterBar::tr("They are forwarded to %1.").arg(Address::parse(forward).path());
    }
    if (deadLetters) {
        return FilterBar::tr(
            "A message comes here when a receiver rejects it, a rule fails on it, or it runs out of deliveries.");
    }
    if (entity.kind == EntityKind::Topic) {
        return FilterBar::tr("A topic holds only scheduled messages. The others are in its subscriptions.");
    }
    if (entity.kind == EntityKind::Subscription && entity.rules.empty()) {
        return FilterBar::tr("This subscription has no rules, so no message matches it.");
    }
    return FilterBar::tr("Messages appear here as they arrive. Looking at them changes nothing.");
}

} // namespace busbar::ui
