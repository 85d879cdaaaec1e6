#pragma once

#include "engine/clock.h"
#include "engine/storage.h"
#include "rules/router.h"

#include <deque>
#include <list>

namespace busbar {
enum class TraceKind : quint8;
}

namespace busbar::engine {

/// Names one sent message and all its copies. They share their stored body, so where that ends serves, and an entry
/// needs no room for it. Ids of stored messages therefore rise with time.
using JourneyId = quint64;

inline JourneyId journeyOf(const PayloadRef& payload)
{
    return payload.chunk << 32U | (payload.offset + payload.size);
}

QString journeyText(JourneyId id);

/// The latest events of all messages, within a fixed amount of memory. Recording is on every message's way, so it
/// only copies; engine/trace_reading.h does the parsing and explaining when somebody asks.
class Trace {
public:
    struct Routing {
        std::weak_ptr<const rules::TopicRules> rules;
        rules::Arrival arrival;
    };

    /// It owns nothing: what it points to is copied by record(), and lasts until the next record() when it is read.
    struct Event {
        TraceKind kind{};
        JourneyId journey = 0;
        const QString* entity = nullptr;
        SubQueue subQueue = SubQueue::Main;
        qint64 sequenceNumber = 0;
        const QString* detail = nullptr; ///< Never null when it is read.
        qint32 deliveryCount = 0;
        QByteArrayView head; ///< The message without its body, unless an earlier event has it.
        const Routing* routing = nullptr;
        Time at{};
        qint64 number = 0;
    };

    /// Events that are forgotten together, so that none needs an allocation of its own.
    struct Block {
        std::vector<Event> events;
        std::vector<char> heads; ///< Never grows past what was reserved.
        std::deque<QString> texts;
        std::deque<Routing> routings;
        qint64 otherBytes = 0;
    };

    explicit Trace(const Clock& clock) : m_clock(clock) {}

    JourneyId newUnstoredJourney() { return ++m_lastUnstored; }

    void record(Event event);

    /// Whether the event that brought the message, and with it its head, is still held.
    bool knows(JourneyId journey) const { return m_knownFrom && journey >= *m_knownFrom; }

    /// Keeps a topic's former rules for a while, so that its past routings can still be explained.
    void retire(std::shared_ptr<const rules::TopicRules> rules);

    void clear();

    const std::list<Block>& blocks() const { return m_blocks; } ///< Oldest first, and none is empty.

    void forEach(const auto& visit) const
    {
        for (const Block& block : m_blocks) {
            std::ranges::for_each(block.events, std::ref(visit));
        }
    }

private:
    static constexpr JourneyId firstUnstored = JourneyId{1} << 63U;

    static bool startsStoredJourney(const Event& event);
    void startBlock(qsizetype headSize);

    const Clock& m_clock;
    std::list<Block> m_blocks;
    qint64 m_lastNumber = 0;
    std::optional<JourneyId> m_knownFrom;
    JourneyId m_lastUnstored = firstUnstored;
    std::deque<std::shared_ptr<const rules::TopicRules>> m_retiredRules;
};

} // namespace busbar::engine
