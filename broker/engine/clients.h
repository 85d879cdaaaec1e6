#pragma once

#include "model/clients.h"

#include <QObject>

namespace busbar::engine {

/// The open connections, for those who want to see them.
class Clients : public QObject {
    Q_OBJECT

public:
    /// Lists a connection until remove(). Returns its id.
    qint64 add(std::function<ClientInfo()> describe);
    void remove(qint64 id);

    std::vector<ClientInfo> all() const; ///< Oldest first.

signals:
    void changed(); ///< A connection or a link came or went.

private:
    std::map<qint64, std::function<ClientInfo()>> m_clients;
    qint64 m_lastId = 0;
};

} // namespace busbar::engine
