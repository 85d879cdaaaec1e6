#include "http/control/change_feed.h"

#include "engine/faults.h"
#include "http/control/json_exchange.h"
#include "model/clock_state.h"

#include <QSet>

#include <deque>

namespace busbar::http::control {
namespace {

constexpr Duration eventInterval{100};

/// Bounds the time that one event takes from the broker's thread. The rest follow in the next events.
constexpr std::size_t entitiesPerEvent = 500;

/// Changed addresses are bounded by the entities that exist, but removed ones are not.
constexpr std::size_t mostMissedRemovals = 100'000;

bool topicsFirst(const Address& first, const Address& second)
{
    return !first.isSubscription() && second.isSubscription();
}

} // namespace

/// What one stream has yet to be told. It lives as long as its exchange.
class ChangeFeed::Reader : public QObject {
public:
    Reader(Exchange& exchange, engine::Engine& engine) : QObject(&exchange), m_exchange(exchange), m_engine(engine)
    {
        m_exchange.beginStream("text/event-stream");
        sendClock("ready");
        m_faultsChanged = !m_engine.faults().all().empty();
        connect(&m_engine.clock(), &engine::Clock::advanced, this, [this] { m_clockChanged = true; });
        connect(&m_engine.faults(), &engine::Faults::changed, this, [this] { m_faultsChanged = true; });
        sendNews();
    }

    void note(const engine::Changes& changes)
    {
        for (const Address& address : changes.removed) {
            m_removed.emplace(address.key(), address);
            m_changedKeys.remove(address.key());
        }
        if (!changes.removed.empty()) {
            std::erase_if(m_changed, [this](const Address& address) { return !m_changedKeys.contains(address.key()); });
        }
        for (const Address& address : changes.changed) {
            if (!m_changedKeys.contains(address.key())) {
                m_changedKeys.insert(address.key());
                m_changed.push_back(address);
            }
        }
        if (m_removed.size() > mostMissedRemovals) {
            m_exchange.fail(Error(ErrorKind::ServerBusy, "The reader fell too far behind."));
        }
    }

    bool isReadyForNews() const
    {
        return !m_exchange.isBehind() && (hasEntityNews() || m_clockChanged || m_faultsChanged);
    }

    void sendNews()
    {
        if (std::exchange(m_clockChanged, false)) {
            sendClock("clock");
        }
        if (std::exchange(m_faultsChanged, false)) {
            m_exchange.stream(serverSentEvent("faults", {{"faults", listToJson(m_engine.faults().all())}}));
        }
        if (hasEntityNews()) {
            sendEntities();
        }
    }

private:
    bool hasEntityNews() const { return !m_changed.empty() || !m_removed.empty(); }

    void sendClock(const QByteArray& eventName)
    {
        m_exchange.stream(serverSentEvent(eventName, clockJson(m_engine.clock())));
    }

    void sendEntities()
    {
        Json removed = Json::array();
        for (const auto& [key, address] : std::exchange(m_removed, {})) {
            removed.push_back(toJson(address));
        }
        Json entities = Json::array();
        for (; !m_changed.empty() && entities.size() < entitiesPerEvent; m_changed.pop_front()) {
            m_changedKeys.remove(m_changed.front().key());
            if (m_engine.find(m_changed.front())) {
                entities.push_back(publicJson(m_engine.info(m_changed.front())));
            }
        }
        m_exchange.stream(
            serverSentEvent("changes", {{"removed", std::move(removed)}, {"entities", std::move(entities)}}));
    }

    Exchange& m_exchange;
    engine::Engine& m_engine;
    std::deque<Address> m_changed; ///< Oldest first, so that a busy entity cannot starve the others.
    QSet<QString> m_changedKeys;
    std::map<QString, Address> m_removed;
    bool m_clockChanged = false;
    bool m_faultsChanged = false;
};

ChangeFeed::ChangeFeed(engine::Engine& engine) : m_engine(engine)
{
    m_timer.setSingleShot(true);
    m_timer.setInterval(eventInterval);
    connect(&m_timer, &QTimer::timeout, this, &ChangeFeed::publish);
    connect(&engine, &engine::Engine::changesAvailable, this, &ChangeFeed::schedule);
    connect(&engine.clock(), &engine::Clock::advanced, this, &ChangeFeed::schedule);
    connect(&engine.faults(), &engine::Faults::changed, this, &ChangeFeed::schedule);
    engine.takeChanges(); // The engine announces no more until the earlier ones are taken.
}

void ChangeFeed::addReader(Exchange& exchange)
{
    std::erase(m_readers, nullptr);
    m_readers.emplace_back(new Reader(exchange, m_engine));
    connect(&exchange, &Exchange::caughtUp, this, [this, reader = m_readers.back()] {
        if (reader && reader->isReadyForNews()) {
            schedule();
        }
    });
}

void ChangeFeed::schedule()
{
    if (!m_timer.isActive()) {
        m_timer.start();
    }
}

void ChangeFeed::publish()
{
    engine::Changes changes = m_engine.takeChanges();
    std::ranges::stable_sort(changes.changed, topicsFirst);
    for (const QPointer<Reader>& reader : m_readers) {
        if (!reader) {
            continue;
        }
        reader->note(changes);
        if (reader->isReadyForNews()) {
            reader->sendNews();
        }
        if (reader->isReadyForNews()) {
            schedule();
        }
    }
}

Json clockJson(const engine::Clock& clock)
{
    return toJson(ClockState{clock.now(), clock.offset(), clock.isPaused()});
}

} // namespace busbar::http::control
