#pragma once

#include "client/azure/messaging.h"

#include <set>

namespace busbar::client::azure {

/// Locks chosen active messages. Azure hands messages out oldest first and never by number, so those ahead of the
/// chosen ones are locked too, kept so until the end, and then released without counting a delivery.
class Sweep {
public:
    static constexpr std::size_t mostHeld = 5000;

    Sweep(Route& route, Messaging& messaging, Address source, std::optional<QString> sessionId, std::set<qint64> wanted,
          Duration lockDuration);

    /// Locks the session, if there is one.
    Task<> begin();

    /// The next of the chosen messages, for the caller to settle or hold(); none when no more can be reached.
    Task<std::vector<LockedMessage>> next();

    /// Unlocking it now would only bring it back with the next batch.
    void hold(const LockedMessage& message)
    {
        m_held.insert_or_assign(message.received.stamp.sequenceNumber, message.lock);
    }

    /// A deferred message is the one kind that can be asked for by its number.
    Task<LockedMessage> takeDeferred(qint64 sequenceNumber);

    Task<> releaseHeld();

    const std::set<qint64>& unreached() const { return m_wanted; }
    QString whyUnreached() const;

private:
    Task<> openReceiver();
    Task<std::vector<LockedMessage>> takeOnce();
    int nextCount() const;
    Task<> renewHeld();
    Task<> release(const Lock& lock);

    Route& m_route;
    Messaging& m_messaging;
    Address m_source;
    std::optional<QString> m_sessionId;
    std::shared_ptr<Receiver> m_receiver;
    std::set<qint64> m_wanted;
    std::map<qint64, Lock> m_held;
    Duration m_lockDuration;
    QDeadlineTimer m_renewal;
    qint64 m_lastSeen = 0;
    bool m_isPartitioned = false;
    bool m_isOver = false;
};

QString takenByAnother(); ///< Why such a message was kept.

} // namespace busbar::client::azure
