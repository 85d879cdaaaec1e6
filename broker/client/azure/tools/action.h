#pragma once

#include "client/azure/tools/verdict.h"
#include "client/azure/tools/walk.h"
#include "client/azure/watcher.h"
#include "client/job.h"

#include <set>

namespace busbar::client::azure {

class Sweep;

/// One action on the selected messages of a remote queue. It first peeks at them, so that it locks nothing for a
/// message that it would keep anyway. An original is removed only once its copy has been accepted.
class Action {
public:
    struct Services {
        Route& route;
        Entities& entities;
        Messaging& messaging;
        Watcher& watcher;
    };

    /// Without a job it cannot be cancelled, and a dry run ends after about a thousand messages. Throws Error.
    Action(const Services& services, const Address& source, ActionRequest request, std::optional<QPointer<Job>> job);

    Task<ActionReport> run();

private:
    /// Messages that must be locked first: those of one session, or all of them.
    struct Chosen {
        std::set<qint64> active;
        std::set<qint64> deferred;
    };

    Task<> readDestination();
    Task<> survey();
    void choose(const ReceivedMessage& received, std::vector<Verdict>& needNoLock);
    Task<> actOnChosen(std::optional<QString> sessionId, const Chosen& chosen);
    Task<> actOnActive(Sweep& sweep);
    Task<> actOnDeferred(Sweep& sweep, qint64 sequenceNumber);
    Task<> carryOut(const std::vector<Verdict>& verdicts);
    Task<> finish(const Verdict& verdict);
    Task<> putBack(const Verdict& verdict) const;

    void keepAll(const std::set<qint64>& sequenceNumbers, const QString& cause);
    bool sends() const;
    bool isCancelled() const { return m_job && (!*m_job || (*m_job)->isCancelled()); }
    qint64 remaining() const;
    void showProgress() const;

    Services m_services;
    Address m_source;
    Address m_target;
    ActionRequest m_request;
    std::optional<QPointer<Job>> m_job;
    Walk m_walk;
    Judge m_judge;

    EntityInfo m_entity;
    QDeadlineTimer m_nextReading;
    std::map<std::optional<QString>, Chosen> m_chosen;
    qint64 m_unfinished = 0; ///< Of the chosen.
    Tally m_tally;
};

} // namespace busbar::client::azure
