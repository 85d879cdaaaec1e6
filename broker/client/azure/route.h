#pragma once

#include "client/azure/credentials.h"
#include "client/azure/remote.h"

#include <QDeadlineTimer>
#include <QNetworkProxy>
#include <QSslConfiguration>

namespace busbar::client::azure {

/// Awaits `work()`, and once more if the connection broke under it. For work that does no harm when done twice.
template <typename Work>
std::invoke_result_t<Work> reconnecting(Work work)
{
    const auto first = co_await attempt(work());
    if (first.ok() || first.error().kind() != ErrorKind::Unreachable) {
        co_return unwrap(first);
    }
    co_return unwrap(co_await attempt(work()));
}

/// What AMQP and HTTP share on the way to one namespace: its address, trust, tokens, throttling and read-only guard.
class Route {
public:
    /// Throws Error for a CA file that holds no certificate.
    Route(const RemoteTarget& target, const RemoteTiming& timing);

    const RemoteTarget& target() const { return m_target; }
    const RemoteTiming& timing() const { return m_timing; }
    Credentials& credentials() { return m_credentials; }
    QSslConfiguration tls() const;
    QNetworkProxy proxy() const;

    bool isReadOnly() const { return m_isReadOnly; }
    void setReadOnly(bool readOnly) { m_isReadOnly = readOnly; }
    static QString readOnlyReason();

    /// Throws Error (NotAllowed). Called right before anything that changes or locks goes on the wire.
    void requireWritable() const;

    Error unreachable(const QString& cause) const;
    Error untrusted(const QString& cause) const;
    Error timeout() const;

    /// Awaits `work()`, again and again while the namespace refuses it as busy. Every call keeps the pause that any
    /// of them has earned. Gives up after about half a minute.
    template <typename Work>
    std::invoke_result_t<Work> patiently(Work work)
    {
        for (int refusals = 0;; ++refusals) {
            while (!m_quiet.hasExpired()) {
                co_await Pause(Duration(m_quiet.remainingTime()));
            }
            const auto result = co_await attempt(work());
            if (result.ok() || result.error().kind() != ErrorKind::ServerBusy || !backOff(refusals)) {
                co_return unwrap(result);
            }
        }
    }

    /// The same, also reconnecting.
    template <typename Work>
    std::invoke_result_t<Work> persistently(Work work)
    {
        return patiently([work] { return reconnecting(work); });
    }

private:
    bool backOff(int refusals);

    RemoteTarget m_target;
    RemoteTiming m_timing;
    Credentials m_credentials;
    QList<QSslCertificate> m_authorities;
    QDeadlineTimer m_quiet;
    bool m_isReadOnly = true;
};

} // namespace busbar::client::azure
