#include "ui/messages/table/row_reader.h"

namespace busbar::ui {

const BrowsedMessage* MessageRows::at(int row) const
{
    return row >= first && row < end() ? &messages[row - first] : nullptr;
}

int MessageRows::firstRowFrom(qint64 sequenceNumber) const
{
    const auto found = std::ranges::lower_bound(messages, sequenceNumber, {}, numberOf);
    return first + static_cast<int>(found - messages.begin());
}

std::optional<int> MessageRows::rowOf(qint64 sequenceNumber) const
{
    const int row = firstRowFrom(sequenceNumber);
    return row < end() && numberOf(*at(row)) == sequenceNumber ? std::optional(row) : std::nullopt;
}

} // namespace busbar::ui
