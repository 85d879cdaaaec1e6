#pragma once

#include "engine/context.h"

#include <QHash>

#include <map>

namespace busbar::engine {

class Entity;

/// The message ids that an entity has accepted within its duplicate-detection window.
class DuplicateHistory {
public:
    explicit DuplicateHistory(Entity& entity);

    /// False for a duplicate, which does not extend the window.
    bool admit(const QByteArray& key);
    bool contains(const QByteArray& key) const;
    void restore(const QByteArray& key, Time seenAt);

    /// Also to be called when the window changes.
    void forgetOld();
    void clear();

private:
    Duration window() const;

    Entity& m_entity;
    QHash<QByteArray, Time> m_seenAt;
    std::multimap<Time, QByteArray> m_byAge;
    Alarm m_alarm;
};

} // namespace busbar::engine
