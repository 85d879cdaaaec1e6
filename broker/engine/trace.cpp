#include "engine/trace.h"

#include "model/trace.h"

namespace busbar::engine {
namespace {

qint64 memoryOf(const Trace::Event& event)
{
    return qint64{sizeof event} + event.head.size() + (event.detail.size() * 2) +
           (event.routing ? qint64{sizeof(Trace::Routing)} : 0);
}

} // namespace

QString journeyText(JourneyId id)
{
    return QString::number(id, 16);
}

void Trace::record(Event event)
{
    constexpr qint64 maxBytes = 16 << 20;
    event.at = m_clock.wall();
    if (!m_knownFrom && startsStoredJourney(event)) {
        m_knownFrom = event.journey;
    }
    m_bytes += memoryOf(event);
    m_events.push_back(std::move(event));
    for (; m_bytes > maxBytes; m_events.pop_front()) {
        const Event& oldest = m_events.front();
        if (startsStoredJourney(oldest)) {
            m_knownFrom = oldest.journey + 1;
        }
        m_bytes -= memoryOf(oldest);
        ++m_forgotten;
    }
}

void Trace::retire(std::shared_ptr<const rules::TopicRules> rules)
{
    constexpr std::size_t maxRetired = 16;
    m_retiredRules.push_back(std::move(rules));
    if (m_retiredRules.size() > maxRetired) {
        m_retiredRules.pop_front();
    }
}

void Trace::clear()
{
    m_forgotten += std::ssize(m_events);
    m_events.clear();
    m_bytes = 0;
    m_knownFrom.reset();
    m_retiredRules.clear();
}

bool Trace::startsStoredJourney(const Event& event)
{
    return event.kind == TraceKind::Sent && event.journey < firstUnstored;
}

} // namespace busbar::engine
