#include "engine/duplicate_history.h"

#include "engine/entity.h"

namespace busbar::engine {

DuplicateHistory::DuplicateHistory(Entity& entity)
    : m_entity(entity), m_alarm(entity.context().clock, [this] { forgetOld(); })
{
}

bool DuplicateHistory::admit(const QByteArray& key)
{
    if (contains(key)) {
        return false;
    }
    const Time now = m_entity.context().clock.now();
    restore(key, now);
    m_entity.context().storage.putSeenId(m_entity.id(), key, now);
    return true;
}

bool DuplicateHistory::contains(const QByteArray& key) const
{
    const auto seenAt = m_seenAt.constFind(key);
    return seenAt != m_seenAt.cend() && *seenAt + window() > m_entity.context().clock.now();
}

void DuplicateHistory::restore(const QByteArray& key, Time seenAt)
{
    m_seenAt.insert(key, seenAt);
    m_byAge.emplace_hint(m_byAge.end(), seenAt, key);
    if (m_byAge.size() == 1) {
        m_alarm.set(seenAt + window());
    }
}

void DuplicateHistory::forgetOld()
{
    if (m_byAge.empty()) {
        return;
    }
    const Time now = m_entity.context().clock.now();
    const Time cutOff = now - window();
    for (auto oldest = m_byAge.begin(); oldest != m_byAge.end() && oldest->first <= cutOff;
         oldest = m_byAge.erase(oldest)) {
        if (m_seenAt.value(oldest->second) == oldest->first) { // Else it has been admitted again since.
            m_seenAt.remove(oldest->second);
        }
    }
    m_entity.context().storage.forgetSeenIds(m_entity.id(), cutOff);
    if (!m_byAge.empty()) {
        m_alarm.set(std::max(m_byAge.begin()->first + window(), now + std::chrono::seconds(1)));
    }
}

void DuplicateHistory::clear()
{
    if (!m_byAge.empty()) {
        m_seenAt.clear();
        m_byAge.clear();
        m_entity.context().storage.clearSeenIds(m_entity.id());
    }
}

Duration DuplicateHistory::window() const
{
    return m_entity.settings().duplicateDetectionHistoryTimeWindow;
}

} // namespace busbar::engine
