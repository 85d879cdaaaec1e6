#pragma once

#include "client/azure/messaging.h"
#include "model/browsing.h"
#include "rules/selection.h"

namespace busbar::client::azure {

/// Peeks through a queue a page at a time, skipping the numbers that a selection leaves out.
class Walk {
public:
    /// Throws Error for an invalid filter.
    Walk(Messaging& messaging, Address source, const MessageSelection& selection,
         const std::optional<NumberRange>& rest);

    std::optional<NumberRange> rest() const; ///< Nothing at the end.

    /// Leaves out whatever arrives from now on. A walk does so by itself when it seems to have caught up.
    Task<> fixEnd();

    /// The next messages with selected numbers; there may be none although more follow.
    Task<std::vector<ReceivedMessage>> nextPage();

    /// The selection's other conditions. Throws Error if its filter cannot be evaluated on this message.
    bool selects(const ReceivedMessage& received) const;

private:
    Task<std::optional<qint64>> firstNumberFrom(qint64 number);
    void skipTo(qint64 number);

    Messaging& m_messaging;
    Address m_source;
    MessageSelection m_selection;
    rules::ContentMatcher m_matcher;
    std::deque<NumberRange> m_ranges;
};

/// Empty if it has none.
QString propertyText(const Message& message, QStringView name);

} // namespace busbar::client::azure
