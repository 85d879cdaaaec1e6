#include "engine/faults.h"

#include "engine/catalog.h"
#include "engine/errors.h"

#include <cmath>

namespace busbar::engine {
namespace {

void checkFault(const Fault& fault)
{
    const auto require = [](bool holds, const char* rule) {
        if (!holds) {
            throw Error(ErrorKind::InvalidArgument, rule);
        }
    };
    require(fault.share > 0 && fault.share <= 1, "A fault's share is above 0 and at most 1.");
    require(fault.count.value_or(1) > 0, "A fault's count is at least 1.");
    require((fault.kind == FaultKind::Latency) == (fault.delay > Duration(0)),
            "A latency fault needs a delay, and no other kind takes one.");
    require(fault.delay <= std::chrono::hours(1), "A fault's delay is at most 1 h.");
    require(fault.kind != FaultKind::LockLost ||
                std::ranges::count(fault.calls, FaultCall::Settle) == std::ssize(fault.calls),
            "A lock can be lost only when a message is settled or its lock renewed.");
}

/// Takes the lock away, as its expiry would, and returns what its holder is told.
Error loseLock(Queue& queue, const QUuid& token)
{
    if (queue.hasSessions()) {
        queue.sessions().loseLock(queue.sessions().obtain(queue.sessionIdOfLock(token)));
        return sessionLockLost();
    }
    queue.expireLock(token);
    return messageLockLost();
}

} // namespace

Fault Faults::add(Fault fault)
{
    constexpr std::size_t maxFaults = 100;
    checkFault(fault);
    if (m_faults.size() == maxFaults) {
        throw Error(ErrorKind::QuotaExceeded, QString("There are at most %1 faults. Remove some.").arg(maxFaults));
    }
    if (fault.entity) {
        const SubQueue subQueue = fault.entity->subQueue;
        fault.entity = m_catalog.get(*fault.entity).address();
        fault.entity->subQueue = subQueue;
    }
    fault.id = ++m_lastId;
    fault.strikes = 0;
    m_faults.push_back(fault);
    emit changed();
    return fault;
}

void Faults::remove(qint64 id)
{
    if (std::erase_if(m_faults, [id](const Fault& fault) { return fault.id == id; }) == 0) {
        throw Error(ErrorKind::EntityNotFound, QString("There is no fault %1.").arg(id));
    }
    m_callsMet.erase(id);
    emit changed();
}

void Faults::clear()
{
    m_faults.clear();
    m_callsMet.clear();
    emit changed();
}

Disturbance Faults::meet(const Address& entity, FaultCall call, const std::optional<QUuid>& lockToken)
{
    Disturbance disturbance;
    for (Fault& fault : m_faults) {
        if ((fault.kind == FaultKind::LockLost && !lockToken) || !strikes(fault, entity, call)) {
            continue;
        }
        switch (fault.kind) {
        case FaultKind::ServerBusy:
            throw Error(ErrorKind::ServerBusy, "The request was terminated because the entity is being throttled. "
                                               "This is a fault injected in Busbar.");
        case FaultKind::LockLost:
            throw loseLock(m_catalog.get(entity).queue(entity.subQueue), *lockToken);
        case FaultKind::Latency:
            disturbance.delay += fault.delay;
            break;
        case FaultKind::DropConnection:
            disturbance.dropsConnection = true;
            return disturbance;
        }
    }
    return disturbance;
}

bool Faults::strikes(Fault& fault, const Address& entity, FaultCall call)
{
    const bool covers = !fault.entity || fault.entity->includes(entity);
    if (fault.isSpent() || !covers || (!fault.calls.empty() && std::ranges::count(fault.calls, call) == 0)) {
        return false;
    }
    constexpr double rounding = 1e-9;
    const double due = std::floor((static_cast<double>(++m_callsMet[fault.id]) * fault.share) + rounding);
    if (due <= static_cast<double>(fault.strikes)) {
        return false;
    }
    ++fault.strikes;
    emit changed();
    return true;
}

} // namespace busbar::engine
