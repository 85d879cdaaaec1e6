#pragma once

#include "flows/endpoint.h"

namespace busbar::flows {

inline constexpr Duration longestLock = std::chrono::minutes(5);

/// A run's lock on the message that started it.
///
/// No lock survives a restart or a long outage, but the run does. It is then loose: when its message is delivered
/// again, it takes the new lock, and no second run starts.
class HeldMessage : public QObject {
public:
    /// It starts loose. `loosened` is called whenever it becomes so again.
    HeldMessage(engine::Clock& clock, bool isRemote, std::function<void()> loosened);

    bool isLoose() const { return !m_endpoint; }
    void attach(std::shared_ptr<Endpoint> endpoint, const MessageLock& lock);

    /// A lock that has run out stays lost.
    void setRenewing(bool renews);

    /// While it is loose this waits for the message, for longer than any lock lasts. May answer at once.
    void settle(const Verdict& verdict, Reply<> reply);

    /// For a cancelled run. Returns whether there was a lock to give up.
    bool abandon();

private:
    void planRenewal();
    void takeRenewal(const Result<Time>& until);
    void finishSettling();

    engine::Clock& m_clock;
    std::function<void()> m_loosened;
    std::shared_ptr<Endpoint> m_endpoint;
    QUuid m_token;
    Time m_until{}; ///< On the broker's clock.
    bool m_renews = false;
    engine::Alarm m_renewal;
    std::optional<std::pair<Verdict, Reply<>>> m_pendingVerdict;
    engine::Alarm m_endOfPatience;
};

} // namespace busbar::flows
