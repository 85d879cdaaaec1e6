#pragma once

#include "http/api.h"

namespace busbar::http {

/// Decides from a request's head whether it may come in.
class Gate {
public:
    /// `allowedHosts` are names besides localhost and IP addresses.
    Gate(const access::Access& access, QStringList allowedHosts);

    /// Returns the host and port that the request names. Throws ProtocolError if a web page may have made it: one
    /// from another origin or site, or one whose own name was rebound to this machine.
    QString checkSite(const Request& request) const;

    /// Throws Error (Unauthorized).
    access::Grant checkCredentials(const Request& request, Credentials accepted) const;

    /// Calls the function if the grant's key is withdrawn while the context lives.
    void whenWithdrawn(const access::Grant& grant, QObject* context, std::function<void()> function) const;

private:
    bool isOwnName(const QString& host) const;

    const access::Access& m_access;
    QStringList m_allowedHosts;
};

} // namespace busbar::http
