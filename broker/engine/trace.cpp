#include "engine/trace.h"

#include "model/trace.h"

namespace busbar::engine {
namespace {

// About 16 MiB in all.
constexpr std::size_t traceBlocks = 64;
constexpr std::size_t blockEvents = 1536;
constexpr qsizetype blockHeadBytes = 80 * 1024;
constexpr qint64 blockOtherBytes = 48 * 1024;

/// The same few names come again and again, so the latest are used again.
const QString* keepText(Trace::Block& block, const QString* text)
{
    static const QString none;
    constexpr std::size_t latest = 4;
    if (!text || text->isEmpty()) {
        return &none;
    }
    for (std::size_t back = 1; back <= std::min(latest, block.texts.size()); ++back) {
        if (const QString& kept = block.texts[block.texts.size() - back]; kept.isSharedWith(*text)) {
            return &kept;
        }
    }
    block.otherBytes += qint64{sizeof(QString)} + (text->size() * 2);
    return &block.texts.emplace_back(*text);
}

} // namespace

QString journeyText(JourneyId id)
{
    return QString::number(id, 16);
}

void Trace::record(Event event)
{
    if (m_blocks.empty() || m_blocks.back().events.size() == blockEvents ||
        m_blocks.back().otherBytes > blockOtherBytes ||
        std::ssize(m_blocks.back().heads) + event.head.size() > blockHeadBytes) {
        startBlock(event.head.size());
    }
    Block& block = m_blocks.back();
    event.at = m_clock.wall();
    event.number = ++m_lastNumber;
    event.entity = keepText(block, event.entity);
    event.detail = keepText(block, event.detail);
    event.head = {std::to_address(block.heads.insert(block.heads.end(), event.head.begin(), event.head.end())),
                  event.head.size()};
    if (event.routing) {
        event.routing = &block.routings.emplace_back(*event.routing);
        block.otherBytes += qint64{sizeof(Routing)};
    }
    if (!m_knownFrom && startsStoredJourney(event)) {
        m_knownFrom = event.journey;
    }
    block.events.push_back(event);
}

void Trace::startBlock(qsizetype headSize)
{
    if (m_blocks.size() < traceBlocks) {
        m_blocks.emplace_back().events.reserve(blockEvents);
    } else {
        m_blocks.splice(m_blocks.end(), m_blocks, m_blocks.begin());
    }
    Block& block = m_blocks.back();
    for (std::size_t count = block.events.size(); count > 0; --count) {
        if (const Event& event = block.events[count - 1]; startsStoredJourney(event)) {
            m_knownFrom = event.journey + 1;
            break;
        }
    }
    block.events.clear();
    block.heads.clear();
    block.heads.reserve(static_cast<std::size_t>(std::max(blockHeadBytes, headSize)));
    block.texts.clear();
    block.routings.clear();
    block.otherBytes = 0;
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
    m_blocks.clear();
    m_knownFrom.reset();
    m_retiredRules.clear();
}

bool Trace::startsStoredJourney(const Event& event)
{
    return event.kind == TraceKind::Sent && event.journey < firstUnstored;
}

} // namespace busbar::engine
