#pragma once

#include "host/connection.h"

#include <map>

namespace busbar::host {

/// Owns the open connections, and keeps their number within a limit.
///
/// The limit is applied when a connection shows valid credentials, where its own protocol can tell it the cause. Until
/// then it is a stranger, and the oldest stranger makes way when room runs out, so strangers can shut nobody out.
class ConnectionPool : public QObject {
public:
    /// The limit is lowered to what the process may open. The services must outlive the pool.
    ConnectionPool(const Services& services, int limit);

    void accept(qintptr socket);

private:
    void admit(quint64 number);

    const Services& m_services;
    qsizetype m_limit;
    QString m_refusal;
    bool m_isRefusing = false;
    quint64 m_accepted = 0;
    std::map<quint64, Connection*> m_strangers; ///< Children, numbered in the order they came.
};

} // namespace busbar::host
