#include "ui/messages/table/picks.h"

namespace busbar::ui {
namespace {

constexpr NumberRange everyNumber{0, std::numeric_limits<qint64>::max()};

} // namespace

void Picks::pickOnly(const MessageRows& rows, int row)
{
    clear();
    toggle(rows, row);
}

void Picks::toggle(const MessageRows& rows, int row)
{
    const qint64 number = numberOf(*rows.at(row));
    m_anchor = number;
    m_anchorRow = row;
    const auto at = std::ranges::lower_bound(m_ranges, number, {}, &NumberRange::last);
    if (!contains(number)) {
        m_ranges.insert(at, {number, number});
        ++m_count;
        return;
    }
    const NumberRange after{number + 1, at->last};
    at->last = number - 1;
    m_ranges.insert(std::next(at), after);
    std::erase_if(m_ranges, [](const NumberRange& range) { return range.first > range.last; });
    --m_count;
}

void Picks::extendTo(const MessageRows& rows, int row)
{
    if (!m_anchor) {
        pickOnly(rows, row);
        return;
    }
    const qint64 number = numberOf(*rows.at(row));
    m_ranges = {{std::min(number, *m_anchor), std::max(number, *m_anchor)}};
    m_count = std::abs(row - m_anchorRow) + 1;
    follow(rows, 0);
}

void Picks::pickAll(qint64 count)
{
    m_ranges = {everyNumber};
    m_count = count;
}

void Picks::follow(const MessageRows& rows, int shift)
{
    m_anchorRow = rows.rowOf(m_anchor.value_or(-1)).value_or(std::max(0, m_anchorRow + shift));
    if (m_ranges.empty() || isAll()) {
        return;
    }
    const bool startsInMemory =
        rows.first == 0 || (!rows.messages.empty() && numberOf(rows.messages.front()) <= m_ranges.front().first);
    const bool endsInMemory =
        rows.end() == rows.count || (!rows.messages.empty() && numberOf(rows.messages.back()) >= m_ranges.back().last);
    if (startsInMemory && endsInMemory) {
        m_count = std::ranges::count_if(rows.messages,
                                        [this](const BrowsedMessage& message) { return contains(numberOf(message)); });
    }
}

bool Picks::contains(qint64 sequenceNumber) const
{
    const auto at = std::ranges::lower_bound(m_ranges, sequenceNumber, {}, &NumberRange::last);
    return at != m_ranges.end() && at->first <= sequenceNumber;
}

bool Picks::isAll() const
{
    return m_ranges == std::vector{everyNumber};
}

} // namespace busbar::ui
