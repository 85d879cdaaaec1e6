#include "client/azure/tools/walk.h"

#include "model/action_terms.h"

namespace busbar::client::azure {
namespace {

/// Above any sequence number, a partition's prefix included, and far from overflowing.
constexpr qint64 openEnd = qint64{1} << 61;

constexpr qint64 peekPageSize = 250;

} // namespace

Walk::Walk(Messaging& messaging, Address source, const MessageSelection& selection,
           const std::optional<NumberRange>& rest)
    : m_messaging(messaging), m_source(std::move(source)), m_selection(selection), m_matcher(selection)
{
    const NumberRange bounds = rest.value_or(NumberRange{0, openEnd});
    std::ranges::copy(rangesWithin(selection, {std::max<qint64>(bounds.first, 0), std::min(bounds.last, openEnd)}),
                      std::back_inserter(m_ranges));
}

std::optional<NumberRange> Walk::rest() const
{
    return m_ranges.empty() ? std::nullopt : std::optional(NumberRange{m_ranges.front().first, m_ranges.back().last});
}

/// No operation tells the highest number, so this gallops past it and then bisects.
Task<> Walk::fixEnd()
{
    if (m_ranges.empty()) {
        co_return;
    }
    qint64 highest = m_ranges.front().first - 1;
    qint64 beyond = m_ranges.back().last + 1;
    for (qint64 step = 1; highest + 1 < beyond; step = std::min(2 * step, openEnd)) {
        const qint64 probe = highest + std::min(step, (beyond - highest) / 2);
        const std::optional<qint64> found = co_await firstNumberFrom(probe);
        (found ? highest : beyond) = found.value_or(probe);
    }
    while (!m_ranges.empty() && m_ranges.back().first > highest) {
        m_ranges.pop_back();
    }
    if (!m_ranges.empty()) {
        m_ranges.back().last = std::min(m_ranges.back().last, highest);
    }
}

Task<std::vector<ReceivedMessage>> Walk::nextPage()
{
    std::vector<ReceivedMessage> numbered;
    if (m_ranges.empty()) {
        co_return numbered;
    }
    const qint64 first = m_ranges.front().first;
    const qint64 count = std::min(peekPageSize, m_ranges.back().last - first + 1);
    std::vector<ReceivedMessage> page = co_await m_messaging.peek(m_source, first, count);
    std::ranges::sort(page, {}, [](const ReceivedMessage& received) { return received.stamp.sequenceNumber; });
    if (page.empty() || page.back().stamp.sequenceNumber < first) {
        m_ranges.clear();
    }
    for (ReceivedMessage& received : page) {
        const qint64 number = received.stamp.sequenceNumber;
        skipTo(number);
        if (!m_ranges.empty() && m_ranges.front().first == number) {
            numbered.push_back(std::move(received));
            skipTo(number + 1);
        }
    }
    if (std::ssize(page) < count && !m_ranges.empty() && m_ranges.back().last == openEnd) {
        co_await fixEnd();
    }
    co_return numbered;
}

bool Walk::selects(const ReceivedMessage& received) const
{
    const auto& states = m_selection.states;
    return (states.empty() || std::ranges::count(states, shownState(received.stamp.state, false)) > 0) &&
           (!m_selection.deadLetterReason ||
            propertyText(received.message, deadLetterReasonProperty) == *m_selection.deadLetterReason) &&
           m_matcher.matches(received);
}

Task<std::optional<qint64>> Walk::firstNumberFrom(qint64 number)
{
    const std::vector<ReceivedMessage> page = co_await m_messaging.peek(m_source, number, 1);
    std::optional<qint64> found;
    if (!page.empty() && page.front().stamp.sequenceNumber >= number) {
        found = page.front().stamp.sequenceNumber;
    }
    co_return found;
}

void Walk::skipTo(qint64 number)
{
    while (!m_ranges.empty() && m_ranges.front().last < number) {
        m_ranges.pop_front();
    }
    if (!m_ranges.empty()) {
        m_ranges.front().first = std::max(m_ranges.front().first, number);
    }
}

QString propertyText(const Message& message, QStringView name)
{
    const Value* value = findProperty(message.properties, name, Qt::CaseSensitive);
    return value && !std::holds_alternative<Null>(*value) ? toText(*value) : QString();
}

} // namespace busbar::client::azure
