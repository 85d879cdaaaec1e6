#include "client/azure/watcher.h"

#include <QElapsedTimer>

namespace busbar::client::azure {
namespace {

bool looksTheSame(const EntityInfo& first, const EntityInfo& second)
{
    return first.description == second.description && first.counts == second.counts;
}

} // namespace

void Watcher::start()
{
    if (!m_watching) {
        m_watching.emplace(watch());
    }
}

void Watcher::startFrom(const std::vector<EntityInfo>& entities)
{
    if (m_watching && !m_known) {
        m_known.emplace();
        for (const EntityInfo& info : entities) {
            m_known->emplace(info.description.address.key(), info);
        }
    }
}

void Watcher::touch(const Address& address)
{
    if (m_watching) {
        m_touched.insert(address.topic().key());
        m_staleRules.insert(address.entity().key());
        emit touched();
    }
}

Task<> Watcher::watch()
{
    co_await Pause({});
    for (;;) {
        const Result<> ended = co_await attempt(follow());
        if (const QString reason = ended.error().message(); reason != std::exchange(m_lastReason, reason)) {
            emit disconnected(reason);
        }
        if (ended.error().kind() == ErrorKind::Unauthorized) {
            m_route.credentials().forget();
        }
        m_retryDelay = std::min(std::max(2 * m_retryDelay, m_route.timing().firstBackoff), 3 * m_route.timing().poll);
        co_await Pause(m_retryDelay);
    }
}

/// Ends only by throwing why the namespace is lost.
Task<> Watcher::follow()
{
    co_await m_entities.probe();
    m_known.reset();
    m_lastReason.clear();
    emit connected();

    for (Duration pause = m_route.timing().poll;;) {
        for (const QDeadlineTimer next(pause); !next.hasExpired();) {
            if (m_touched.empty()) {
                co_await Pause(Duration(next.remainingTime()), this, &Watcher::touched);
            } else {
                co_await readTouched();
                co_await Pause(m_route.timing().firstBackoff); // A long job touches all the time.
            }
        }
        QElapsedTimer reading;
        reading.start();
        co_await readAll();
        m_retryDelay = {};
        pause = std::max(m_route.timing().poll, 4 * Duration(reading.elapsed()));
    }
}

Task<> Watcher::readAll()
{
    std::vector<EntityInfo> entities = co_await m_entities.outline();
    co_await completeRules(entities);
    report(entities, std::nullopt);
}

Task<> Watcher::readTouched()
{
    if (m_touched.size() > 3) {
        m_touched.clear();
        co_await readAll();
        co_return;
    }
    const QString name = m_touched.extract(m_touched.begin()).value();
    std::vector<EntityInfo> entities = co_await m_entities.outlineOf(name);
    co_await completeRules(entities);
    report(entities, name);
}

/// Reads the rules of subscriptions that are new, and of the next few in turn. The others keep those last seen.
Task<> Watcher::completeRules(std::vector<EntityInfo>& entities)
{
    constexpr std::size_t readInTurn = 10;
    std::vector<EntityInfo*> unread;
    std::vector<EntityInfo*> seen;
    for (EntityInfo& info : entities) {
        const QString key = info.description.address.key();
        if (info.description.kind != EntityKind::Subscription) {
            continue;
        }
        if (m_known && m_known->contains(key) && m_known->at(key).createdAt == info.createdAt &&
            !m_staleRules.contains(key)) {
            info.description.rules = m_known->at(key).description.rules;
            seen.push_back(&info);
        } else {
            unread.push_back(&info);
        }
    }
    for (std::size_t i = 0; i < std::min(readInTurn, seen.size()); ++i) {
        unread.push_back(seen[m_nextRules++ % seen.size()]);
    }
    co_await forEach(unread, [this](EntityInfo* info) { return m_entities.addRules(*info); });
}

/// `entities` is all there is, or all there is of one queue or topic.
void Watcher::report(const std::vector<EntityInfo>& entities, const std::optional<QString>& family)
{
    // What was touched during the reading may be older than what its caller has been told.
    const auto isCovered = [&](const EntityInfo& info) {
        const QString name = info.description.address.topic().key();
        return name == family.value_or(name) && !m_touched.contains(name);
    };
    if (!m_known) {
        m_known.emplace();
    }
    Changes changes;
    std::set<QString> present;
    for (const EntityInfo& info : entities) {
        const QString key = info.description.address.key();
        present.insert(key);
        if (!isCovered(info)) {
            continue;
        }
        m_staleRules.erase(key);
        if (!m_known->contains(key) || !looksTheSame(m_known->at(key), info)) {
            m_known->insert_or_assign(key, info);
            changes.entities.push_back(info);
        }
    }
    std::erase_if(*m_known, [&](const auto& known) {
        const bool isGone = !present.contains(known.first) && isCovered(known.second);
        if (isGone) {
            changes.removed.push_back(known.second.description.address);
        }
        return isGone;
    });
    if (!changes.entities.empty() || !changes.removed.empty()) {
        emit changed(changes);
    }
}

} // namespace busbar::client::azure
