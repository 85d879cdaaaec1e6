#pragma once

#include "engine/clock.h"
#include "engine/storage.h"
#include "rules/router.h"

#include <deque>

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

    struct Event {
        TraceKind kind{};
        JourneyId journey = 0;
        QString entity;
        SubQueue subQueue = SubQueue::Main;
        qint64 sequenceNumber = 0;
        QString detail;
        qint32 deliveryCount = 0;
        QByteArray head; ///< The message without its body, unless an earlier event has it.
        std::unique_ptr<const Routing> routing;
        Time at{};
    };

    explicit Trace(const Clock& clock) : m_clock(clock) {}

    JourneyId newUnstoredJourney() { return ++m_lastUnstored; }

    void record(Event event);

    /// Whether the event that brought the message, and with it its head, is still held.
    bool knows(JourneyId journey) const { return m_knownFrom && journey >= *m_knownFrom; }

    /// Keeps a topic's former rules for a while, so that its past routings can still be explained.
    void retire(std::shared_ptr<const rules::TopicRules> rules);

    void clear();

    const std::deque<Event>& events() const { return m_events; }
    qint64 firstNumber() const { return m_forgotten + 1; }

private:
    static constexpr JourneyId firstUnstored = JourneyId{1} << 63U;

    static bool startsStoredJourney(const Event& event);

    const Clock& m_clock;
    std::deque<Event> m_events;
    qint64 m_bytes = 0;
    qint64 m_forgotten = 0;
    std::optional<JourneyId> m_knownFrom;
    JourneyId m_lastUnstored = firstUnstored;
    std::deque<std::shared_ptr<const rules::TopicRules>> m_retiredRules;
};

} // namespace busbar::engine
