#pragma once

#include "access/access.h"
#include "amqp/serve.h"
#include "engine/clock.h"

namespace busbar::amqp {

/// The credentials that one connection has shown, for as long as they hold.
class Tokens : public QObject {
    Q_OBJECT

public:
    Tokens(engine::Engine& engine, const access::Access& access, const Peer& peer);

    /// Whether it has ever shown valid ones.
    bool hasLoggedIn() const { return !m_logInBy; }

    // Each throws Error: Unauthorized, or another kind if the credentials are good and something else is not.

    void logIn(const QString& policy, const QString& key);
    void put(const QString& audience, const QString& token);
    void requireAny(const QString& path, Rights rights) const;

signals:
    /// Some no longer hold, so each link must be judged again. `cause` is a sentence.
    void lapsed(const QString& cause);

    /// The connection must close: it showed none in time, or the last has been withdrawn.
    void missing(const busbar::Error& error);

private:
    void add(const QString& audience, const access::Grant& grant);
    void watchExpiry(Time wallTime);
    void dropExpired();
    void dropWithdrawn();

    engine::Engine& m_engine;
    const access::Access& m_access;
    Peer m_peer;
    QHash<QString, access::Grant> m_grants; ///< By the resource path they were put for, in lower case.
    std::optional<Time> m_logInBy;
    engine::Alarm m_expiry;
};

} // namespace busbar::amqp
