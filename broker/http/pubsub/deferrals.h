#pragma once

#include "engine/engine.h"

#include <set>

namespace busbar::http::pubsub {

/// Remembers, across restarts, when V2 deferred each message, to make active again those that nobody acknowledges.
class Deferrals {
public:
    explicit Deferrals(engine::Engine& engine);

    /// Without a time, none is recovered.
    void recoverAfter(std::optional<Duration> time);

    void add(const Address& source, qint64 sequenceNumber);
    void remove(const Address& source, qint64 sequenceNumber);

private:
    void forget(const QString& key);
    Duration patience() const;
    void setAlarm();
    void handleOverdue();

    engine::Engine& m_engine;
    std::optional<Duration> m_recoverAfter;
    QHash<QString, Time> m_times; ///< By `number:source`.
    std::set<std::pair<Time, QString>> m_oldestFirst;
    engine::Alarm m_alarm;
    QTimer m_nextSlice;
};

} // namespace busbar::http::pubsub
