#pragma once

#include "client/azure/entities.h"

#include <set>

namespace busbar::client::azure {

/// Reports changes by reading the entities again and again, since Azure announces none. It spends at most a fifth of
/// its time on that, and reads rules, which take a call for each subscription, a few at a time.
class Watcher : public QObject {
    Q_OBJECT

public:
    Watcher(Route& route, Entities& entities) : m_route(route), m_entities(entities) {}

    /// Does nothing if it has started.
    void start();

    /// The first full list after connecting, which later changes are reported against.
    void startFrom(const std::vector<EntityInfo>& entities);

    /// This client may have changed the entity: read it, and the rest of its topic, at once.
    void touch(const Address& address);

signals:
    void connected();
    void disconnected(const QString& reason);
    void changed(const busbar::client::Changes& changes);
    void touched();

private:
    Task<> watch();
    Task<> follow();
    Task<> readAll();
    Task<> readTouched();
    Task<> completeRules(std::vector<EntityInfo>& entities);
    void report(const std::vector<EntityInfo>& entities, const std::optional<QString>& family);

    Route& m_route;
    Entities& m_entities;
    std::optional<std::map<QString, EntityInfo>> m_known; ///< By key.
    std::set<QString> m_touched;                          ///< Names of queues and topics, in lower case.
    std::set<QString> m_staleRules;                       ///< By key.
    std::size_t m_nextRules = 0;
    QString m_lastReason;
    Duration m_retryDelay{};
    std::optional<Task<>> m_watching;
};

} // namespace busbar::client::azure
