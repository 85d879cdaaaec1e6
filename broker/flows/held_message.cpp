#include "flows/held_message.h"

namespace busbar::flows {
namespace {

constexpr Duration shortestRenewalPause = std::chrono::seconds(1);

} // namespace

HeldMessage::HeldMessage(engine::Clock& clock, bool isRemote, std::function<void()> loosened)
    : m_clock(clock), m_loosened(std::move(loosened)),
      m_renewal(
          clock,
          [this] {
              const auto endpoint = m_endpoint; // The answer may come at once, and loosen this.
              endpoint->renewLock(m_token, {this, std::bind_front(&HeldMessage::takeRenewal, this)});
          },
          // Pausing this broker's clock does not stop another's locks from running out.
          isRemote ? engine::Alarm::Kind::Timeout : engine::Alarm::Kind::Deadline),
      m_endOfPatience(clock, [this] { finishSettling(); })
{
}

void HeldMessage::attach(std::shared_ptr<Endpoint> endpoint, const MessageLock& lock)
{
    m_endpoint = std::move(endpoint);
    m_token = lock.token;
    m_until = m_clock.fromWall(lock.until);
    planRenewal();
    if (m_pendingVerdict) {
        finishSettling();
    }
}

void HeldMessage::setRenewing(bool renews)
{
    if (std::exchange(m_renews, renews) != renews) {
        planRenewal();
    }
}

void HeldMessage::settle(const Verdict& verdict, Reply<> reply)
{
    setRenewing(false);
    m_pendingVerdict.emplace(verdict, std::move(reply));
    if (isLoose()) {
        m_endOfPatience.set(m_clock.now() + 2 * longestLock);
    } else {
        finishSettling();
    }
}

bool HeldMessage::abandon()
{
    setRenewing(false);
    if (m_endpoint) {
        m_endpoint->settle(m_token, {RunSettlement::Abandoned}, {nullptr, {}});
    }
    return !isLoose();
}

void HeldMessage::planRenewal()
{
    const Duration left = m_until - m_clock.now();
    if (m_renews && m_endpoint && left > Duration::zero()) {
        m_renewal.set(m_clock.now() + std::max(left / 2, shortestRenewalPause));
    } else {
        m_renewal.cancel();
    }
}

void HeldMessage::takeRenewal(const Result<Time>& until)
{
    if (until.ok()) {
        m_until = m_clock.fromWall(until.value());
    } else if (m_renews && (!isTransient(until.error()) || m_until <= m_clock.now())) {
        m_endpoint.reset();
        m_loosened();
    }
    planRenewal();
}

void HeldMessage::finishSettling()
{
    m_endOfPatience.cancel();
    const auto [verdict, reply] = *std::exchange(m_pendingVerdict, std::nullopt);
    if (isLoose()) {
        reply(Error(ErrorKind::MessageLockLost, "The lock was lost, and the message was not delivered here again."));
    } else {
        m_endpoint->settle(m_token, verdict, reply);
    }
}

} // namespace busbar::flows
